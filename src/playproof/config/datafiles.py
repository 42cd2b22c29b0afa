"""Reads files that people write into checked values, with errors that name the mend."""

import difflib
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from playproof.errors import UsageError


class Strict(BaseModel):
    """A value written by a person, in which an unknown key is a mistake."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


M = TypeVar("M", bound=BaseModel)


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or all of them."""
    choices = sorted(known)
    nearest = difflib.get_close_matches(word.lower(), choices, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(choices)}."


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def read_toml(path: Path, shape: type[M]) -> M:
    try:
        return validate(tomllib.loads(read_text(path)), shape, str(path))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from None


def validate(values: Mapping[str, object], shape: type[M], source: str) -> M:
    """Checks values against their shape. `source` tells the user where they came from."""
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        # A misspelt key also shows as a missing one, and the misspelling is the cause.
        problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        key = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden":
            hint = suggest(key, shape.model_fields) if len(problem["loc"]) == 1 else "Remove it."
            raise UsageError(f"{source}: unknown setting '{key}'. {hint}") from None
        if problem["type"] == "missing":
            raise UsageError(f"{source}: '{key}' is missing. Add it.") from None
        raise UsageError(f"{source}: '{key}' cannot be {problem['input']!r}. {problem['msg']}.") from None
