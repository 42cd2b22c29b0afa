"""Posts a request's body, and yields the events of the reply."""

import json
import socket
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import httpx2

from playproof.models.failures import RequestError
from playproof.models.http import patience


def stream_events(http: httpx2.Client, url: str, body: bytes, give_up_at: Callable[[], float]) -> Generator[Any]:
    """Hangs up at the monotonic time that `give_up_at` returns, which the caller may move as events come."""
    timeout = patience(max(give_up_at() - time.monotonic(), 0.001))
    try:
        with (
            http.stream(
                "POST", url, content=body, headers={"content-type": "application/json"}, timeout=timeout
            ) as got,
            _hanging_up(got, give_up_at),
        ):
            if not got.is_success:
                got.read()
                raise RequestError.of(got)
            yield from events_in(got)
    except httpx2.HTTPError as error:
        raise RequestError(f"the connection failed ({error or type(error).__name__})", answered=False) from None
    except ValueError:
        raise RequestError("the reply is not JSON") from None


def events_in(response: httpx2.Response) -> Iterator[Any]:
    if "application/json" in response.headers.get("content-type", ""):
        yield json.loads(response.read())
        return
    # The reader insists on this type, and some servers call their streams plain text.
    response.headers["content-type"] = "text/event-stream"
    for event in httpx2.EventSource(response, max_event_size=None):
        if event.data.startswith("[DONE]"):
            return
        if event.data:
            yield {"error": event.json()} if event.event == "error" else event.json()


@contextmanager
def _hanging_up(response: httpx2.Response, give_up_at: Callable[[], float]) -> Iterator[None]:
    """A read's own time-out starts again at every byte, so a stream of keep-alives must be ended from outside."""
    over = threading.Event()

    def watch() -> None:
        while (left := give_up_at() - time.monotonic()) > 0:
            if over.wait(left):
                return
        with suppress(OSError):
            response.extensions["network_stream"].get_extra_info("socket").shutdown(socket.SHUT_RDWR)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()
