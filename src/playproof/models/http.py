"""The HTTP client for one server, which carries that server's key and no other."""

import os
import ssl
from typing import Any
from urllib.parse import urlsplit

import httpx2

from playproof.config.providers import Wire
from playproof.models.endpoint import Endpoint

CONNECT_SECONDS = 10.0


def patience(seconds: float) -> httpx2.Timeout:
    return httpx2.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS))


def key_headers(endpoint: Endpoint) -> dict[str, str]:
    variables = endpoint.provider.header_variables if endpoint.trusted else {}
    headers = {name: os.environ[variable] for name, variable in variables.items() if os.environ.get(variable)}
    if endpoint.provider.wire is Wire.MESSAGES:
        return headers | {"anthropic-version": "2023-06-01"} | ({"x-api-key": endpoint.key} if endpoint.key else {})
    return headers | ({"authorization": f"Bearer {endpoint.key}"} if endpoint.key else {})


def open_http(url: str, headers: dict[str, str]) -> httpx2.Client:
    return httpx2.Client(headers=headers, **http_options(url))


def http_options(url: str) -> dict[str, Any]:
    # A proxy in the environment cannot reach this machine's loopback, and a redirect could take the key elsewhere.
    local = urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
    # llama-server offers to keep a connection alive after a stream, and then hangs up on the next request.
    single_use = httpx2.Limits(max_keepalive_connections=0)
    # Loading the certificates is slow, and a plain address needs none. A bare context trusts nobody.
    verify = True if urlsplit(url).scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    return {"verify": verify, "follow_redirects": False, "trust_env": not local, "limits": single_use}
