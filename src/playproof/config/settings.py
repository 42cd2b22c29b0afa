"""The user's settings: flags beat the environment, which beats `playproof.toml` here, and then their own."""

import os
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_cache_path, user_config_path
from pydantic import AfterValidator, BeforeValidator, Field

from playproof.config.datafiles import Strict, parse_toml, read_text, suggest, validate
from playproof.config.effort import Effort
from playproof.config.trust import require_trust
from playproof.errors import UsageError

SETTINGS_FILE = Path("playproof.toml")
PREFIX = "PLAYPROOF_"

UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


def _listed(value: object) -> object:
    words = [value] if isinstance(value, str) else value
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
        return value
    return [part.strip() for word in words for part in word.split(",") if part.strip()]


# A list may be written with commas, as it must be in the environment.
Commas = BeforeValidator(_listed)


class Settings(Strict):
    """All that a flag, a PLAYPROOF_ variable or `playproof.toml` can set."""

    runs: UserPath = Path("runs")
    cache: UserPath = Field(default_factory=lambda: user_cache_path("playproof"))
    chromium: UserPath | None = None
    seed: int = Field(default=0, ge=0, lt=2**31)
    input: Literal["os", "synthetic"] | None = None
    label: str | None = None

    model: str | None = None
    base_url: str | None = None
    timeout: float | None = Field(default=None, gt=0)
    context: int | None = Field(default=None, ge=1024)
    temperature: float | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=None, gt=0, le=1)
    max_tokens: int | None = Field(default=None, gt=0)
    effort: Effort | None = None

    minutes: float | None = Field(default=None, gt=0)
    max_turns: int | None = Field(default=None, gt=0)
    max_cost: float | None = Field(default=None, gt=0)
    rules: Annotated[tuple[str, ...], Commas] = ("all",)
    without: Annotated[tuple[str, ...], Commas] = ()
    decider: str = "rules"
    decider_url: str | None = None

    sandbox_memory_mb: int = Field(default=4096, ge=64)
    sandbox_processes: int = Field(default=256, ge=8)


def load_settings(**flags: object) -> Settings:
    """Resolves the settings. A flag that is None was not given."""
    own, here = _read(user_config_path("playproof") / SETTINGS_FILE), _read(SETTINGS_FILE)
    flags = {name: value for name, value in flags.items() if value is not None}
    given = validate(_environment(), Settings, f"The {PREFIX}* environment variables").model_dump(exclude_unset=True)
    given |= validate(flags, Settings, "The command line").model_dump(exclude_unset=True)
    # The file in this folder may be a stranger's, as in a cloned game.
    decided_here = {name: value for name, value in here.items() if name not in given and value != own.get(name)}
    require_trust(SETTINGS_FILE, decided_here)
    return Settings.model_validate(own | here | given)


def _read(path: Path) -> dict[str, object]:
    """A file's settings, checked, as they are written."""
    written = parse_toml(read_text(path), str(path)) if path.exists() else {}
    validate(written, Settings, str(path))
    return written


def _environment() -> dict[str, str]:
    given = {name.removeprefix(PREFIX).lower(): value for name, value in os.environ.items() if name.startswith(PREFIX)}
    # These are read where they are used, and never from a file.
    for name in ("debug", "public_packages", "shared_folders"):
        given.pop(name, None)
    if unknown := given.keys() - Settings.model_fields.keys():
        name = min(unknown)
        raise UsageError(
            f"The environment variable {PREFIX}{name.upper()} names no setting. {suggest(name, Settings.model_fields)}"
        )
    return {name: value for name, value in given.items() if value}
