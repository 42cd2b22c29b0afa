"""The small file beside a game that declares its controls, its query and its saved state."""

import hashlib
import re
from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from playproof.browser.game import Game
from playproof.browser.project import project_folders
from playproof.config.datafiles import Strict, read_toml, suggest
from playproof.errors import UsageError
from playproof.scenario.parser import HELD
from playproof.scenario.values import as_stored

FILE = "playproof.game.toml"
# Browsers keep no more than this for a site.
LARGEST_FILE = 5_000_000


class GameNotes(Strict):
    query: str = ""
    """It is added to the page's address."""
    controls: dict[str, str] = Field(default_factory=dict)
    """The keys of each control, by a name that scenarios may use."""
    storage: dict[str, Any] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _names_real_keys(self) -> Self:
        for name, keys in self.controls.items():
            if not re.fullmatch(r"[a-z0-9_-]+", name):
                raise UsageError(f"The control '{name}' needs a name of small letters, digits and hyphens.")
            if unknown := [key for key in keys.lower().split("+") if key not in HELD]:
                key = unknown[0]
                raise UsageError(f"The control '{name}' has the key '{key}', which is unknown. {suggest(key, HELD)}")
        return self

    @property
    def stored(self) -> dict[str, str]:
        return {key: as_stored(value) for key, value in self.storage.items()}

    @property
    def digest(self) -> str:
        return hashlib.sha256(as_stored(self.model_dump()).encode()).hexdigest()[:16]


def notes_beside(game: Game) -> Path | None:
    """The file beside the game's page, or else in the root of its project."""
    files = (folder / FILE for folder in project_folders(game.page_folder or game.entry))
    return next(filter(Path.is_file, files), None)


def read_notes(path: Path | str | None) -> GameNotes:
    if path is None:
        return GameNotes()
    if Path(path).is_file() and Path(path).stat().st_size > LARGEST_FILE:
        raise UsageError(f"{path} is larger than {LARGEST_FILE:,} bytes, which is more than a browser stores.")
    try:
        return read_toml(Path(path), GameNotes)
    except UsageError as error:
        raise error if str(path) in str(error) else UsageError(f"{path}: {error}") from None
