"""Asks a server what it serves, without spending a token."""

import time
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import httpx2

from playproof.config.datafiles import suggest
from playproof.errors import UsageError
from playproof.models.chat import Progress
from playproof.models.failures import BUSY, Backoff, RequestError
from playproof.models.http import patience
from playproof.models.providers import Endpoint

# A list of models comes at once from any server that is well.
LOOKUP_SECONDS = 30.0


@dataclass(frozen=True)
class Served:
    """What the server says of itself. None is "it does not say"."""

    model: str
    context_tokens: int | None = None
    max_output_tokens: int | None = None
    tools: bool | None = None
    images: bool | None = None
    adaptive_thinking: bool = False
    llamacpp: bool = False


class Preflight:
    def __init__(self, endpoint: Endpoint, http: httpx2.Client, timeout: float, progress: Progress) -> None:
        self._endpoint = endpoint
        self._http = http
        self._timeout = timeout
        self._progress = progress
        self._root = endpoint.url.removesuffix("/v1")

    def describe(self) -> Served:
        endpoint = self._endpoint
        if endpoint.official and endpoint.provider.name == "anthropic":
            # Its list leaves out aliases, which this address resolves.
            return _from_entry(self._fetch(f"{endpoint.url}/models/{quote(endpoint.model)}"))
        gateway = endpoint.provider.hosted and not endpoint.official
        listing = self._fetch(f"{endpoint.url}/models", optional=gateway)
        entries = {entry["id"]: entry for entry in listing.get("data") or () if "id" in entry}
        if endpoint.provider.name == "llamacpp" or any(
            entry.get("owned_by") == "llamacpp" for entry in entries.values()
        ):
            # With one model loaded, llama-server answers to any name.
            return self._llamacpp(next(iter(entries)) if len(entries) == 1 else self._choose(entries))
        if gateway:
            return _from_entry(entries.get(endpoint.model, {"id": endpoint.model}))
        name = self._choose(entries)
        if endpoint.provider.name == "ollama":
            return self._ollama(name)
        if endpoint.provider.name == "lmstudio":
            entry = self._fetch(f"{self._root}/api/v0/models/{quote(name)}", optional=True)
            return Served(name, entry.get("loaded_context_length"), images=entry["type"] == "vlm" if entry else None)
        return _from_entry(entries[name])

    def _choose(self, entries: dict[str, Any]) -> str:
        model = self._endpoint.model
        # Ollama lists a default tag; OpenRouter leaves out routing suffixes such as :nitro.
        names = [model, f"{model}:latest"] + [model.partition(":")[0]] * self._endpoint.provider.hosted
        if name := next((name for name in names if name in entries), None):
            return name
        hint = suggest(model, entries)[:400] if entries else "It lists none: load one."
        raise UsageError(f"The server at {self._endpoint.url} has no model '{model}'. {hint}")

    def _llamacpp(self, name: str) -> Served:
        props = self._fetch(f"{self._root}/props?model={quote(name)}", optional=True, slow=True)
        return Served(
            name,
            props.get("default_generation_settings", {}).get("n_ctx") or None,
            tools=props.get("chat_template_caps", {}).get("supports_tools"),
            images=props.get("modalities", {}).get("vision"),
            llamacpp=True,
        )

    def _ollama(self, name: str) -> Served:
        able = self._fetch(f"{self._root}/api/show", {"model": name}, optional=True).get("capabilities")
        # The context in force is known only once the model is loaded, which a request with no prompt does.
        self._progress(f"loading {name}")
        self._fetch(f"{self._root}/api/generate", {"model": name, "stream": False}, optional=True, slow=True)
        loaded = self._fetch(f"{self._root}/api/ps", optional=True).get("models") or ()
        context = next((entry.get("context_length") for entry in loaded if entry.get("name") == name), None)
        return Served(name, context, tools=able and "tools" in able, images=able and "vision" in able)

    def _fetch(self, url: str, body: object = None, *, optional: bool = False, slow: bool = False) -> dict[str, Any]:
        backoff = Backoff(self._timeout)
        while True:
            try:
                return self._try(url, body, self._timeout if slow else min(self._timeout, LOOKUP_SECONDS))
            except RequestError as error:
                if optional and error.status in (400, 404, 405):
                    return {}
                wait = backoff.after(error) if error.status in BUSY else None
                if wait is None:
                    raise error.fatal(self._endpoint) from None
                self._progress(f"waiting for the server: {error.quote(self._endpoint)}")
                time.sleep(wait)

    def _try(self, url: str, body: object, seconds: float) -> dict[str, Any]:
        try:
            response = self._http.request("POST" if body else "GET", url, json=body, timeout=patience(seconds))
        except httpx2.HTTPError as error:
            raise RequestError(str(error) or type(error).__name__) from None
        if not response.is_success:
            raise RequestError.of(response)
        try:
            return {**response.json()}
        except (ValueError, TypeError):
            raise RequestError("what it sent is not a model server's JSON", 404) from None


def _from_entry(entry: dict[str, Any]) -> Served:
    """An entry in the model list of vLLM, OpenRouter, Anthropic or OpenAI."""
    modalities = (entry.get("architecture") or {}).get("input_modalities")
    parameters = entry.get("supported_parameters")
    able = entry.get("capabilities")
    thinking = able.get("thinking", {}).get("types", {}) if isinstance(able, dict) else {}
    return Served(
        entry["id"],
        entry.get("max_model_len") or entry.get("context_length") or entry.get("max_input_tokens"),
        entry.get("max_tokens"),
        tools="tools" in parameters if parameters else None,
        images="image" in modalities if modalities else None,
        adaptive_thinking=thinking.get("adaptive", {}).get("supported", False),
    )
