"""Reads a reply that is on its way to someone else, in order to log and price it."""

import json
import time
from contextlib import suppress

from playproof.models.attempt import Attempt
from playproof.models.chat import Reply, Request
from playproof.models.client import Client
from playproof.models.failures import OVERFLOW, RequestError
from playproof.models.providers import Wire
from playproof.models.replies import finish_message, stop_of
from playproof.models.wire.format import Json


class ReplyReader:
    """Made as the request is sent. What it cannot read, it passes over."""

    def __init__(self, client: Client, wire: Wire, body: Json) -> None:
        self._client = client
        self._body = body
        self.attempt = Attempt(wire)
        self._draft = self.attempt.draft
        self._unread = bytearray()
        self._streamed = False
        self._error: str | None = None

    def take(self, piece: bytes) -> None:
        self._unread += piece
        self._streamed = self._streamed or bytes(self._unread.lstrip()[:1]) not in (b"{", b"")
        if self._streamed and b"\n" in piece:
            *lines, self._unread = self._unread.split(b"\n")
            for line in lines:
                if line.startswith(b"data:"):
                    self._read(line.removeprefix(b"data:"))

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
        self._read(self._unread.removeprefix(b"data:"))
        self._unread.clear()
        if not self._error:
            self.attempt.close_stream()

    def _read(self, data: bytearray) -> None:
        try:
            with suppress(ValueError):
                self.attempt.read(json.loads(data))
        except RequestError as error:
            self._error = error.text
