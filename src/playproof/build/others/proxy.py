"""Stands between another agent and the model. It adds the real key, holds the limits, and reports all that passes."""

import asyncio
import json
import queue
import secrets
import socket
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2
import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from playproof.agent.events import StopReason
from playproof.agent.limits import BudgetUsed, Limits
from playproof.build.others.events import ProxyRefused
from playproof.build.others.overrides import RequestOverrides
from playproof.config.providers import Wire
from playproof.errors import HarnessError, PlayproofError, UsageError
from playproof.models.attempt import Attempt
from playproof.models.chat import Reply
from playproof.models.client import Client
from playproof.models.failures import Backoff, RequestError
from playproof.models.http import http_options, key_headers, patience
from playproof.models.reply_reader import ReplyReader
from playproof.models.wire.format import Json

LARGEST_REQUEST = 64 << 20
PASSED_ON = ("accept", "anthropic-beta", "anthropic-version", "openai-beta", "user-agent")
# These say that the request was wrong, which is for the agent to mend. Any other failure is not its fault.
AGENTS_OWN = (400, 413, 422)


@dataclass(frozen=True)
class ProxiedRequest:
    wire: Wire
    body: Json


Report = ProxiedRequest | ProxyRefused | Reply | StopReason | PlayproofError


class Proxy:
    """The model's server, as another agent sees it.

    Its reports are read by the run's one writer. After a limit or a fault, it holds every request unanswered.
    """

    def __init__(
        self, client: Client, overrides: RequestOverrides, limits: Limits, spent: BudgetUsed, clock: Callable[[], float]
    ) -> None:
        self.key = f"sk-{secrets.token_hex(24)}"
        self.reports: queue.SimpleQueue[Report] = queue.SimpleQueue()
        self.trouble: HarnessError | None = None
        """Set while the server's latest answer is one that broke off."""
        self._client = client
        self._overrides = overrides
        self._limits = limits
        self._clock = clock
        self._turns, self._cost = spent.turns, spent.cost
        self._under_way = 0
        self.awaited: Attempt | None = None
        """The last request that was passed on, until its reply is over."""
        self._http = httpx2.AsyncClient(timeout=patience(client.timeout), **http_options(client.endpoint.url))

    @contextmanager
    def serving(self, path: Path) -> Iterator[None]:
        routes = [Route(f"/v1/{wire}", self._complete, methods=["POST"]) for wire in Wire]
        routes += [Route("/v1/messages/count_tokens", self._count, methods=["POST"]), Route("/v1/models", self._list)]
        config = uvicorn.Config(
            Starlette(routes=routes, exception_handlers={HTTPException: _refusal}),
            lifespan="off",
            ws="none",
            log_level="critical",
            timeout_keep_alive=24 * 3600,
            timeout_graceful_shutdown=0,
        )
        server = uvicorn.Server(config)
        with socket.create_server(str(path), family=socket.AF_UNIX) as listener:
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            thread.start()
            try:
                yield
            finally:
                server.should_exit = True
                thread.join()

    async def _list(self, _: Request) -> Response:
        return JSONResponse({"object": "list", "data": [{"id": self._client.endpoint.model, "object": "model"}]})

    async def _count(self, request: Request) -> Response:
        body = await self._read(request)
        try:
            answer = await self._send(request, "messages/count_tokens", body | {"model": self._client.endpoint.model})
            return self._passed_back(answer.status_code, await answer.aread())
        except httpx2.HTTPError:
            raise HTTPException(502, "The model's server could not be reached.") from None

    async def _complete(self, request: Request) -> Response:
        body = await self._read(request)
        wire = Wire(request.url.path.removeprefix("/v1/"))
        await self._within_limits()
        body = self._overrides.imposed_on(body, wire)
        self.reports.put(ProxiedRequest(wire, body))
        reader = ReplyReader(self._client, wire, body)
        self.awaited = reader.attempt
        self._under_way += 1
        try:
            answer = await self._answer(request, wire, body)
        except PlayproofError as fault:
            self.reports.put(fault)
            return await asyncio.Future()
        finally:
            self._under_way -= 1
        self.trouble = None
        if not answer.is_success:
            self.awaited = None
            detail = RequestError.of(answer).quote(self._client.endpoint)
            self.reports.put(ProxyRefused(status=answer.status_code, detail=detail))
            return self._passed_back(answer.status_code, answer.content)
        return StreamingResponse(self._stream(answer, reader), media_type=answer.headers.get("content-type"))

    async def _read(self, request: Request) -> Json:
        given = request.headers.get("x-api-key") or request.headers.get("authorization", "").removeprefix("Bearer ")
        if not secrets.compare_digest(given.encode(), self.key.encode()):
            raise HTTPException(401, "This is not the key that Playproof gave the agent.")
        content = bytearray()
        try:
            async for piece in request.stream():
                content += piece
                if len(content) > LARGEST_REQUEST:
                    raise HTTPException(413, f"request_too_large: the limit is {LARGEST_REQUEST:,} bytes.")
            return {**json.loads(content)}
        except (ValueError, TypeError, RecursionError, ClientDisconnect):
            raise HTTPException(400, "The body is not a JSON object.") from None

    async def _within_limits(self) -> None:
        """Requests that are under way may use up the last turns, or may be refused and leave them."""
        while self._limits.reached(BudgetUsed(0, self._turns + self._under_way, self._cost)) and self._under_way:
            await asyncio.sleep(0.05)
        if reason := self._limits.reached(BudgetUsed(self._clock(), self._turns, self._cost)):
            self.reports.put(reason)
            await asyncio.Future()

    async def _answer(self, request: Request, wire: Wire, body: Json) -> httpx2.Response:
        """Waits for a busy or broken server as long as our own agent would."""
        endpoint, backoff = self._client.endpoint, Backoff(self._client.timeout)
        while True:
            try:
                answer = await self._send(request, wire, body)
                if answer.is_success:
                    return answer
                await answer.aread()
                error = RequestError.of(answer)
                if answer.status_code in AGENTS_OWN or error.overflow(endpoint):
                    return answer
            except httpx2.HTTPError as failure:
                error = RequestError(f"the connection failed ({failure or type(failure).__name__})", answered=False)
            if error.status == 404 and wire is not endpoint.provider.wire:
                raise UsageError(f"{endpoint.url} does not serve /{wire}, which the agent speaks. Upgrade the server.")
            if (wait := backoff.after(error)) is None:
                raise error.fatal(endpoint)
            self.trouble = HarnessError(str(error.fatal(endpoint)))
            await asyncio.sleep(wait)

    async def _send(self, request: Request, path: str, body: Json) -> httpx2.Response:
        endpoint = self._client.endpoint
        headers = key_headers(endpoint) | {name: request.headers[name] for name in PASSED_ON if name in request.headers}
        headers["content-type"] = "application/json"
        sent = self._http.build_request("POST", f"{endpoint.url}/{path}", headers=headers, content=json.dumps(body))
        return await self._http.send(sent, stream=True)

    async def _stream(self, answer: httpx2.Response, reader: ReplyReader) -> AsyncIterator[bytes]:
        """A reply is paid for, and counted, even if the agent hangs up on it."""
        self._turns += 1
        reader.content_type = answer.headers.get("content-type", "")
        try:
            async for piece in answer.aiter_bytes():
                reader.take(piece)
                yield piece
            broke = reader.broke_off()
        except httpx2.HTTPError as failure:
            broke = str(failure) or type(failure).__name__
        finally:
            reply, self.awaited = reader.reply(), None
            self._cost += reply.usage.cost or 0.0
            self.reports.put(reply)
            await answer.aclose()
        if broke:
            self.trouble = HarnessError(str(RequestError(broke).fatal(self._client.endpoint)))

    def _passed_back(self, status: int, content: bytes) -> Response:
        key = self._client.endpoint.key
        return Response(content.replace(key.encode(), b"[key]") if key else content, status, None, "application/json")


def _refusal(_: Request, error: Any) -> Response:
    details = {"type": "invalid_request_error", "message": error.detail}
    return JSONResponse({"type": "error", "error": details}, error.status_code)
