"""Requirements: a few things that a player can see happen, drafted from a prompt or read from a file."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, count
from pathlib import Path

from pydantic import BaseModel, Field

from playproof.config.datafiles import read_text
from playproof.errors import HarnessError, UsageError
from playproof.proofs.asking import Judge, UnusableError
from playproof.proofs.features import Feature, NonEmptyText, Shown
from playproof.proofs.markdown_items import items_of
from playproof.proofs.wording import PROMPTS
from playproof.runs.proof_counts import LIST_FILE
from playproof.runs.records import Event

FILE = LIST_FILE
MOST_REQUIREMENTS = 100
MOST_DRAFTED = 12
LONGEST_LINE = 1000
LARGEST_FILE = 1_000_000
LONGEST_ID = 40
SAMPLE_REASON = "what it asks for instead, in a sentence"

NAMED = re.compile(r"[*`]*([a-z0-9][a-z0-9_-]{0,47})[*`]*:[*`]*\s+")
KIND = re.compile(
    rf"[*_`]*[(\[]\s*(?P<kind>{'|'.join(Shown)}|look|sounds)\s*[)\]][*_`]*\s*(?P<stop>[.!;,]?)$", re.IGNORECASE
)
SPELLINGS = {"look": Shown.LOOKS, "sounds": Shown.SOUND}
FILLERS = frozenset(["a", "an", "the", "is", "are", "can", "of", "to", "and", "player"])


class RequirementsFrozen(Event):
    """The requirements that hold for the rest of the run."""

    TYPE = "requirements.frozen"

    requirements: tuple[Feature, ...]

    def summary(self) -> str:
        return "\n".join(f"requirement  {line[2:]}" for line in format_requirements(self.requirements).splitlines())


class _Drafted(BaseModel):
    id: str = ""
    text: NonEmptyText = Field(max_length=LONGEST_LINE // 2)
    shown: Shown = Shown.PLAY


class _RequirementsDraft(BaseModel):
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
    system = PROMPTS.render("requirements", most=MOST_DRAFTED, reason=SAMPLE_REASON)
    try:
        draft = judge.ask(
            "requirements", _RequirementsDraft, system=system, text=prompt, objection=_RequirementsDraft.objection
        )
    except UnusableError as error:
        raise HarnessError(
            f"The requirements could not be drafted. {error} Or write the list yourself, and give --requirements FILE. "
            "A build with --without proofs needs none, and shows only that its game runs."
        ) from None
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
    items = [(item.line, item.text) for item in items_of("\n".join(text.splitlines()) + "\n", source)]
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
        if kind and kind["stop"] in (".", "!") and not words.endswith((".", "!", "?")):
            words += kind["stop"]
        if named and named[1] in features:
            raise UsageError(f"{source}, line {number}: the id '{named[1]}' is taken by an earlier line. Rename one.")
        name = named[1] if named else _new_id(_key_words(words), [*given, *features])
        features[name] = Feature(id=name, text=words, shown=_kind(kind["kind"]) if kind else Shown.PLAY)
    return tuple(features.values())


def format_requirements(requirements: Iterable[Feature]) -> str:
    """As `parse_requirements` reads them."""
    return "".join(_line_of(each) for each in requirements)


def _line_of(requirement: Feature) -> str:
    line = f"- {requirement.id}: {requirement.text}"
    if requirement.shown is not Shown.PLAY or KIND.search(requirement.text):
        line += f" ({requirement.shown})"
    return f"{line}\n"


def _kind(word: str) -> Shown:
    return SPELLINGS.get(word.lower()) or Shown(word.lower())


def _key_words(text: str) -> list[str]:
    return [word for word in re.findall(r"[a-z0-9]+", text.lower()) if word not in FILLERS][:3]


def _new_id(words: Sequence[str], taken: Iterable[str]) -> str:
    stem, used = "-".join(words)[:LONGEST_ID] or "requirement", set(taken)
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(name for name in names if name not in used)
