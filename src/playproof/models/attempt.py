"""One try at a request: reads the reply as it streams, and tells a model that is working from a server that is not."""

import time
from collections.abc import Iterable
from typing import Any

from playproof.config.providers import Wire
from playproof.models.chat import Progress
from playproof.models.encoding import FORMATS
from playproof.models.failures import RequestError
from playproof.models.tokens import tokens_in
from playproof.models.wire.format import Draft

PROGRESS_SECONDS = 0.25


class Attempt:
    """One try at a request, from the moment that it is sent."""

    def __init__(self, wire: Wire) -> None:
        self.draft = Draft()
        self.began = time.monotonic()
        self.advanced_at = self.began
        """When the reply last grew. Keep-alive comments, pings and empty chunks do not move it."""
        self._wire = wire
        self._extent: object = (0, 0, False)

    @property
    def silent_seconds(self) -> float:
        """For how long the server has given no sign of work."""
        return 0.0 if self.draft.thinking else time.monotonic() - self.advanced_at

    def receive(self, events: Iterable[Any], progress: Progress) -> None:
        draft, told = self.draft, self.began
        progress("waiting for the model")
        for event in events:
            self.read(event)
            if self.advanced_at - told > PROGRESS_SECONDS:
                told = self.advanced_at
                doing = f"calling {draft.calls[-1].name}" if draft.calls else "writing" if draft.text else "thinking"
                progress(f"{doing}, about {tokens_in(draft.characters):,} tokens")

    def read(self, event: Any) -> None:
        draft = self.draft
        try:
            if isinstance(event, list) or event.get("error"):
                raise RequestError(event)
            FORMATS[self._wire].read(event, draft)
        except (LookupError, TypeError, AttributeError):
            raise RequestError(f"the reply is not in the format of /v1/{self._wire}") from None
        if (extent := (draft.characters, len(draft.sealed), draft.thinking)) != self._extent:
            self._extent, self.advanced_at = extent, time.monotonic()
            if draft.first_token_seconds is None:
                draft.first_token_seconds = self.advanced_at - self.began

    def close_stream(self) -> None:
        """Some servers give no finish reason. In Chat Completions the usage comes last, and serves as well."""
        draft = self.draft
        draft.ended |= bool(draft.characters and draft.output_tokens and self._wire is Wire.CHAT_COMPLETIONS)
