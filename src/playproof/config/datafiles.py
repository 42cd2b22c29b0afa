"""Reads files that people write into checked values, with errors that name the mend."""

import difflib
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from playproof.errors import UsageError


class Strict(BaseModel):
    """A value written by a person, in which an unknown key is a mistake."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


M = TypeVar("M", bound=BaseModel)

# What editors and people put in a line that TOML then refuses, and the mend. The first that fits is given.
TOML_MISTAKES = {
    r"^\s*```": "It is a Markdown fence. Remove the lines that begin with ```.",
    r"[\u2018-\u201f\xab\xbb]": 'It has curly quotes, as word processors write. Retype them as straight ones: ".',
    r"[\xa0\u2000-\u200f\u202f\u3000\ufeff]": "It has a no-break space or an invisible character. Retype the line.",
    r"[\u2010-\u2015\u2212]": "It has a dash where a plain hyphen belongs. Retype it as -.",
    r'=\s*"[^"]*\\[^"]': "A backslash in double quotes begins an escape. Put the text in single quotes.",
    r"=\s*(True|False|TRUE|FALSE)\b": "Write true and false in small letters.",
    r"=\s*-?\d+,\d+\s*$": "Write a number with a decimal point, and with no comma.",
    r"^\s*[\w-]+\s*:": "Write a setting as name = value.",
    r"=\s*(?!true|false)[A-Za-z~/]": "Put text in double quotes.",
}


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or all of them."""
    choices = sorted(known)
    for choice in choices:
        if choice != word and choice.lower() == word.lower():
            return f"Did you mean '{choice}'? Capital and small letters differ."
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
    return validate(parse_toml(read_text(path), str(path)), shape, str(path))


def parse_toml(text: str, source: str) -> dict[str, Any]:
    """`source` tells the user where the text came from."""
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise UsageError(f"{source} is not valid TOML: its lists or tables are nested too deeply.") from None
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{source} is not valid TOML: {error}. {_toml_mend(text, str(error))}".strip()) from None


def _toml_mend(text: str, problem: str) -> str:
    place, lines = re.search(r"at line (\d+), column (\d+)", problem), text.split("\n")
    line = lines[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
    # What stands in a whole string or in a comment is not the cause, but for a backslash.
    bare = re.sub(r"""("[^"\\]*"|'[^']*')|#.*""", '""', line)
    return next((mend for mistake, mend in TOML_MISTAKES.items() if re.search(mistake, bare)), "")


def validate(values: Mapping[str, object], shape: type[M], source: str) -> M:
    """Checks values against their shape. `source` tells the user where they came from."""
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        # A misspelt key also shows as a missing one, and the misspelling is the cause.
        problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        key = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden":
            known = _keys_at(shape, problem["loc"][:-1])
            hint = suggest(str(problem["loc"][-1]), known) if known else "Remove it."
            raise UsageError(f"{source}: unknown setting '{key}'. {hint}") from None
        if problem["type"] == "missing":
            raise UsageError(f"{source}: '{key}' is missing. Add it.") from None
        raise UsageError(f"{source}: '{key}' cannot be {problem['input']!r}. {problem['msg']}.") from None


def _keys_at(shape: object, place: Sequence[str | int]) -> set[str]:
    """The keys that a table may have, given the keys and list positions that lead to it."""
    if not (isinstance(shape, type) and issubclass(shape, BaseModel)):
        return {key for inner in get_args(shape) for key in _keys_at(inner, place)}
    fields = {field.alias or name: field.annotation for name, field in shape.model_fields.items()}
    # A list's position, or a name that the user chose, is no field of the table that it leads to.
    for depth, key in enumerate(place):
        if key in fields:
            return _keys_at(fields[str(key)], place[depth + 1 :]) or set(fields)
    return set(fields)
