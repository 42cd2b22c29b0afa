"""Turns `provider/name` into an address, and decides whether the provider's key may go there."""

import os
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

from playproof.config.datafiles import suggest
from playproof.config.providers import Billing, Provider, Wire, load_providers, user_providers_file
from playproof.errors import UsageError

PRIVATE_DOMAINS = (".local", ".localhost", ".lan", ".internal", ".home.arpa", ".ts.net")


@dataclass(frozen=True)
class Endpoint:
    provider: Provider
    model: str
    url: str
    trusted: bool
    """Whether the provider's key was meant for this address."""
    key: str | None = field(repr=False)

    @property
    def official(self) -> bool:
        """Whether this is the paid service itself, and not another server that speaks its format."""
        return self.provider.billing is Billing.PAID and self.url == self.provider.url

    @property
    def free(self) -> bool:
        """Whether this is a server that people run themselves, on the user's own network."""
        return self.provider.billing is Billing.SELF_HOSTED and is_private(self.url)


def is_private(url: str) -> bool:
    """Whether an address is on this machine or on a private network, by its form alone."""
    host = urlsplit(url).hostname or ""
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(PRIVATE_DOMAINS)


def locate(spec: str, base_url: str | None = None) -> Endpoint:
    providers = load_providers()
    prefix, _, model = spec.strip().partition("/")
    if not model:
        raise UsageError(
            f"The model '{spec}' is not of the form provider/name, such as llamacpp/qwen. "
            f"The providers are {', '.join(sorted(providers))}."
        )
    if prefix not in providers:
        raise UsageError(
            f"Unknown provider '{prefix}'. {suggest(prefix, providers)} You can add one in {user_providers_file()}."
        )
    provider = providers[prefix]
    own = _own_addresses(provider)
    if not (base_url or own):
        raise UsageError(f"{spec} needs the address of its server. Give it with --base-url.")
    url = _api_root(base_url, provider.wire, "--base-url") if base_url else own[0]
    trusted = provider.key_follows_base_url or url in own
    key = read_key(provider.key_variable) if trusted and provider.key_variable else None
    endpoint = Endpoint(provider, model, url, trusted, key)
    if endpoint.official and provider.key_variable and not key:
        raise UsageError(f"{spec} needs a key. Set {provider.key_variable}.")
    return endpoint


def _own_addresses(provider: Provider) -> list[str]:
    """The one that the user's environment names, and then the usual one."""
    addresses = []
    if provider.url_variable and (given := os.environ.get(provider.url_variable)):
        addresses.append(_api_root(given, provider.wire, provider.url_variable))
    if provider.url:
        addresses.append(_api_root(provider.url, provider.wire, f"The url of the provider {provider.name}"))
    return addresses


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
