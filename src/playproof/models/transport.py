"""Sends a body through the official SDK, and yields the events of the reply.

Bodies go as ready bytes: the SDKs' typed methods would walk the whole history again on every turn.
"""

import socket
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from typing import Any

import httpx2

from playproof.models.failures import RequestError
from playproof.models.http import patience
from playproof.models.providers import Endpoint, Wire
from playproof.models.wire.format import Json


class Transport:
    def __init__(self, endpoint: Endpoint, http: httpx2.Client) -> None:
        # Given no key, an SDK looks for credentials of its own. `http` puts the real one in.
        options: dict[str, Any] = {"api_key": "none", "base_url": endpoint.url, "http_client": http, "max_retries": 0}
        self._path = f"/{endpoint.provider.wire}"
        self._sdk: Any
        self._client: Any
        if endpoint.provider.wire is Wire.MESSAGES:
            import anthropic

            self._sdk, self._client = anthropic, anthropic.Anthropic(**options, open_telemetry=False)
        else:
            import openai

            self._sdk, self._client = openai, openai.OpenAI(**options)

    def stream(self, body: bytes, silence: float, deadline: float) -> Generator[Json]:
        """Raises RequestError after `silence` seconds without a byte, and at the deadline."""
        sdk = self._sdk
        seconds = max(min(silence, deadline - time.monotonic()), 0.001)
        options = {"timeout": patience(seconds), "headers": {"Content-Type": "application/json"}}
        try:
            with self._client.post(
                self._path, content=body, cast_to=object, stream=True, stream_cls=sdk.Stream[object], options=options
            ) as events:
                yield from _until(deadline, events)
        except (sdk.APITimeoutError, httpx2.TimeoutException) as error:
            if isinstance(error.__cause__, httpx2.ConnectTimeout):
                raise RequestError("the connection timed out") from None
            raise RequestError(f"nothing came for {seconds:.0f} seconds, the limit set by --timeout") from None
        except sdk.APIStatusError as error:
            # Anthropic's SDK reports an error event with the stream's own status.
            raise (RequestError(error.body) if error.response.is_success else RequestError.of(error.response)) from None
        except (sdk.APIConnectionError, httpx2.HTTPError) as error:
            raise RequestError(f"the connection failed ({error.__cause__ or error})") from None
        except sdk.APIError as error:
            raise RequestError(error.body or error.message) from None
        except ValueError:
            raise RequestError("the reply is not JSON") from None

    def close(self) -> None:
        self._client.close()


def _until(deadline: float, events: Any) -> Generator[Json]:
    response: httpx2.Response = events.response
    # A read's time-out is fixed when the request is sent, so a stream that stalls late is ended from outside.
    alarm = threading.Timer(min(deadline - time.monotonic(), threading.TIMEOUT_MAX), _hang_up, [response])
    alarm.daemon = True
    alarm.start()
    try:
        if "application/json" not in response.headers.get("content-type", ""):
            yield from events
            return
        response.read()
        whole = response.json()
        if isinstance(whole, dict) and whole.get("error"):
            raise RequestError(whole)
        yield whole
    finally:
        alarm.cancel()


def _hang_up(response: httpx2.Response) -> None:
    with suppress(OSError):
        response.extensions["network_stream"].get_extra_info("socket").shutdown(socket.SHUT_RDWR)
