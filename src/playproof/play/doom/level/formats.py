"""Reads a map's lumps in the Doom (with Boom's additions), Hexen or UDMF format. A broken map is a ValueError."""

import re
from collections import defaultdict
from collections.abc import Mapping
from ctypes import sizeof
from typing import Any

import numpy as np
import omg

from playproof.play.doom.engine.definitions import translations
from playproof.play.doom.level.arrays import Array
from playproof.play.doom.level.effects import NAMES
from playproof.play.doom.level.layout import Activation, MapGeometry, Spawn, Special
from playproof.play.doom.level.legend import SpecialAlias

# The engine reports no more than these.
MOST_LINES = 65_536
MOST_SECTORS = 16_384
# The flags of a line that stop a player.
DOOM_BLOCKING, HEXEN_BLOCKING = 0x0001, 0xC001
DOOM_HURTS = [4, 5, 7, 11, 16]
HEXEN_HURTS = [68, 69, 71, 75, 80, 82, 83, 84, 85, 115, 116]
HEXEN_HOW = {0: Activation.CROSS, 1: Activation.USE, 3: Activation.SHOOT, 6: Activation.USE}
UDMF_HOW = {
    "playeruse": Activation.USE,
    "playercross": Activation.CROSS,
    "anycross": Activation.CROSS,
    "impact": Activation.SHOOT,
}
UDMF_TOKEN = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|("(?:[^"\\]|\\.)*"?|[{}=;]|[^\s{}=;"/]+)', re.DOTALL)


def read_layout(lumps: Mapping[str, bytes], aliases: Mapping[int, SpecialAlias]) -> MapGeometry:
    if "TEXTMAP" in lumps:
        return _read_udmf(lumps["TEXTMAP"].decode("latin-1"))
    hexen = "BEHAVIOR" in lumps
    vertices = np.frombuffer(_records(lumps, "VERTEXES", omg.Vertex), omg.Vertex)
    lines = _records(lumps, "LINEDEFS", omg.ZLinedef if hexen else omg.Linedef)
    sides = np.frombuffer(_records(lumps, "SIDEDEFS", omg.Sidedef), omg.Sidedef)
    sectors = np.frombuffer(_records(lumps, "SECTORS", omg.Sector), omg.Sector)
    things = _records(lumps, "THINGS", omg.ZThing if hexen else omg.Thing)
    blocking = HEXEN_BLOCKING if hexen else DOOM_BLOCKING
    rows, specials = [], []
    for number, line in enumerate(lines):
        back = -1 if line.back == omg.Linedef.NONE else line.back
        rows.append((line.vx_a, line.vx_b, line.front, back, line.flags & blocking))
        if line.action and hexen:
            specials.append(_hexen_special(number, line))
        elif line.action:
            specials.append(_doom_special(number, line.action, line.tag, aliases))
    return _assemble(
        np.column_stack([vertices["x"], vertices["y"]]),
        np.array(rows),
        np.array([line.secret for line in lines], bool),
        sides["sector"],
        np.column_stack([sectors["z_floor"], sectors["z_ceil"], sectors["tag"], _hurts(sectors["type"], hexen)]),
        sectors["tx_floor"].view("S8").ravel(),
        specials,
        [_spawn(thing, hexen) for thing in things],
    )


def _records(lumps: Mapping[str, bytes], name: str, record: Any) -> Any:
    """A lump as an array of one of omgifol's structures. Bytes left over at its end are ignored, as in the engine."""
    count = len(lumps.get(name, b"")) // sizeof(record)
    if not count:
        raise ValueError(f"it has no {name}")
    return (record * count).from_buffer_copy(lumps[name])


def _assemble(
    vertices: Array,
    lines: Array,
    secret: Array,
    sides: Array,
    sectors: Array,
    flats: Array,
    specials: list[Special | None],
    spawns: list[Spawn],
) -> MapGeometry:
    if len(lines) > MOST_LINES or len(sectors) > MOST_SECTORS:
        raise ValueError(f"it is over the limit of {MOST_LINES:,} lines and {MOST_SECTORS:,} sectors")
    first, second, front, back, blocking = lines.astype(int).T
    references = [(first, vertices, "vertex"), (second, vertices, "vertex"), (front, sides, "side")]
    references += [(back[back != -1], sides, "side")]
    for numbers, table, noun in references:
        if len(wrong := numbers[(numbers < 0) | (numbers >= len(table))]):
            raise ValueError(f"a line names {noun} {wrong[0]}, and there are only {len(table)}")
    owner = sides.astype(int)
    used = owner[np.concatenate([front, back[back >= 0]])]
    if len(wrong := used[(used < 0) | (used >= len(sectors))]):
        raise ValueError(f"a side names sector {wrong[0]}, and there are only {len(sectors)}")
    points = vertices.astype(float)
    return MapGeometry(
        start=points[first],
        end=points[second],
        front=owner[front],
        back=np.where(back < 0, -1, owner[back]),
        blocking=(blocking > 0) | (back < 0),
        secret=secret,
        floor=sectors[:, 0].astype(float),
        ceiling=sectors[:, 1].astype(float),
        tag=sectors[:, 2].astype(int),
        hurts=sectors[:, 3] > 0,
        flat=flats,
        specials=[it for it in specials if it and (points[first[it.line]] != points[second[it.line]]).any()],
        spawns=spawns,
    )


def _hurts(special: Array, hexen: bool) -> Array:
    kinds, mask, strength = (HEXEN_HURTS, 0xFF, 0x300) if hexen else (DOOM_HURTS, 0x1F, 0x60)
    hurts: Array = np.isin(special & mask, kinds) | (special & strength > 0)
    return hurts


def _spawn(thing: omg.Thing | omg.ZThing, hexen: bool) -> Spawn:
    single_player = thing.solo if hexen else not thing.multiplayer
    skills = (thing.easy, thing.easy, thing.medium, thing.hard, thing.hard)
    present = tuple(bool(single_player and skill) for skill in skills)
    return Spawn(thing.type, thing.x, thing.y, thing.tid if hexen else 0, present)


def _hexen_special(number: int, line: omg.ZLinedef) -> Special | None:
    how = HEXEN_HOW.get(line.trigger)
    args = (line.arg0, line.arg1, line.arg2, line.arg3, line.arg4)
    return Special(number, NAMES.get(line.action, ""), args, how, bool(line.repeat)) if how else None


def _doom_special(line: int, number: int, tag: int, aliases: Mapping[int, SpecialAlias]) -> Special | None:
    if alias := aliases.get(number):
        stock = _doom_special(line, alias.like, tag, {})
        return stock._replace(wait=alias.wait_tics) if stock else None
    if 0x3000 <= number < 0x8000:
        return _boom_special(line, number, tag)
    meaning = translations().get(number)
    ways = {"USE": Activation.USE, "WALK": Activation.CROSS, "SHOOT": Activation.SHOOT}
    how = next((how for flag, how in ways.items() if meaning and flag in meaning.flags), None)
    if not meaning or not how:
        return None
    args = tuple(tag if arg is None else arg for arg in meaning.args)
    return Special(line, meaning.special, (*args, 0, 0, 0, 0)[:5], how, "REP" in meaning.flags)


def _boom_special(line: int, number: int, tag: int) -> Special:
    """Boom's generalised types, whose bits spell out what they do."""
    how = (Activation.CROSS, Activation.USE, Activation.SHOOT, Activation.USE)[number >> 1 & 3]
    tag = 0 if number & 6 == 6 else tag
    speed = 8 << (number >> 3 & 3)
    if number >= 0x4000:
        target = number >> 7 & 7
        name = "Generic_Floor" if number >= 0x6000 else "Generic_Ceiling"
        args = (tag, speed, 24 if target == 6 else 32, target + 1 if target < 6 else 0, number >> 3 & 8)
    elif number >= 0x3C00:
        name, args = "Generic_Door", (tag, speed * 2, number >> 5 & 3, (8, 34, 69, 240)[number >> 8 & 3], 0)
    elif number >= 0x3800:
        lock = (100, 1, 2, 3, 4, 5, 6, 101)[number >> 6 & 7] | number >> 2 & 128
        name, args = "Generic_Door", (tag, speed * 2, number >> 5 & 1, 34, lock)
    elif number >= 0x3400:
        name, args = "Generic_Lift", (tag, speed * 2, (8, 24, 40, 80)[number >> 6 & 3], (number >> 8 & 3) + 1, 0)
    else:
        name, args = "Generic_Stairs", (tag, speed // 4, (4, 8, 16, 24)[number >> 6 & 3], number >> 8 & 3, 0)
    return Special(line, name, args, how, bool(number & 1))


class _TextMapBlock(dict[str, str]):
    """The fields of one block of a UDMF map. omgifol's parser refuses some that the engine takes, such as TRUE."""

    def number(self, key: str, default: float = 0) -> float:
        text = self.get(key, str(default))
        try:
            value = int(text, 16) if text.startswith("0x") else float(text)
        except ValueError:
            value = np.nan
        if not abs(value) < 2**31:
            raise ValueError(f"its TEXTMAP gives {key} as {text[:20]!r}, which is not a number")
        return value

    def whole(self, key: str, default: int = 0) -> int:
        return int(self.number(key, default))

    def flag(self, *keys: str) -> bool:
        return any(self.get(key) == "true" for key in keys)


def _udmf_blocks(text: str) -> tuple[_TextMapBlock, dict[str, list[_TextMapBlock]]]:
    tokens = [token for token in UDMF_TOKEN.findall(text.lower()) if token]
    blocks: dict[str, list[_TextMapBlock]] = defaultdict(list)
    block = top = _TextMapBlock()
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token == "{":
            blocks[before].append(block := _TextMapBlock())
        elif token == "}":
            block = top
        elif token == "=":
            block[before] = after.strip('"')
    return top, blocks


def _read_udmf(text: str) -> MapGeometry:
    top, blocks = _udmf_blocks(text)
    for name in ("vertex", "linedef", "sidedef", "sector", "thing"):
        if not blocks[name]:
            raise ValueError(f"its TEXTMAP has no {name}")
    hexen = top.get("namespace") not in ("doom", "zdoomtranslated")
    lines, sectors = blocks["linedef"], blocks["sector"]
    hurts = _hurts(np.array([it.whole("special") for it in sectors]), hexen)
    hurts |= np.array([it.whole("damageamount") > 0 for it in sectors])
    numbers = [[it.whole(key, -1) for key in ("v1", "v2", "sidefront", "sideback")] for it in lines]
    heights = [[it.number(key) for key in ("heightfloor", "heightceiling", "id")] for it in sectors]
    return _assemble(
        np.array([(it.number("x"), it.number("y")) for it in blocks["vertex"]]),
        np.column_stack([numbers, [it.flag("blocking", "blockeverything", "blockplayers") for it in lines]]),
        np.array([it.flag("secret") for it in lines]),
        np.array([it.whole("sector", -1) for it in blocks["sidedef"]]),
        np.column_stack([heights, hurts]),
        np.array([it.get("texturefloor", "-")[:64].encode() for it in sectors]),
        [_udmf_special(line, it, hexen) for line, it in enumerate(lines) if it.whole("special")],
        [_udmf_spawn(it) for it in blocks["thing"]],
    )


def _udmf_special(line: int, block: _TextMapBlock, hexen: bool) -> Special | None:
    args = tuple(block.whole(f"arg{index}") for index in range(5))
    if not hexen:
        return _doom_special(line, block.whole("special"), args[0], {})
    how = next((how for key, how in UDMF_HOW.items() if block.flag(key)), None)
    name = NAMES.get(block.whole("special"), "")
    return Special(line, name, args, how, block.flag("repeatspecial"), block.whole("locknumber")) if how else None


def _udmf_spawn(block: _TextMapBlock) -> Spawn:
    skills = tuple(block.flag("single") and block.flag(f"skill{skill}") for skill in range(1, 6))
    return Spawn(block.whole("type"), block.number("x"), block.number("y"), block.whole("id"), skills)
