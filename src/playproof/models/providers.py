"""Turns `provider/name` into an address and a key."""

import os
from dataclasses import dataclass, field
from enum import StrEnum
from urllib.parse import urlsplit

from playproof.config.datafiles import suggest
from playproof.errors import UsageError


class Wire(StrEnum):
    """A wire format, by its path under /v1."""

    CHAT_COMPLETIONS = "chat/completions"
    RESPONSES = "responses"
    MESSAGES = "messages"


@dataclass(frozen=True)
class Provider:
    name: str
    url: str
    key_variable: str
    context_setting: str = "the server's context size"
    """What a user raises to get a larger context."""
    wire: Wire = Wire.CHAT_COMPLETIONS
    url_variable: str | None = None
    """Names another address for it. Only a paid service has one."""

    @property
    def hosted(self) -> bool:
        return self.url_variable is not None


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "openai", "https://api.openai.com/v1", "OPENAI_API_KEY", wire=Wire.RESPONSES, url_variable="OPENAI_BASE_URL"
        ),
        Provider(
            "anthropic",
            "https://api.anthropic.com/v1",
            "ANTHROPIC_API_KEY",
            wire=Wire.MESSAGES,
            url_variable="ANTHROPIC_BASE_URL",
        ),
        Provider(
            "openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY", url_variable="OPENROUTER_BASE_URL"
        ),
        Provider("ollama", "http://127.0.0.1:11434/v1", "OLLAMA_API_KEY", "OLLAMA_CONTEXT_LENGTH"),
        Provider("llamacpp", "http://127.0.0.1:8080/v1", "LLAMA_API_KEY", "llama-server's --ctx-size"),
        Provider("vllm", "http://127.0.0.1:8000/v1", "VLLM_API_KEY", "vLLM's --max-model-len"),
        Provider("lmstudio", "http://127.0.0.1:1234/v1", "LM_API_TOKEN", "the model's Context Length in LM Studio"),
    )
}


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    model: str
    url: str
    at_home: bool
    """Whether this is the provider's usual address, or the one that its environment variable names."""
    key: str | None = field(repr=False)

    @property
    def official(self) -> bool:
        """Whether this is the paid service itself, and not another server that speaks its format."""
        return self.provider.hosted and self.url == self.provider.url


def locate(spec: str, base_url: str | None = None) -> Endpoint:
    prefix, _, model = spec.strip().partition("/")
    if not model:
        raise UsageError(
            f"The model '{spec}' is not of the form provider/name, such as llamacpp/qwen. "
            f"The providers are {', '.join(sorted(PROVIDERS))}."
        )
    if prefix not in PROVIDERS:
        raise UsageError(f"Unknown provider '{prefix}'. {suggest(prefix, PROVIDERS)}")
    provider = PROVIDERS[prefix]
    home = provider.url
    if provider.url_variable and (given := os.environ.get(provider.url_variable)):
        home = _api_root(given, provider.wire, provider.url_variable)
    url = _api_root(base_url, provider.wire, "--base-url") if base_url else home
    endpoint = Endpoint(provider, model, url, url in (home, provider.url), read_key(provider.key_variable))
    if endpoint.official and not endpoint.key:
        raise UsageError(f"{spec} needs a key. Set {provider.key_variable}.")
    return endpoint


def read_key(variable: str) -> str | None:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"{variable} holds characters that no key has. Copy the key again.")
    return key or None


def check_url(url: str, source: str) -> str:
    """An address that is safe to store and to show. A bad one is not repeated, since it may hold a secret."""
    url = url.strip().rstrip("/")
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if not valid or " " in url or not url.isprintable():
        raise UsageError(f"{source} is not an address. Write it like http://127.0.0.1:8080/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise UsageError(f"{source} may not hold a password or a query. Put the key in its environment variable.")
    return url


def _api_root(url: str, wire: Wire, source: str) -> str:
    """People give a server's root, its /v1, or the whole address of a request."""
    url = check_url(url, source).removesuffix(f"/{wire}")
    path = urlsplit(url).path
    # Gateways to Anthropic are written without the /v1, as its SDK expects.
    return f"{url}/v1" if not path or (wire is Wire.MESSAGES and not path.endswith("/v1")) else url
