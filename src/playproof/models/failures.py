"""Reads what went wrong with a request, and how long to wait before trying it again."""

import json
import re
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Self

import httpx2

from playproof.errors import HarnessError, PlayproofError, UsageError
from playproof.models.chat import ContextOverflowError
from playproof.models.providers import Endpoint

FIRST_WAIT_SECONDS = 0.25
LONGEST_WAIT_SECONDS = 30.0
# About 90 seconds in all: time for a crashed server to restart, without waiting long on one that never will.
TRIES_WHEN_BROKEN = 10

BUSY = frozenset({429, 503, 529})
OVERFLOW = re.compile(
    r"exceed_context_size|context_length_exceeded|maximum context length|prompt is too long|request_too_large"
    r"|exceeds? (the )?(available |model's )?(context|maximum model)"
    r"|context (size|length|window) (has been |is )?exceeded"
    r"|longer than the maximum model length|greater than the context length|context length of only|context overflow",
    re.IGNORECASE,
)
CONTEXT_SIZE = re.compile(r'(?:"n_ctx": |maximum context length is |tokens > |context length of only )(\d+)')
PROMPT_SIZE = re.compile(r'(?:"n_prompt_tokens": |prompt is too long: |resulted in |request has |you requested )(\d+)')


class RequestError(Exception):
    """One try failed. `status` is 0 when no status came, or when the error was inside the stream."""

    def __init__(self, detail: Any, status: int = 0, retry_after: float | None = None) -> None:
        detail = detail.get("error") or detail if isinstance(detail, dict) else detail
        self.text = detail if isinstance(detail, str) else json.dumps(detail, ensure_ascii=False)
        """All that the server said, codes included."""
        super().__init__(detail.get("message") or self.text if isinstance(detail, dict) else self.text)
        code = detail.get("code") if isinstance(detail, dict) else None
        self.status = status or (code if isinstance(code, int) else 0)
        self.retry_after = retry_after

    @classmethod
    def of(cls, response: httpx2.Response) -> Self:
        try:
            detail = response.json()
        except ValueError:
            detail = response.text or response.reason_phrase
        return cls(detail, response.status_code, _retry_after(response.headers.get("retry-after", "")))

    @property
    def passing(self) -> bool:
        """Whether the same request might succeed later."""
        return (self.status in (0, 408, 429) or self.status >= 500) and "insufficient_quota" not in self.text

    def overflow(self, endpoint: Endpoint) -> ContextOverflowError | None:
        if self.status != 413 and not OVERFLOW.search(self.text):
            return None
        prompt, context = (
            found and int(found[1]) for found in (PROMPT_SIZE.search(self.text), CONTEXT_SIZE.search(self.text))
        )
        return ContextOverflowError(
            f"The request does not fit the model's context: {self.quote(endpoint)}", prompt, context
        )

    def fatal(self, endpoint: Endpoint) -> PlayproofError:
        said = f"The model server at {endpoint.url} answered {self.status}: {self.quote(endpoint)}"
        if self.status in (401, 403):
            return UsageError(f"{said} Set {endpoint.provider.key_variable} to a key that it accepts.")
        if self.status == 404 or 300 <= self.status < 400:
            return UsageError(f"{said} Check the model's name and --base-url.")
        if self.status:
            return HarnessError(said)
        return HarnessError(
            f"No reply from the model server at {endpoint.url}: {self.quote(endpoint)} "
            "Check that it is running, or give its address with --base-url."
        )

    def quote(self, endpoint: Endpoint) -> str:
        """The server's words as a short sentence, without the key that some servers repeat."""
        words = str(self).replace(endpoint.key, "[key]") if endpoint.key else str(self)
        return " ".join(words.split())[:400].rstrip(".") + "."


class Backoff:
    """The waits between the tries of one request. A busy server is waited for until the time-out."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._first_failure: float | None = None
        self._wait = FIRST_WAIT_SECONDS
        self._broken = 0

    def after(self, error: RequestError) -> float | None:
        """Seconds to wait, or None to give up."""
        self._first_failure = self._first_failure or time.monotonic()
        self._broken += error.status not in BUSY
        wait = max(self._wait, error.retry_after or 0)
        self._wait = min(2 * self._wait, LONGEST_WAIT_SECONDS)
        in_time = time.monotonic() + wait < self._first_failure + self._timeout
        return wait if error.passing and in_time and self._broken < TRIES_WHEN_BROKEN else None


def _retry_after(header: str) -> float | None:
    """The header is a number of seconds or a date."""
    try:
        return (
            float(header)
            if header[:1].isdigit()
            else (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
        )
    except (ValueError, TypeError):
        return None
