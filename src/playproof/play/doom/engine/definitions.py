"""What the engine's own data files say of line specials, classes of thing and locks. A WAD can add to the last two."""

import platform
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZipFile

from playproof.errors import HarnessError

# The first macOS for which ViZDoom has a wheel. pyproject.toml leaves it out on earlier ones, and on Intel Macs.
FIRST_MACOS = 15

Keys = tuple[tuple[str, ...], ...]
"""Classes of key. It takes one from each group."""


class NoEngineError(HarnessError):
    """ViZDoom is not installed, so the shooter cannot be played on this machine."""


@dataclass(frozen=True)
class Translation:
    """What a line type of the Doom format means."""

    flags: frozenset[str]
    special: str
    args: tuple[int | None, ...]
    """None stands for the line's tag."""


@dataclass(frozen=True)
class Actor:
    """The size and flags of one engine class of thing."""

    name: str
    radius: float = 20
    height: float = 16
    solid: bool = False
    shootable: bool = False
    monster: bool = False
    hanging: bool = False


def engine_folder() -> Path:
    """Found without importing the engine, which is slow."""
    spec = find_spec("vizdoom")
    if not spec or not spec.origin:
        raise NoEngineError(f"The shooter needs ViZDoom, {_why_missing()} The rest of Playproof works without it.")
    return Path(spec.origin).parent


def _why_missing() -> str:
    elsewhere = (
        f"Play on Linux, or on Apple silicon with macOS {FIRST_MACOS} or later, or build it from source as "
        "https://vizdoom.farama.org/ describes."
    )
    if sys.platform == "darwin":
        release = platform.mac_ver()[0]
        if platform.machine() != "arm64":
            return f"which has no wheel for Intel Macs, or for an Intel build of Python. {elsewhere}"
        if int(release.partition(".")[0] or 0) < FIRST_MACOS:
            return f"which has no wheel for macOS {release}. {elsewhere}"
    return "which is not installed. Install it with `pip install vizdoom`."


def _text(*prefixes: str) -> str:
    with ZipFile(engine_folder() / "vizdoom.pk3") as archive:
        names = [name for prefix in prefixes for name in archive.namelist() if name.startswith(prefix)]
        return _bare("\n".join(archive.read(name).decode("latin-1") for name in names))


def _bare(text: str) -> str:
    return re.sub(r"//[^\n]*|/\*.*?(?:\*/|\Z)", "", text, flags=re.DOTALL)


@cache
def translations() -> Mapping[int, Translation]:
    defines = _text("xlat/defines.i")
    values = {name: int(value) for name, value in re.findall(r"(\w+)\s*[=(]\s*(\d+)", defines)}
    values |= {name: lock for lock, name in enumerate(["RCard", "BCard", "YCard", "RSkull", "BSkull", "YSkull"], 1)}

    def value(expression: str) -> int | None:
        if expression == "tag":
            return None
        terms, _, divisor = expression.partition("/")
        total = sum(int(term) if term.isdigit() else values.get(term, 0) for term in terms.split("|"))
        return total // int(divisor or 1)

    rows = re.findall(r"^(\d+)=([\w|]+),(\w+)\((.*)\)", re.sub(r"[ \t]", "", _text("xlat/base.txt")), re.MULTILINE)
    return {
        int(number): Translation(frozenset(flags.split("|")), special, tuple(value(arg) for arg in args.split(",")))
        for number, flags, special, args in rows
    }


def _blocks(text: str, keyword: str) -> Iterator[tuple[str, str]]:
    """The heading and the rest of each definition that begins with the keyword."""
    for definition in re.split(rf"(?im)^[ \t]*{keyword}\s", text)[1:]:
        heading, _, body = definition.partition("{")
        yield heading, body


def read_actors(decorate: str, known: Mapping[str, Actor]) -> tuple[dict[str, Actor], dict[int, str]]:
    """The known classes and those of a DECORATE lump, by name; and the names of the new editor numbers."""
    actors, numbers = dict(known), {}
    for heading, body in _blocks(_bare(decorate), "actor"):
        found = re.match(r"\s*(\w+)\s*(?::\s*(\w+))?(?:\s+replaces\s+\w+)?\s*(\d{1,9})?", heading, re.IGNORECASE)
        if not found:
            continue
        actor = replace(actors.get(found[2], Actor("")), name=found[1])
        body = re.split(r"\bstates\b", body.lower())[0]
        if re.search(r"(?<![\w.\"])monster\b", body):
            actor = replace(actor, solid=True, shootable=True, monster=True)
        sizes = dict(re.findall(r"(?<![\w.])(radius|height)\s+(\d{1,5})", body))
        flags = {flag: sign == "+" for sign, flag in re.findall(r"([+-])(solid|shootable|spawnceiling)\b", body)}
        actors[actor.name] = replace(
            actor,
            radius=float(sizes.get("radius", actor.radius)),
            height=float(sizes.get("height", actor.height)),
            solid=flags.get("solid", actor.solid),
            shootable=flags.get("shootable", actor.shootable),
            hanging=flags.get("spawnceiling", actor.hanging),
        )
        if found[3]:
            numbers[int(found[3])] = actor.name
    return actors, numbers


@cache
def stock_actors() -> tuple[Mapping[str, Actor], Mapping[int, str]]:
    actors, _ = read_actors(_text("actors/doom/"), {})
    numbers = re.findall(r"(\d+)\s*=\s*(\w+)", _text("mapinfo/doomitems.txt"))
    return actors, {int(number): name for number, name in numbers}


def read_locks(lockdefs: str) -> dict[int, Keys]:
    locks = {}
    for heading, body in _blocks(_bare(lockdefs), "lock"):
        if found := re.fullmatch(r"\s*(\d{1,9})\s*(doom)?\s*", heading, re.IGNORECASE):
            body = re.sub(r'(?i)\b(?:\w*message|lockedsound)\s*"[^"]*"|\bmapcolor[\d\s]*', "", body)
            groups = re.findall(r"(?i)\bany\s*\{([^{}]*)\}|(\w+)", body)
            locks[int(found[1])] = tuple(tuple((several or one).split()) for several, one in groups)
    return locks


@cache
def stock_locks() -> Mapping[int, Keys]:
    """Without the keys of other games, which the engine's locks also accept."""
    actors, _ = stock_actors()
    any_key = (tuple(colour + form for colour in ("Red", "Blue", "Yellow") for form in ("Card", "Skull")),)
    return {
        number: tuple(tuple(key for key in group if key in actors) for group in keys) or any_key
        for number, keys in read_locks(_text("lockdefs.txt")).items()
    }
