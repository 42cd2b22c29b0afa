"""The themes and the kinds of thing that a mission can call for."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

from playproof.config.datafiles import Strict
from playproof.play.assignment import ThingRole

Span = tuple[float, float]
# A solid, its extent along x, y and z, and its colour. A post is round about z, a wheel about y and a drum about x.
Part = tuple[Literal["box", "post", "wheel", "drum"], Span, Span, Span, str]


class Block(Strict):
    """A piece of furniture."""

    shape: Literal["box", "round", "rough"] = "box"
    size: tuple[int, int]
    heights: tuple[int, ...]
    side: str
    top: str


class Strip(Strict):
    """A marking along the floor."""

    offset: int = 0
    width: int
    floor: str
    dashed: bool = False


class Theme(Strict):
    """The textures, light and furniture of a kind of area."""

    wall: str
    floor: str
    ceiling: str | None = None
    """None is open sky."""
    height: int
    light: int
    lamp: str | None = None
    accents: tuple[str, ...] = ()
    """Set into the walls."""
    buttress: str | None = None
    """Stands out from the walls."""
    pillar: str | None = None
    door: str = "BIGDOOR2"
    strips: tuple[Strip, ...] = ()
    blocks: tuple[Block, ...] = ()
    ornament: int | None = None
    """The editor number of a stock tree or lamp."""


class ThingTemplate(Strict):
    """A kind of thing. It is one of the engine's own, or has one of its sprites, or is drawn from parts."""

    role: ThingRole
    radius: int = 20
    height: int = 56
    health: int = 100
    stock: int | None = None
    sprite: str | None = None
    dying: str = ""
    """The sprite's frames."""
    translation: str | None = None
    bullets: int = 1
    parts: tuple[Part, ...] = ()


def data(name: str) -> str:
    return (files(__package__) / "data" / name).read_text("utf-8")


@cache
def themes() -> dict[str, Theme]:
    return {name: Theme.model_validate(theme) for name, theme in tomllib.loads(data("themes.toml")).items()}


@cache
def thing_templates() -> dict[str, ThingTemplate]:
    return {name: ThingTemplate(**fields) for name, fields in tomllib.loads(data("kinds.toml")).items()}
