"""What is to be built, and how it is scored. A task is a folder with a `prompt.md`, or a family at a tier."""

from pathlib import Path
from textwrap import shorten
from typing import Self

from pydantic import Field

from playproof.build.wording import PROMPTS
from playproof.config.datafiles import Strict, read_text, read_toml, suggest
from playproof.errors import UsageError
from playproof.families.family import TIERS, read_family, shipped_families
from playproof.families.task import SEASON, FamilyTask, advice_on, find_family_task, season_tasks
from playproof.judge.rubric import shipped_rubrics
from playproof.proofs.features import Feature
from playproof.proofs.requirements import FILE, format_requirements, read_requirements
from playproof.runs.records import Record
from playproof.suites import DEFAULT_SUITE
from playproof.suites.table import SuiteName

SHIPPED = Path(__file__).with_name("tasks")
# What the gate holds a family's game to. The gameplay suite would ask for things that the rules may forbid.
FAMILY_SUITE = "basic"
PROMPT = "prompt.md"


class TaskFile(Strict):
    suite: SuiteName = DEFAULT_SUITE
    minutes: float = Field(default=60, gt=0)
    rubric: str | None = None
    """The name of a shipped rubric. Without one, a rubric is made from the requirements."""


class Task(Record):
    name: str | None
    """None for a free prompt."""
    prompt: str
    """As the model gets it. That of a family is empty until a seed has drawn it."""
    suite: SuiteName
    minutes: float
    rubric: str | None = None
    requirements: tuple[Feature, ...] = ()
    family: FamilyTask | None = None
    """With one, its trials give the score, and `suite` is only for the gate."""

    def at_seed(self, seed: int) -> Self:
        """With the prompt that this seed draws. Only a family's depends on it."""
        if not self.family:
            return self
        drawn = self.family.draw(seed)
        prompt = PROMPTS.render("task", prompt=drawn.prompt.strip(), requirements="")
        return self.model_copy(update={"prompt": prompt, "family": drawn.task})


class ListedTask(Record):
    """What `tasks --json` prints of a task."""

    id: str
    season: int | None
    tier: int | None
    title: str = Field(exclude=True)


def listed_tasks() -> list[ListedTask]:
    firsts = {name: " ".join(read_text(folder / PROMPT).split()) for name, folder in _shipped().items()}
    titles = {name: read_family(folder).title for name, folder in shipped_families().items()}
    return [
        *(ListedTask(id=name, season=None, tier=None, title=shorten(text, 70)) for name, text in firsts.items()),
        *(
            ListedTask(id=f"{name}-{tier}", season=SEASON, tier=tier, title=title)
            for name, title in titles.items()
            for tier in TIERS
        ),
    ]


def choose_task(prompt: str | None, task: str | None, requirements: Path | None = None) -> Task:
    """From a free prompt, the id of a shipped task, the path of a task's folder, or that of a family with a tier."""
    if prompt is not None and task is not None:
        raise UsageError("Give a prompt or --task, not both.")
    if task is not None:
        return _named(task, requirements)
    if prompt is None or not prompt.strip():
        raise UsageError('Say what to build: give a prompt, such as "a snake game", or --task minecraft.')
    # Bytes that a terminal sent in another encoding cannot be stored or sent.
    if prompt.encode(errors="replace").decode() != prompt:
        raise UsageError("The prompt is not UTF-8 text. Set your terminal to UTF-8.")
    return _task(None, prompt, TaskFile(), requirements)


def _shipped() -> dict[str, Path]:
    return {folder.name: folder for folder in sorted(SHIPPED.iterdir())}


def _named(task: str, requirements: Path | None) -> Task:
    # A shipped name always means the shipped task, whatever folders lie around. `./minecraft` means the folder.
    folder = _shipped().get(task) or Path(task).expanduser()
    may_be_family = task in season_tasks() or not (folder / PROMPT).exists()
    if may_be_family and (family := find_family_task(task)):
        if requirements:
            raise UsageError(f"{family.id} is scored by its own rules. Leave out --requirements.")
        return Task(name=family.id, prompt="", family=family, **dict(TaskFile(suite=FAMILY_SUITE)))
    if not task or not folder.is_dir():
        advice = advice_on(task, _shipped())
        raise UsageError(f"There is no task '{task}'. {advice} Your own task is a folder with a {PROMPT}.")
    return _read(folder, requirements)


def _read(folder: Path, requirements: Path | None) -> Task:
    prompt, settings = folder / PROMPT, folder / "task.toml"
    if not prompt.exists():
        raise UsageError(f"The task {folder} has no prompt.md. Write what to build in it.")
    if not (text := read_text(prompt)).strip():
        raise UsageError(f"{prompt} is empty. Write what to build in it.")
    own = folder / FILE if (folder / FILE).exists() else None
    read = read_toml(settings, TaskFile) if settings.exists() else TaskFile()
    if read.rubric and read.rubric not in shipped_rubrics():
        raise UsageError(f"{settings}: there is no rubric '{read.rubric}'. {suggest(read.rubric, shipped_rubrics())}")
    return _task(folder.resolve().name, text, read, requirements or own)


def _task(name: str | None, prompt: str, settings: TaskFile, requirements: Path | None) -> Task:
    asked = read_requirements(requirements) if requirements else ()
    text = PROMPTS.render("task", prompt=prompt.strip(), requirements=format_requirements(asked))
    return Task(name=name, prompt=text, requirements=asked, **dict(settings))
