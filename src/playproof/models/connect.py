"""Opens a model by its name, after making sure that its server is there."""

from playproof.models.chat import Progress
from playproof.models.client import Client
from playproof.models.http import key_headers, open_http
from playproof.models.providers import Endpoint, Wire, locate
from playproof.models.server import Preflight
from playproof.models.transport import Transport

# A large prompt on a CPU can take many minutes to its first token.
DEFAULT_TIMEOUT_SECONDS = 1800.0


def open_model(
    spec: str, base_url: str | None = None, timeout: float | None = None, progress: Progress | None = None
) -> Client:
    """`spec` is provider/name. `timeout` is how many seconds the server may stay silent, or busy."""
    endpoint = locate(spec, base_url)
    timeout = timeout or DEFAULT_TIMEOUT_SECONDS
    http = open_http(endpoint.url, key_headers(endpoint), keep_sdk_headers=_owns_sdk(endpoint))
    try:
        served = Preflight(endpoint, http, timeout, progress or (lambda text: None)).describe()
        return Client(endpoint, served, Transport(endpoint, http), timeout)
    except BaseException:
        http.close()
        raise


def _owns_sdk(endpoint: Endpoint) -> bool:
    """Whether the SDK's own environment variables were meant for this server."""
    return endpoint.at_home and endpoint.provider.wire is not Wire.CHAT_COMPLETIONS
