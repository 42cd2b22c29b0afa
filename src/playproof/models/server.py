"""Asks a server what it serves, without spending a token."""

import re
import time
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

import httpx2

from playproof.config.datafiles import suggest
from playproof.config.providers import Billing, Lookup
from playproof.errors import UsageError
from playproof.models.chat import Progress
from playproof.models.endpoint import Endpoint
from playproof.models.failures import Backoff, RequestError
from playproof.models.http import patience

# A list of models comes at once from any server that is well.
LOOKUP_SECONDS = 30.0
CONTEXT_FIELDS = ("max_model_len", "context_length", "context_window", "max_context_length", "max_input_tokens")
# What Ollama samples with when a model's own file does not say (DefaultOptions, in its api/types.go).
OLLAMA_SAMPLING = {"temperature": 0.8, "top_p": 0.9}


@dataclass(frozen=True)
class Served:
    """What the server says of itself. None is "it does not say"."""

    model: str
    context_tokens: int | None = None
    max_output_tokens: int | None = None
    tools: bool | None = None
    images: bool | None = None
    adaptive_thinking: bool | None = None
    sampling: dict[str, float] = field(default_factory=dict)
    """The model's own values, where the server would put others in place of any that we leave out."""
    llamacpp: bool = False


class Preflight:
    def __init__(self, endpoint: Endpoint, http: httpx2.Client, timeout: float, progress: Progress) -> None:
        self._endpoint = endpoint
        self._http = http
        self._timeout = timeout
        self._progress = progress
        self._root = endpoint.url.removesuffix("/v1")

    def describe(self) -> Served:
        endpoint, provider = self._endpoint, self._endpoint.provider
        if provider.lookup is Lookup.MODEL_PAGE:
            page = self._fetch(f"{endpoint.url}/models/{quote(endpoint.model)}", optional=not endpoint.official)
            if "id" in page:
                return _from_entry(page)
        # A gateway may list no models, or not all that it serves.
        gateway = provider.billing is not Billing.SELF_HOSTED and not endpoint.official
        listed = self._fetch(f"{endpoint.url}/models", optional=gateway).get("data") or ()
        entries = {entry["id"]: entry for entry in listed if "id" in entry}
        if provider.lookup is Lookup.LLAMACPP or any(entry.get("owned_by") == "llamacpp" for entry in listed):
            # With one model loaded, llama-server answers to any name.
            return self._llamacpp(next(iter(entries)) if len(entries) == 1 else self._choose(entries))
        if gateway:
            return _from_entry(entries.get(self._listed_as(entries), {"id": endpoint.model}))
        name = self._choose(entries)
        if provider.lookup is Lookup.OLLAMA:
            return self._ollama(name)
        if provider.lookup is Lookup.LMSTUDIO:
            entry = self._fetch(f"{self._root}/api/v0/models/{quote(name)}", optional=True)
            return Served(name, entry.get("loaded_context_length"), images=entry["type"] == "vlm" if entry else None)
        return _from_entry(entries[name])

    def _listed_as(self, entries: dict[str, Any]) -> str:
        """Ollama lists a default tag, Gemini a prefix, and OpenRouter leaves out routing suffixes such as :nitro."""
        model = self._endpoint.model
        names = [model, f"{model}:latest", f"models/{model}"]
        if self._endpoint.provider.billing is Billing.PAID:
            names.append(model.partition(":")[0])
        return next((name for name in names if name in entries), "")

    def _choose(self, entries: dict[str, Any]) -> str:
        model = self._endpoint.model
        if name := self._listed_as(entries):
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
            llamacpp=bool(props),
        )

    def _ollama(self, name: str) -> Served:
        shown = self._fetch(f"{self._root}/api/show", {"model": name}, optional=True)
        able = shown.get("capabilities")
        # Its Chat Completions sets both to 1.0 when a request leaves them out (FromChatRequest, in openai/openai.go).
        own = re.findall(r"^(temperature|top_p) +([\d.]+)$", shown.get("parameters") or "", re.MULTILINE)
        sampling = OLLAMA_SAMPLING | {name: float(value) for name, value in own}
        # The context in force is known only once the model is loaded, which a request with no prompt does.
        self._progress(f"loading {name}")
        self._fetch(f"{self._root}/api/generate", {"model": name, "stream": False}, optional=True, slow=True)
        loaded = self._fetch(f"{self._root}/api/ps", optional=True).get("models") or ()
        context = next((entry.get("context_length") for entry in loaded if entry.get("name") == name), None)
        return Served(
            name, context, tools=able and "tools" in able, images=able and "vision" in able, sampling=sampling
        )

    def _fetch(self, url: str, body: object = None, *, optional: bool = False, slow: bool = False) -> dict[str, Any]:
        backoff = Backoff(self._timeout)
        while True:
            try:
                return self._try(url, body, self._timeout if slow else min(self._timeout, LOOKUP_SECONDS))
            except RequestError as error:
                if optional and error.status in (400, 404, 405):
                    return {}
                wait = backoff.after(error) if error.busy else None
                if wait is None:
                    raise error.fatal(self._endpoint) from None
                self._progress(f"waiting for the server: {error.quote(self._endpoint)}")
                time.sleep(wait)

    def _try(self, url: str, body: object, seconds: float) -> dict[str, Any]:
        try:
            response = self._http.request("POST" if body else "GET", url, json=body, timeout=patience(seconds))
        except httpx2.HTTPError as error:
            raise RequestError(str(error) or type(error).__name__, answered=False) from None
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
        entry["id"].removeprefix("models/"),
        next(filter(None, map(entry.get, CONTEXT_FIELDS)), None),
        entry.get("max_tokens"),
        tools="tools" in parameters if parameters else None,
        images="image" in modalities if modalities else None,
        adaptive_thinking=thinking.get("adaptive", {}).get("supported"),
    )
