"""The viewer as a web application: its own pages behind their guard, and the games apart from them."""

import re
import threading
from contextlib import AbstractContextManager
from http import HTTPStatus
from pathlib import Path

from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from playproof.browser.libraries import LibraryCache
from playproof.errors import PlayproofError, UsageError
from playproof.viewer.game_server import GAME_ORIGIN, GameOrigins
from playproof.viewer.loopback import on_loopback
from playproof.viewer.rendering import site_page
from playproof.viewer.routes import ROUTES
from playproof.viewer.web import respond

# Any port, so that a tunnel may use another. A name that merely resolves to loopback is how a web page would get in.
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
POLICY = (
    "default-src 'none'; img-src 'self' data:; style-src 'self'; script-src 'self'; connect-src 'self'; "
    "frame-src http://*.localhost:*; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def serving(runs: Path, cache: Path, port: int = 0) -> AbstractContextManager[str]:
    """Serves until the block ends, and gives the address, with no slash at its end. Port 0 takes any that is free."""
    if runs.is_file():
        raise UsageError(f"{runs} is a file. Give --runs the folder that holds your runs.")
    return on_loopback(create_app(runs.resolve(), cache), port)


def create_app(runs: Path, cache: Path) -> ASGIApp:
    site = Starlette(
        routes=ROUTES,
        exception_handlers={HTTPException: _problem, PlayproofError: _problem},
    )
    games = GameOrigins(LibraryCache(cache / "libraries"))
    site.state.runs, site.state.games = runs, games
    site.state.ballots, site.state.linked, site.state.reviewing = {}, set(), threading.Lock()
    guarded = Guard(site)

    async def by_host(scope: Scope, receive: Receive, send: Send) -> None:
        is_game = GAME_ORIGIN.fullmatch(Headers(scope=scope).get("host", ""))
        await (games if is_game else guarded)(scope, receive, send)

    return by_host


def _problem(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return respond(request, site_page("problem", message=error.detail), error.status_code)
    status = HTTPStatus.BAD_REQUEST if isinstance(error, UsageError) else HTTPStatus.INTERNAL_SERVER_ERROR
    return respond(request, site_page("problem", message=str(error)), status)


class Guard:
    """A wrapper that keeps the viewer to this machine's user. It refuses other hosts, and writes from other sites."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = _refusal(scope["method"], Headers(scope=scope))
        answer = PlainTextResponse(refusal, HTTPStatus.FORBIDDEN) if refusal else self._app
        await answer(scope, receive, send_with_headers)


def _refusal(method: str, headers: Headers) -> str | None:
    host = headers.get("host", "")
    if not OWN_HOST.fullmatch(host):
        return "The viewer answers only as 127.0.0.1 or localhost. From another machine, use an SSH tunnel."
    if method not in ("GET", "HEAD") and headers.get("origin") != f"http://{host}":
        return "The viewer takes changes only from its own pages."
    return None
