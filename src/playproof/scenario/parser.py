"""Reads a scenario file, and explains a line that it cannot."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import MappingProxyType

from playproof.browser.clock import FPS
from playproof.browser.keys import CHARACTERS, KEYS, Button
from playproof.browser.shape import DESKTOP, WindowShape, parse_window
from playproof.config.datafiles import read_text, suggest
from playproof.errors import UsageError
from playproof.player.pictures import size_of
from playproof.scenario.motion import COLOURS
from playproof.scenario.steps import PLAYER, REGIONS, Form, Scenario, Step, StepPrefix, StepRole
from playproof.scenario.values import GAMEPAD, TIME, frames_in

SUFFIX = ".scenario"
# A quarter of an hour of recorded play, with the mouse never still.
MOST_STEPS = 120_000
LARGEST_FILE = 20_000_000
LONGEST_SECONDS = 600
PATIENCE = "10s"
NO_CONTROLS: Mapping[str, str] = MappingProxyType({})

HELD = {*KEYS, *GAMEPAD, *(f"mouse-{button}" for button in Button)}
CHOICES: dict[str, Collection[str]] = {
    "BUTTON": [button.value for button in Button],
    "TURN": ("left", "right", "up", "down"),
    "WAY": ("forward", "back", "left", "right", "up", "down"),
    "NOTCH": ("up", "down"),
    "EDIT": ("removed", "placed", "changed"),
    "TREND": ("rose", "fell", "changed"),
    "BOUND": ("least", "most"),
    "LIKENESS": ("like", "unlike"),
    "RELATION": ("above", "below", "on", "touches"),
    "SIDE": ("left", "right"),
    "WHEN": ("now",),
    "COLOUR": COLOURS,
    "REGION": REGIONS,
}
NUMBERS = {
    "COUNT": (r"\d{1,10}", 2**31 - 1),
    "TIMES": (r"[1-9]\d{0,5}", 500),
    **dict.fromkeys(("NUMBER", "MOST"), (r"\d{1,6}(\.\d+)?", 3600)),
    **dict.fromkeys(("COLUMN", "ROW"), (r"[1-9]\d{0,5}", 200)),
    "RATE": (r"[1-9]\d{0,5}", 360),
    "AMOUNT": (r"\d{1,15}(\.\d+)?", 10**15),
    "VALUE": (r"-?\d{1,15}(\.\d+)?", 10**15),
    "ANGLE": (r"-?\d{1,6}(\.\d+)?", 360),
    "SHARE": (r"\d{1,3}(\.\d+)?%", 100),
    **dict.fromkeys(("DX", "DY"), (r"-?\d{1,6}", 2000)),
    "TOP": (r"\d{1,6}", 999_999),
}
# Editors turn straight quotes into curled ones.
TOKEN = re.compile(r"""["“„]([^"“”]*)["”“]|'([^']*)'|(#.*)|(\S+)""")
MARK = re.compile(r"(key|try)\s*:\s*", re.IGNORECASE)
STORAGE = re.compile(r"storage\s+(.*)", re.IGNORECASE)
PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png")


@dataclass(frozen=True)
class Token:
    """A word of a line, or a text in quotes."""

    text: str
    quoted: bool = False


@dataclass(frozen=True)
class Miss:
    """How far into a line a form got, and what it wanted there."""

    position: int
    words: Collection[str] = ()
    wanted: str = ""
    given: str | None = None


@dataclass(frozen=True)
class Context:
    """What the values of a line may be."""

    choices: Mapping[str, Collection[str]]
    controls: Mapping[str, str]
    window: WindowShape

    @cached_property
    def numbers(self) -> dict[str, tuple[str, int]]:
        width, height = self.window.width, self.window.height
        return NUMBERS | {
            **dict.fromkeys(("X", "X2"), (r"\d{1,6}", width - 1)),
            **dict.fromkeys(("Y", "Y2"), (r"\d{1,6}", height - 1)),
            "WIDTH": (r"[1-9]\d{0,5}", width),
            "HEIGHT": (r"[1-9]\d{0,5}", height),
        }


def scenario_files(given: Path) -> list[Path]:
    if not given.is_dir():
        return [given]
    if found := sorted(path for path in given.rglob("[!.]*") if path.suffix.lower() == SUFFIX):
        return found
    raise UsageError(f"{given} holds no {SUFFIX} file. Add one, or give a scenario's own path.")


def read_scenario(
    path: Path, checks: Collection[str], controls: Mapping[str, str] = NO_CONTROLS, window: WindowShape = DESKTOP
) -> Scenario:
    if path.is_file() and path.stat().st_size > LARGEST_FILE:
        raise UsageError(f"{path} is larger than {LARGEST_FILE:,} bytes, which is the limit for a scenario.")
    return parse_scenario(
        read_text(path), path.stem, str(path), checks, controls=controls, folder=path.parent, window=window
    )


def parse_scenario(
    text: str,
    name: str,
    source: str,
    checks: Collection[str],
    *,
    controls: Mapping[str, str] = NO_CONTROLS,
    captions: Collection[str] = (),
    folder: Path | None = None,
    window: WindowShape = DESKTOP,
) -> Scenario:
    """`source` names the file in errors. `checks` are the ids that `expect check` may use.

    A line may also name `controls` as keys, the `captions` of earlier screenshots, and pictures in `folder`.
    Its points lie in the `window` that the game opens in, until a step changes that.
    """
    lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("#")]
    if not 0 < len(lines) <= MOST_STEPS:
        raise UsageError(f"{source} has {len(lines):,} steps. A scenario has from 1 to {MOST_STEPS:,}, one a line.")
    context = Context(CHOICES | {"CHECK": checks, "KEYS": HELD | controls.keys()}, controls, window)
    steps, taken, pictures, known = [], set(captions), dict[str, bytes](), dict[str, Step]()
    for number, line in lines:
        try:
            step = known[line] = known.get(line) or _step(line, context)
            if step.form is Form.WINDOW:
                context = replace(context, window=parse_window(step.values["SHAPE"]))
                known.clear()
            elif step.form is Form.SCREENSHOT:
                taken.add(step.values.get("TEXT", ""))
            elif "LIKENESS" in step.values and (wanted := step.values["TEXT"]) not in taken:
                pictures[wanted] = _saved_picture(wanted, folder, context.window)
        except UsageError as error:
            raise UsageError(f"{source}, line {number}: {error}") from None
        steps.append(replace(step, line=number))
    seed = next((int(step.values["COUNT"]) for step in steps if step.form is Form.SEED), None)
    return Scenario(name, tuple(steps), seed, pictures)


def uncommented(line: str) -> str:
    comment = next((found.start() for found in TOKEN.finditer(line) if found[3]), None)
    return line[:comment].strip()


def _step(line: str, context: Context) -> Step:
    marked = MARK.match(line)
    mark, rest = (StepPrefix(f"{marked[1].lower()}:"), line[marked.end() :]) if marked else (None, line)
    stored = STORAGE.fullmatch(rest)
    form, values = (Form.STORAGE, _storage(stored[1])) if stored else _parse(list(_tokens(rest)), context)
    if mark is StepPrefix.KEY and form.role is not StepRole.INPUT:
        raise UsageError("`key:` marks the input that causes what is expected, such as a press or a click.")
    if "KEYS" in values:
        values["KEYS"] = "+".join(context.controls.get(key, key).lower() for key in values["KEYS"].split("+"))
    return Step(0, line, form, values, mark)


def _storage(text: str) -> dict[str, str]:
    try:
        entries, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        entries, end = None, 0
    if not isinstance(entries, dict) or uncommented(text[end:]):
        raise UsageError('`storage` takes one JSON object, as in storage {"best": "120"}.')
    return {"JSON": text[:end]}


def _saved_picture(name: str, folder: Path | None, window: WindowShape) -> bytes:
    if not folder or not name.lower().endswith(PICTURE_SUFFIXES) or "\0" in name:
        also = ", or name a JPEG or PNG beside the scenario" if folder else ""
        raise UsageError(f"no earlier screenshot has the caption '{name}'. Take one{also}.")
    file = folder / name
    if not file.is_file() or not file.resolve().is_relative_to(folder.resolve()):
        raise UsageError(f"there is no picture '{name}' in the scenario's folder.")
    if file.stat().st_size > LARGEST_FILE or size_of(picture := file.read_bytes()) != (window.width, window.height):
        raise UsageError(
            f"'{name}' is not a picture of {window.width} by {window.height} pixels. Take one from a report."
        )
    return picture


def _tokens(line: str) -> Iterator[Token]:
    for found in TOKEN.finditer(line):
        if found[4]:
            yield Token(found[4].lower())
        elif found[3] is None:
            yield Token(found[1] or found[2] or "", quoted=True)


def _patterns() -> Iterator[tuple[Form, tuple[str, ...]]]:
    """The ways to write a line. Any expectation may also be waited for."""
    yield from ((form, form.parts) for form in Form)
    yield from ((form, ("wait", "until", *form.parts[1:], "[PATIENCE]")) for form in Form if form.is_expectation)


def _parse(tokens: list[Token], context: Context) -> tuple[Form, dict[str, str]]:
    misses: list[Miss] = []
    for form, parts in _patterns():
        values, position = {"PATIENCE": PATIENCE} if "until" in parts else {}, 0
        for part in parts:
            slot = part.strip("[]")
            token = tokens[position] if position < len(tokens) else None
            miss = _misfit(slot, token, position, context)
            if miss is None and token:
                values[slot] = token.text
                position += 1
            elif miss:
                misses.append(miss)
                if part == slot:
                    break
        else:
            if position == len(tokens):
                return form, {slot: value for slot, value in values.items() if slot.isupper()}
            misses.append(Miss(position, wanted="the end of the line"))
    raise UsageError(_explain(tokens, misses))


def _misfit(slot: str, token: Token | None, position: int, context: Context) -> Miss | None:
    word, choices = token.text if token and not token.quoted else "", context.choices
    is_text = token and token.quoted and token.text.strip()
    if slot in ("TEXT", "TEXT2"):
        return None if is_text else Miss(position, wanted="text in quotes")
    if slot in ("THING", "OTHER"):
        return None if is_text or word == PLAYER else Miss(position, (PLAYER,), wanted="a thing's name in quotes")
    if slot == "SHAPE":
        return None if word else Miss(position, wanted="a size such as 800x600, or phone")
    if slot == "LETTERS":
        typed = token and token.quoted and 0 < len(token.text) <= 500 and set(token.text) <= CHARACTERS.keys()
        return None if typed else Miss(position, wanted="up to 500 characters of a US keyboard, in quotes")
    if slot == "JSON":
        return Miss(position, wanted="a JSON object")
    if slot == "COLOUR" and token and token.quoted:
        return None if re.fullmatch(r"#[0-9a-fA-F]{6}", token.text) else Miss(position, wanted='such as "#ff8800"')
    if slot == "KEYS":
        unknown = [key for key in word.split("+") if key not in choices[slot]]
        return Miss(position, choices[slot], given=unknown[0] or None) if unknown else None
    if slot in ("TIME", "PATIENCE"):
        fits = TIME.fullmatch(word) and frames_in(word, FPS) <= LONGEST_SECONDS * FPS
        return None if fits else Miss(position, wanted=f"a time such as 0.5s, 200ms or 12f, up to {LONGEST_SECONDS}s")
    if slot in context.numbers:
        pattern, most = context.numbers[slot]
        fits = re.fullmatch(pattern, word, re.ASCII) and abs(float(word.rstrip("%"))) <= most
        return None if fits else Miss(position, wanted=f"a number up to {most}{'%' if slot == 'SHARE' else ''}")
    words = choices.get(slot, (slot,))
    return None if word in words else Miss(position, words)


def _explain(tokens: list[Token], misses: list[Miss]) -> str:
    position = max(miss.position for miss in misses)
    furthest = [miss for miss in misses if miss.position == position]
    words = {str(word) for miss in furthest for word in miss.words}
    wanted = list(dict.fromkeys(miss.wanted for miss in furthest if miss.wanted))
    if position == len(tokens):
        return f"the line ends too soon. It needs {' or '.join([*wanted, *sorted(words)[:12]])}."
    given = next((miss.given for miss in furthest if miss.given), tokens[position].text)
    hints = [suggest(given, words)] if words else []
    if wanted:
        hints.append(f"It could be {' or '.join(wanted)}.")
    return f"'{given}' does not fit here. {' '.join(hints)}"
