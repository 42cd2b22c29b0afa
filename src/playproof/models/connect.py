"""Opens a model by its name, after making sure that its server is there."""

from playproof.models.chat import Progress
from playproof.models.client import Client
from playproof.models.endpoint import locate
from playproof.models.http import key_headers, open_http
from playproof.models.server import Preflight

# A large prompt on a CPU can take many minutes to its first token.
DEFAULT_TIMEOUT_SECONDS = 1800.0


def open_model(
    spec: str,
    base_url: str | None = None,
    timeout: float | None = None,
    progress: Progress | None = None,
    max_tokens: int | None = None,
) -> Client:
    """`spec` is provider/name. `timeout` is how many seconds the server may stay silent, or busy.

    `max_tokens` replaces that of every request, for a run that is resumed with another.
    """
    endpoint = locate(spec, base_url)
    timeout = timeout or DEFAULT_TIMEOUT_SECONDS
    http = open_http(endpoint.url, key_headers(endpoint))
    try:
        served = Preflight(endpoint, http, timeout, progress or (lambda text: None)).describe()
        return Client(endpoint, served, http, timeout, max_tokens)
    except BaseException:
        http.close()
        raise
