"""Requirements: a few things that a player can see happen, drafted from a prompt or read from a file."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from pydantic import BaseModel, Field

from playproof.config.datafiles import read_text
from playproof.errors import UsageError
from playproof.judges.asking import Judge
from playproof.judges.rubric import SHIPPED, Family, Feature, Rubric, Shown, Words, choose_rubric
from playproof.judges.wording import PROMPTS
from playproof.runs.records import Event

FILE = "requirements.md"
MOST_REQUIREMENTS = 100
MOST_DRAFTED = 12
LONGEST_LINE = 1000
LARGEST_FILE = 1_000_000
LONGEST_ID = 40
SAMPLE_REASON = "what it asks for instead, in a sentence"

BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])(?:\s+\[[ xX]\])?(?:\s+|$)")
RULE = re.compile(r"[-=*_ ]+")
NAMED = re.compile(r"([a-z0-9][a-z0-9_-]{0,47}):\s+")
KIND = re.compile(rf"\(({'|'.join(Shown)})\)$")
FILLERS = frozenset(["a", "an", "the", "is", "are", "can", "of", "to", "and", "player"])


class Frozen(Event):
    """The requirements that hold for the rest of the run."""

    TYPE = "requirements.frozen"

    requirements: tuple[Feature, ...]

    def summary(self) -> str:
        return "\n".join(f"requirement  {each.id}: {each.text}" for each in self.requirements)


class _Drafted(BaseModel):
    id: str = ""
    text: Words = Field(max_length=LONGEST_LINE // 2)
    shown: Shown = Shown.PLAY


class _Draft(BaseModel):
    game: bool
    reason: str = ""
    requirements: list[_Drafted] = Field(default=[], max_length=MOST_DRAFTED)

    def objection(self) -> str | None:
        """A small model may copy the sample refusal, which says nothing of the prompt."""
        if self.game:
            return None if self.requirements else "List the requirements."
        if self.reason.strip(" .").lower() in ("", SAMPLE_REASON):
            return "List the requirements, or say in your own words what the request asks for."
        return None


def draft_requirements(judge: Judge, prompt: str) -> tuple[Feature, ...]:
    draft = judge.ask(
        "requirements",
        _Draft,
        system=PROMPTS.render("requirements", most=MOST_DRAFTED, reason=SAMPLE_REASON),
        text=prompt,
        objection=_Draft.objection,
    )
    if not draft.game:
        raise UsageError(
            f"The prompt asks for no game, says {judge.name}: {' '.join(draft.reason.split())[:300].rstrip('.')}. "
            'Describe a game, such as "a snake game", or give --requirements FILE.'
        )
    features: dict[str, Feature] = {}
    for each in draft.requirements:
        name = _new_id(re.findall(r"[a-z0-9]+", each.id.lower()) or _key_words(each.text), features)
        features[name] = Feature(id=name, text=" ".join(each.text.split()), shown=each.shown)
    return tuple(features.values())


def read_requirements(path: Path) -> tuple[Feature, ...]:
    if path.is_file() and path.stat().st_size > LARGEST_FILE:
        raise UsageError(f"{path} is larger than {LARGEST_FILE:,} bytes. A requirements file is a short list.")
    return parse_requirements(read_text(path), str(path))


def parse_requirements(text: str, source: str) -> tuple[Feature, ...]:
    """`source` names the file in errors."""
    if "\0" in text:
        raise UsageError(f"{source} is not UTF-8 text. Save it as UTF-8.")
    items = _items(text)
    if not items:
        raise UsageError(f"{source} holds no requirements. Write one a line: something that a player can see happen.")
    if len(items) > MOST_REQUIREMENTS:
        raise UsageError(f"{source} holds {len(items):,} requirements. The limit is {MOST_REQUIREMENTS}.")
    given = {named[1] for _, item in items if (named := NAMED.match(item))}
    features: dict[str, Feature] = {}
    for number, item in items:
        if len(item) > LONGEST_LINE:
            raise UsageError(f"{source}, line {number}, is longer than {LONGEST_LINE:,} characters. Split it up.")
        named, kind = NAMED.match(item), KIND.search(item)
        words = item[named.end() if named else 0 : kind.start() if kind else None].strip()
        if not words:
            raise UsageError(f"{source}, line {number}, says nothing. Write what a player can see happen.")
        if named and named[1] in features:
            raise UsageError(f"{source}, line {number}: the id '{named[1]}' is taken by an earlier line. Rename one.")
        name = named[1] if named else _new_id(_key_words(words), [*given, *features])
        features[name] = Feature(id=name, text=words, shown=Shown(kind[1]) if kind else Shown.PLAY)
    return tuple(features.values())


def format_requirements(requirements: Iterable[Feature]) -> str:
    """As `parse_requirements` reads them."""
    return "".join(
        f"- {each.id}: {each.text}{f' ({each.shown})' * bool(each.shown is not Shown.PLAY or KIND.search(each.text))}\n"
        for each in requirements
    )


def rubric_from(requirements: Sequence[Feature]) -> Rubric:
    """What was asked, and the finish that any game is owed. The same list always gives the same rubric."""
    frame = choose_rubric(str(SHIPPED / "drafted" / "frame.toml"))
    taken = {each.id for each in requirements}
    asked = Family(
        name="What was asked", weight=100 - sum(each.weight for each in frame.families), features=tuple(requirements)
    )
    owed = [
        family.model_copy(update={"features": features})
        for family in frame.families
        if (features := tuple(each for each in family.features if each.id not in taken))
    ]
    return frame.model_copy(update={"families": (asked, *owed)})


def _items(text: str) -> list[tuple[int, str]]:
    """Each with its line. In a file with a list, only the list counts, and an item may run on over lines."""
    lines = [(number, " ".join(line.split())) for number, line in enumerate(text.splitlines(), 1)]
    lines = [(number, "" if line.startswith("#") or RULE.fullmatch(line) else line) for number, line in lines]
    if not any(BULLET.match(line) for _, line in lines):
        return [(number, line) for number, line in lines if line]
    items: list[tuple[int, list[str]]] = []
    runs_on = False
    for (number, line), raw in zip(lines, text.splitlines(), strict=True):
        if bullet := BULLET.match(line):
            items.append((number, [line[bullet.end() :]]))
        elif line and runs_on and raw[0].isspace():
            items[-1][1].append(line)
        elif line and items and not line.endswith(":"):
            items.append((number, [line]))  # Added without its bullet, and not to be lost.
        runs_on = bool(line and items)
    return [(number, " ".join(parts).strip()) for number, parts in items if any(parts)]


def _key_words(text: str) -> list[str]:
    return [word for word in re.findall(r"[a-z0-9]+", text.lower()) if word not in FILLERS][:3]


def _new_id(words: Sequence[str], taken: Iterable[str]) -> str:
    stem, used = "-".join(words)[:LONGEST_ID] or "requirement", set(taken)
    return next(name for n in range(1, len(used) + 2) if (name := f"{stem}-{n}" if n > 1 else stem) not in used)
