"""Reads a reply that is on its way to someone else, in order to log and price it."""

import json
import time
from contextlib import suppress

import httpx2

from playproof.config.providers import Wire
from playproof.models.attempt import Attempt
from playproof.models.chat import Reply, Request
from playproof.models.client import Client
from playproof.models.failures import OVERFLOW, RequestError
from playproof.models.replies import finish_message, stop_of
from playproof.models.transport import events_in
from playproof.models.wire.format import Json


class ReplyReader:
    """One reply that passes through the proxy. It is made as the request is sent, and skips what it cannot read."""

    def __init__(self, client: Client, wire: Wire, body: Json) -> None:
        self._client = client
        self._body = body
        self.attempt = Attempt(wire)
        self._draft = self.attempt.draft
        self._unread = bytearray()
        self.content_type = ""
        """The reply's, once its headers have come."""
        self._error: str | None = None

    def take(self, piece: bytes) -> None:
        self._unread += piece
        # An empty line ends an event. A reply that is not streamed is read when it has all come.
        if "json" not in self.content_type:
            self._read(max(self._unread.rfind(b"\n\n"), self._unread.rfind(b"\n\r\n"), 0))

    def broke_off(self) -> str | None:
        """Why the server's answer, all of which has come, is no whole reply. A full context is not its failure."""
        self._finish()
        if (self._draft.ended and not self._error) or OVERFLOW.search(self._error or ""):
            return None
        return self._error or "the stream ended before the reply did"

    def reply(self) -> Reply:
        self._finish()
        draft = self._draft
        message, _ = finish_message(draft, Request(messages=()), ())
        return Reply(
            message=message,
            stop=stop_of(message, draft),
            usage=self._client.usage(draft, 0 if draft.input_tokens else len(json.dumps(self._body))),
            served_model=draft.model or self._client.served_model,
            seconds=time.monotonic() - self.attempt.began,
            first_token_seconds=draft.first_token_seconds,
            sent_instead=self._client.overrides,
        )

    def _finish(self) -> None:
        self._read(len(self._unread))
        if not self._error:
            self.attempt.close_stream()

    def _read(self, length: int) -> None:
        content, self._unread = bytes(self._unread[:length]), self._unread[length:]
        headers, request = {"content-type": self.content_type}, httpx2.Request("POST", self._client.endpoint.url)
        try:
            with suppress(ValueError):
                for event in events_in(
                    httpx2.Response(200, headers=headers, content=content + b"\n\n", request=request)
                ):
                    self.attempt.read(event)
        except RequestError as error:
            self._error = error.text
