"""A family at a tier, which is a task with an id such as `crates-3`. Nothing is drawn until a seed is given."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import Field, JsonValue

from playproof.config.datafiles import suggest
from playproof.errors import UsageError
from playproof.families.family import SETTINGS, TIERS, Family, read_family, shipped_families
from playproof.runs.records import Record

if TYPE_CHECKING:
    from playproof.families.instance import Instance

# Raise this whenever a change to this package, outside `shipped`, can change a prompt, a trial or a score.
FAMILIES_VERSION = 2
# The season of the shipped families, and that of all the families in users' folders.
SEASON, PRIVATE_SEASON = 1, "private"
WITH_TIER = re.compile(r"(.+)-([0-9]{1,9})")


class InstanceLostError(UsageError):
    """The instance that a run was given cannot be drawn again."""


class FamilyTask(Record):
    """What a run keeps in order to draw its instance again."""

    name: str
    """The family's."""
    tier: int = Field(ge=TIERS[0], le=TIERS[-1])
    digest: str
    private: bool = False
    source: Family | None = None
    """A private family's files, unless an export has left them out."""
    prompt_digest: str | None = None
    """That of the prompt which the run's seed drew."""

    @classmethod
    def of(cls, family: Family, tier: int, *, private: bool) -> Self:
        source = family if private else None
        return cls(name=family.name, tier=tier, digest=family.digest, private=private, source=source)

    @property
    def id(self) -> str:
        return f"{self.name}-{self.tier}"

    @property
    def facts(self) -> dict[str, JsonValue]:
        """For an era. They are the same for every seed."""
        case: dict[str, JsonValue] = {"family": self.name, "family_digest": self.digest, "tier": self.tier}
        return {"season": PRIVATE_SEASON if self.private else SEASON, **case, "families_version": FAMILIES_VERSION}

    def draw(self, seed: int) -> "DrawnTask":
        """A shipped family is taken as it is today, so long as it still draws the prompt that the game was made to."""
        # V8 is slow to import.
        from playproof.families.instance import draw_instance
        from playproof.families.prompt import write_prompt

        family = self._family()
        instance = draw_instance(family, self.tier, seed)
        prompt = write_prompt(instance)
        digest = hashlib.sha256(prompt.text.encode()).hexdigest()[:16]
        if self.prompt_digest not in (None, digest):
            raise InstanceLostError(
                f"This release draws another prompt for {self.id} on seed {seed} than the run was given. "
                "Use the release that made the run."
            )
        task = self.model_copy(update={"digest": family.digest, "prompt_digest": digest})
        return DrawnTask(task, instance, prompt.text, prompt.rules)

    def _family(self) -> Family:
        if not self.private:
            if self.name not in shipped_families():
                raise InstanceLostError(f"This release has no family '{self.name}'. Use the release that made the run.")
            return read_family(shipped_families()[self.name])
        if not self.source:
            raise InstanceLostError(
                f"The private family '{self.name}' was left out of this copy of the run. "
                "Its owner can export a bundle with --with-families."
            )
        return self.source


@dataclass(frozen=True)
class DrawnTask:
    """A task at one seed."""

    task: FamilyTask
    instance: "Instance"
    prompt: str
    rules: dict[str, str]
    """The words of each rule by its id, in the order of the prompt."""


def season_tasks() -> list[str]:
    return [task for name in shipped_families() for task in tasks_of(name)]


def tasks_of(family: str) -> list[str]:
    """The ids of a family, which is a shipped one's name or a folder, at every tier."""
    return [f"{family}-{tier}" for tier in TIERS]


def family_folder(name: str, beside: Path = Path()) -> Path | None:
    """A shipped name always means the shipped family, whatever folders lie around. `./crates` means the folder."""
    folder = shipped_families().get(name) or beside / Path(name).expanduser()
    return folder if name and (folder / SETTINGS).is_file() else None


def split_tier(task: str) -> tuple[str, int | None]:
    """`./my-family-3` is `./my-family` and 3."""
    found = WITH_TIER.fullmatch(task)
    return (found[1], int(found[2])) if found else (task, None)


def find_family_task(task: str) -> FamilyTask | None:
    """None if it names no family."""
    name, tier = split_tier(task)
    if tier is not None and (folder := family_folder(name)):
        if tier not in TIERS:
            raise UsageError(f"'{name}' has no tier {tier}. Choose from: {', '.join(tasks_of(name))}.")
        return FamilyTask.of(read_family(folder), tier, private=name not in shipped_families())
    if family_folder(task):
        raise UsageError(f"'{task}' is a family. Add a tier: {', '.join(tasks_of(task.rstrip('/')))}.")
    return None


def choose_family_task(task: str) -> FamilyTask:
    if found := find_family_task(task):
        return found
    raise UsageError(
        f"'{task}' is not a task with trials. {advice_on(task)} `playproof tasks` lists those of season {SEASON}."
    )


def advice_on(task: str, others: Iterable[str] = ()) -> str:
    """What may have been meant by a task that was not found. `others` are the shipped tasks that are of no family."""
    name, tier = split_tier(task)
    if "/" not in task:
        return suggest(task, [*others, *season_tasks()])
    if tier is None:
        return "A family of your own is its folder and a tier, as in ./my-family-3."
    return f"It would be tier {tier} of the family {name}, and there is no {name}/{SETTINGS}."
