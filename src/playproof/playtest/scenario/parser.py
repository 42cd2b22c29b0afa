"""Reads a scenario file, and explains a line that it cannot."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from playproof.browser.display import HEIGHT, WIDTH
from playproof.browser.keys import KEYS, Button
from playproof.browser.tab import FPS
from playproof.config.datafiles import read_text, suggest
from playproof.errors import UsageError
from playproof.playtest.scenario.steps import REGIONS, Form, Scenario, Step

SUFFIX = ".scenario"
MOST_STEPS = 1000
LONGEST_SECONDS = 600

HELD = {*KEYS, *(f"mouse-{button}" for button in Button)}
CHOICES: dict[str, Collection[str]] = {
    "BUTTON": list(Button),
    "TURN": ("left", "right", "up", "down"),
    "WAY": ("forward", "back", "left", "right", "up", "down"),
    "NOTCH": ("up", "down"),
    "EDIT": ("removed", "placed", "changed"),
    "REGION": REGIONS,
}
NUMBERS = {
    "COUNT": (r"\d{1,10}", 2**31 - 1),
    "NUMBER": (r"\d{1,6}(\.\d+)?", 3600),
    "ANGLE": (r"-?\d{1,6}(\.\d+)?", 360),
    "X": (r"\d{1,6}", WIDTH - 1),
    "Y": (r"\d{1,6}", HEIGHT - 1),
    "WIDTH": (r"[1-9]\d{0,5}", WIDTH),
    "HEIGHT": (r"[1-9]\d{0,5}", HEIGHT),
}
# Editors turn straight quotes into curled ones.
TOKEN = re.compile(r"""["“„]([^"“”]*)["”“]|'([^']*)'|(#.*)|(\S+)""")
TIME = re.compile(r"(\d{1,6}(?:\.\d+)?|\.\d+)(s|ms)", re.ASCII)


@dataclass(frozen=True)
class Token:
    text: str
    quoted: bool = False


@dataclass(frozen=True)
class Miss:
    """How far into a line a form got, and what it wanted there."""

    position: int
    words: Collection[str] = ()
    wanted: str = ""
    given: str | None = None


def scenario_files(given: Path) -> list[Path]:
    if not given.is_dir():
        return [given]
    if found := sorted(path for path in given.rglob("[!.]*") if path.suffix.lower() == SUFFIX):
        return found
    raise UsageError(f"{given} holds no {SUFFIX} file. Add one, or give a scenario's own path.")


def read_scenario(path: Path, checks: Collection[str]) -> Scenario:
    return parse_scenario(read_text(path), path.stem, str(path), checks)


def parse_scenario(text: str, name: str, source: str, checks: Collection[str]) -> Scenario:
    """`source` names the file in errors. `checks` are the ids that `expect check` may use."""
    steps = []
    for number, line in enumerate(text.splitlines(), 1):
        if tokens := list(_tokens(line)):
            found = _parse(tokens, CHOICES | {"CHECK": checks})
            if isinstance(found, str):
                raise UsageError(f"{source}, line {number}: {found}")
            steps.append(Step(number, line.strip(), *found))
    seed = next((int(step.values["COUNT"]) for step in steps if step.form is Form.SEED), None)
    if not 0 < len(steps) <= MOST_STEPS:
        raise UsageError(f"{source} has {len(steps)} steps. A scenario has from 1 to {MOST_STEPS}, one a line.")
    return Scenario(name, tuple(steps), seed)


def frames_in(time: str) -> int:
    found = TIME.fullmatch(time)
    assert found
    return max(1, round(float(found[1]) * FPS / (1000 if found[2] == "ms" else 1)))


def _tokens(line: str) -> Iterator[Token]:
    for found in TOKEN.finditer(line):
        if found[4]:
            yield Token(found[4].lower())
        elif found[3] is None:
            yield Token(found[1] or found[2] or "", quoted=True)


def _parse(tokens: list[Token], choices: dict[str, Collection[str]]) -> tuple[Form, dict[str, str]] | str:
    misses: list[Miss] = []
    for form in Form:
        values, position = {}, 0
        for part in form.value.split():
            slot = part.strip("[]")
            token = tokens[position] if position < len(tokens) else None
            miss = _misfit(slot, token, position, choices)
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
    return _explain(tokens, misses)


def _misfit(slot: str, token: Token | None, position: int, choices: dict[str, Collection[str]]) -> Miss | None:
    word = token.text if token and not token.quoted else ""
    if slot == "TEXT":
        return None if token and token.quoted and token.text.strip() else Miss(position, wanted="text in quotes")
    if slot == "KEYS":
        unknown = [key for key in word.split("+") if key not in HELD]
        return Miss(position, HELD, given=unknown[0] or None) if unknown else None
    if slot == "TIME":
        fits = TIME.fullmatch(word) and frames_in(word) <= LONGEST_SECONDS * FPS
        return None if fits else Miss(position, wanted=f"a time such as 0.5s or 200ms, up to {LONGEST_SECONDS}s")
    if slot in NUMBERS:
        pattern, most = NUMBERS[slot]
        fits = re.fullmatch(pattern, word, re.ASCII) and abs(float(word)) <= most
        return None if fits else Miss(position, wanted=f"a number up to {most}")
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
    hints = [suggest(given, words)] * bool(words) + [f"It could be {' or '.join(wanted)}."] * bool(wanted)
    return f"'{given}' does not fit here. {' '.join(hints)}"
