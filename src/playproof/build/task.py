"""What is to be built, and by which suite it is scored. A task is a folder with `prompt.md`, and maybe more."""

from pathlib import Path

from pydantic import Field

from playproof.build.wording import PROMPTS
from playproof.config.datafiles import Strict, read_text, read_toml, suggest
from playproof.errors import UsageError
from playproof.judge.rubric import shipped_rubrics
from playproof.proofs.features import Feature
from playproof.proofs.requirements import FILE, format_requirements, read_requirements
from playproof.runs.records import Record
from playproof.suites import DEFAULT_SUITE
from playproof.suites.table import SuiteName

SHIPPED = Path(__file__).with_name("tasks")


class TaskFile(Strict):
    suite: SuiteName = DEFAULT_SUITE
    minutes: float = Field(default=60, gt=0)
    rubric: str | None = None
    """The name of a shipped rubric. Without one, a rubric is made from the requirements."""


class Task(Record):
    name: str | None
    """None for a free prompt."""
    prompt: str
    """As the model gets it."""
    suite: SuiteName
    minutes: float
    rubric: str | None = None
    requirements: tuple[Feature, ...] = ()


def choose_task(prompt: str | None, task: str | None, requirements: Path | None = None) -> Task:
    """From a free prompt, the name of a shipped task, or the path of a task's folder."""
    if prompt is not None and task is not None:
        raise UsageError("Give a prompt or --task, not both.")
    if task is not None:
        return _read(_find(task), requirements)
    if prompt is None or not prompt.strip():
        raise UsageError('Say what to build: give a prompt, such as "a snake game", or --task minecraft.')
    # Bytes that a terminal sent in another encoding cannot be stored or sent.
    if prompt.encode(errors="replace").decode() != prompt:
        raise UsageError("The prompt is not UTF-8 text. Set your terminal to UTF-8.")
    return _task(None, prompt, TaskFile(), requirements)


def _find(task: str) -> Path:
    shipped = {folder.name: folder for folder in SHIPPED.iterdir()}
    # A shipped name always means the shipped task, whatever folders lie around. `./minecraft` means the folder.
    folder = shipped.get(task) or Path(task).expanduser()
    if not task or not folder.is_dir():
        raise UsageError(f"There is no task '{task}'. {suggest(task, shipped)} Your own is a folder with a prompt.md.")
    return folder


def _read(folder: Path, requirements: Path | None) -> Task:
    prompt, settings = folder / "prompt.md", folder / "task.toml"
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
