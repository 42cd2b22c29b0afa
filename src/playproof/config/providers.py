"""The providers: each is a row of data, in the table that ships here or in the user's own."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cache
from pathlib import Path

from platformdirs import user_config_path
from pydantic import Field, JsonValue, NonNegativeFloat, PositiveInt

from playproof.config.datafiles import Strict, parse_toml, read_text, validate
from playproof.config.effort import Effort
from playproof.errors import UsageError

SHIPPED = Path(__file__).with_name("providers.toml")
DECISION_SERVER_KEY = "DECISION_SERVER_API_KEY"


class Wire(StrEnum):
    """A wire format, by its path under /v1."""

    CHAT_COMPLETIONS = "chat/completions"
    RESPONSES = "responses"
    MESSAGES = "messages"


class Billing(StrEnum):
    PAID = "paid"
    """A service with an address of its own, which needs a key."""
    SELF_HOSTED = "self-hosted"
    """A program that people run themselves. It costs nothing on their own network."""
    UNKNOWN = "unknown"


class Lookup(StrEnum):
    """Where a server says what its models can do."""

    LIST = "list"
    MODEL_PAGE = "model-page"
    LLAMACPP = "llamacpp"
    OLLAMA = "ollama"
    LMSTUDIO = "lmstudio"


class ThinkingField(StrEnum):
    """How a Chat Completions server is told how hard to think."""

    EFFORT = "reasoning_effort"
    REASONING = "reasoning"
    BUDGET = "budget"
    """A count of tokens, which stops the thinking and leaves the prompt as it is."""


class Prices(Strict):
    """US dollars for a million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat
    cached_input: NonNegativeFloat | None = None


class Quirks(Strict):
    """The part of a provider's row that decides how requests are worded."""

    wire: Wire = Wire.CHAT_COMPLETIONS
    thinking: ThinkingField = ThinkingField.EFFORT
    budget_fields: tuple[str, ...] = ()
    efforts: tuple[Effort, ...] = Field(default=tuple(Effort), min_length=1)
    refused: tuple[str, ...] = ()
    """Fields of the body that the server does not take."""
    most_images: PositiveInt | None = None
    unsigned_call: dict[str, JsonValue] = {}
    """Fields for a tool call that came without any of its own."""


class Provider(Quirks):
    """docs/models.md explains each field."""

    name: str
    url: str | None = None
    url_variable: str | None = None
    key_variable: str | None = Field(default=None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    key_follows_base_url: bool = False
    header_variables: dict[str, str] = {}
    billing: Billing = Billing.UNKNOWN
    prices: dict[str, Prices] = {}
    price_list: str | None = None
    states_cost: bool = False
    lookup: Lookup = Lookup.LIST
    claude_models: tuple[str, ...] = ()
    context: PositiveInt | None = None
    default_context: PositiveInt | None = None
    context_setting: str = "the server's context size"


def user_providers_file() -> Path:
    """It is never read from the current folder, where a stranger's file could send a key anywhere."""
    return user_config_path("playproof") / "providers.toml"


def load_providers() -> Mapping[str, Provider]:
    """A table in the user's file adds a provider, or changes the keys that it names in a shipped one."""
    path = user_providers_file()
    return _with_file(_shipped(), path) if path.exists() else _shipped()


def keys_for_any_address() -> list[str]:
    """The variables whose keys go to whichever address is given. Every other key goes only to its own provider."""
    following = (provider for provider in load_providers().values() if provider.key_follows_base_url)
    return [DECISION_SERVER_KEY, *(provider.key_variable for provider in following if provider.key_variable)]


@cache
def _shipped() -> Mapping[str, Provider]:
    return _with_file({}, SHIPPED)


def _with_file(known: Mapping[str, Provider], path: Path) -> Mapping[str, Provider]:
    providers = dict(known)
    for name, row in parse_toml(read_text(path), str(path)).items():
        if not isinstance(row, dict):
            raise UsageError(f"{path}: '{name}' stands outside any table. Put [NAME] above a provider's keys.")
        providers[name] = validate(dict(known.get(name, {})) | row | {"name": name}, Provider, f"{path}, [{name}]")
    return providers
