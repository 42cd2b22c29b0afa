"""Reads what went wrong with a request, and how long to wait before trying it again."""

import json
import re
import time
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Self

import httpx2

from playproof.errors import HarnessError, PlayproofError, UsageError
from playproof.models.chat import ContextOverflowError
from playproof.models.endpoint import Endpoint

FIRST_WAIT_SECONDS = 0.25
LONGEST_WAIT_SECONDS = 30.0
# About 90 seconds in all: time for a crashed server to restart, without waiting long on one that never will.
TRIES_WHEN_BROKEN = 10

BUSY = frozenset({429, 503, 529})
# Inside a stream there is no status, so an overload is known by its words.
OVERLOADED = re.compile(r"overloaded|rate.?limit|slow_down|at capacity|provider_unavailable", re.IGNORECASE)
# Gemini also says "exceeded your current quota" of a limit that lifts in a minute, so those words prove nothing.
SPENT = re.compile(
    r"insufficient[_ ](quota|balance|credits)|credit.balance|(spend|usage).limit|billing_error|payment_required"
    r"|per.?day|daily (quota|limit)|limit: 0\b",
    re.IGNORECASE,
)
OVERFLOW = re.compile(
    r"exceed_context_size|context_length_exceeded|maximum context length|prompt is too long|request_too_large"
    r"|exceeds? (the )?(available |model's )?(context|maximum model|maximum number of tokens allowed)"
    r"|context (size|length|window) (has been |is )?exceeded|greater than max_model_len"
    r"|longer than the maximum model length|greater than the context length|context length of only|context overflow",
    re.IGNORECASE,
)
CONTEXT_SIZE = re.compile(
    r'(?:"n_ctx": |maximum context length is |tokens > |context length of only |tokens allowed \(?)(\d+)'
)
PROMPT_SIZE = re.compile(r'(?:"n_prompt_tokens": |prompt is too long: |resulted in |request has |you requested )(\d+)')
# The server parses the model's tool calls itself, and could not read one: Ollama, llama.cpp, Groq and Gemini.
MALFORMED_CALL = re.compile(
    r"error parsing tool call|failed to parse (\w+ )?(XML|JSON|input)|XML syntax error|tool_use_failed"
    r"|malformed_function_call",
    re.IGNORECASE,
)
LENGTH_FIELD = re.compile(r"max_(completion_|output_)?tokens", re.IGNORECASE)


class RequestError(Exception):
    """One try failed. `status` is 0 when no status came, or when the error was inside the stream."""

    def __init__(
        self, detail: Any, status: int = 0, retry_after: float | None = None, *, answered: bool = True
    ) -> None:
        detail = _unwrap(detail)
        self.text = detail if isinstance(detail, str) else json.dumps(detail, ensure_ascii=False)
        """All that the server said, codes included."""
        fields = detail if isinstance(detail, dict) else {}
        message = fields.get("message") or self.text
        # OpenRouter says only "Provider returned error", and keeps the provider's own words here.
        if isinstance(metadata := fields.get("metadata"), dict) and (raw := metadata.get("raw")):
            with suppress(ValueError, TypeError):
                raw = json.loads(raw)
            cause = RequestError(raw)
            message, self.text = f"{message}: {cause}", f"{cause.text} {self.text}"
        super().__init__(message)
        code = str(fields.get("code"))
        self.status = status or (int(code) if re.fullmatch(r"[45]\d\d", code) else 0)
        self.retry_after = retry_after
        self.answered = answered
        """False if the server could not be reached, or the connection broke."""

    @classmethod
    def of(cls, response: httpx2.Response) -> Self:
        try:
            detail = response.json()
        except ValueError:
            detail = response.text or response.reason_phrase
        return cls(detail, response.status_code, _retry_after(response.headers.get("retry-after", "")))

    @property
    def spent(self) -> bool:
        """Whether the account is out of money or quota. OpenRouter's 402 with a wait is for requests in flight."""
        return self.retry_after is None if self.status == 402 else bool(SPENT.search(self.text))

    @property
    def busy(self) -> bool:
        return not self.spent and (self.status in (*BUSY, 402) or bool(OVERLOADED.search(self.text)))

    @property
    def passing(self) -> bool:
        """Whether the same request might succeed later."""
        return self.busy or (not self.spent and (self.status in (0, 408) or self.status >= 500))

    @property
    def malformed_call(self) -> bool:
        """Whether the server could not read the model's tool call. A gateway says the same of its own upstream."""
        return self.status not in (502, 503, 504) and bool(MALFORMED_CALL.search(self.text))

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
        if not self.answered:
            return HarnessError(
                f"No reply from the model server at {endpoint.url}: {self.quote(endpoint)} "
                "Check that it is running, or give its address with --base-url."
            )
        how = f"answered {self.status}" if self.status else "failed"
        said = f"The model server at {endpoint.url} {how}: {self.quote(endpoint)}"
        if self.spent:
            mend = "The account's credit or quota is spent. Add to it, or wait until it is renewed, and then resume."
            if self.status == 402:
                mend += " A request reserves the price of its longest reply, so a lower --max-tokens may get past this."
            return HarnessError(f"{said} {mend}")
        if self.status in (401, 403):
            return UsageError(f"{said} {_key_advice(endpoint)}")
        if self.status == 404 or 300 <= self.status < 400:
            return UsageError(f"{said} Check the model's name and --base-url.")
        if self.status in (400, 422) and LENGTH_FIELD.search(self.text):
            return UsageError(f"{said} Give a --max-tokens that it accepts.")
        return HarnessError(said)

    def quote(self, endpoint: Endpoint) -> str:
        """The server's words as a short sentence, without the key that some servers repeat."""
        words = str(self).replace(endpoint.key, "[key]") if endpoint.key else str(self)
        return " ".join(words.split())[:400].rstrip(".") + "."


class SilenceError(RequestError):
    """The server has used up the whole of --timeout, so it is not asked again."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"no part of a reply came for {seconds:g} seconds, the limit set by --timeout")

    @property
    def passing(self) -> bool:
        return False


def _unwrap(detail: Any) -> Any:
    """An error comes under the key `error`, and from Gemini inside a list as well."""
    if isinstance(detail, list) and detail:
        return _unwrap(detail[0])
    if isinstance(detail, dict) and detail.get("error"):
        return _unwrap(detail["error"])
    return detail


def _key_advice(endpoint: Endpoint) -> str:
    provider = endpoint.provider
    if not provider.key_variable:
        return f"Name the variable that holds its key, as key_variable under [{provider.name}] in providers.toml."
    if not endpoint.trusted:
        where = f"set {provider.url_variable} to it" if provider.url_variable else "make it the provider's url"
        return f"{provider.key_variable} is not sent to an address from --base-url. If you trust this one, {where}."
    return f"Set {provider.key_variable} to a key that it accepts."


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
        self._broken += not error.busy
        wait = max(self._wait, error.retry_after or 0)
        self._wait = min(2 * self._wait, LONGEST_WAIT_SECONDS)
        in_time = time.monotonic() + wait < self._first_failure + self._timeout
        return wait if error.passing and in_time and self._broken < TRIES_WHEN_BROKEN else None


def _retry_after(header: str) -> float | None:
    """The header is a number of seconds or a date."""
    try:
        if header[:1].isdigit():
            return float(header)
        return (parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds()
    except (ValueError, TypeError):
        return None
