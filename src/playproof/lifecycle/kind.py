"""What a kind of run supplies, and the one life cycle that every run goes through."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, JsonValue

from playproof.config.settings import Settings
from playproof.config.trust import Permission, permissions, refuse
from playproof.errors import UsageError
from playproof.lifecycle.replaying import NewScore
from playproof.pages.atif import Trajectory
from playproof.pages.page import REPORT, Page, write_page
from playproof.runs.containment import require_contained, with_children
from playproof.runs.folder import Run
from playproof.runs.records import Event
from playproof.runs.seal import is_sealed
from playproof.runs.writer import RunWriter, Watcher, reopen_run, start_run

Options = TypeVar("Options")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Brief:
    """What a run's game was meant to be, which a judge of that game is told."""

    prompt: str | None = None
    rubric: BaseModel | None = None
    game: str | None = None
    """Where the game is, if the run keeps no copy of it."""


@dataclass(frozen=True)
class RunKind(Generic[Options, Result]):
    """A kind of run, such as a check or a build. `playproof/kinds.py` lists them. It cannot do what it leaves None."""

    name: str
    """The `kind` in the header of its runs."""
    start: Callable[[Options, Settings, Watcher | None], Result]
    summary: Callable[[Result], Iterable[str]]
    """The lines that a command prints of a result."""
    page: Callable[[Run], Page]
    """The report of a run, finished or not."""
    resume: Callable[[Run, Settings, Settings, Watcher | None], Result] | None = None
    """Goes on with a run, given the flags of `playproof resume` and then the user's settings."""
    finish: Callable[[Run, Settings, Watcher | None, str | None], Result] | None = None
    """Gives a run its final score, at the model's present address, for a kind that needs a step of its own for it."""
    verify: Callable[[Run, Settings, Sequence[str]], list[str]] | None = None
    """Says how a replay differs from the record, given the hosts that the user allows. See `CannotReplayError`."""
    rescore: Callable[[Run, Settings], NewScore] | None = None
    judged: bool = False
    """Whether a model gave its score, so that `rescore` takes one too."""
    brief: Callable[[Run], Brief] | None = None
    """For a kind whose game can be judged."""
    began: Callable[..., Event] | None = None
    """The event that is logged, with the run's `id`, each time that work on a run begins."""
    inside: tuple["RunKind[Any, Any]", ...] = ()
    """The other kinds of run that lie inside its own, at any depth."""
    reused_settings: Callable[[Run], Mapping[str, JsonValue]] = lambda run: run.header.settings
    """Those of a run's settings that would be acted on again. A run from elsewhere needs trust for them."""
    keeps_workspace: Callable[[Run], bool] = lambda run: True
    """Whether a run still has the files that it needs to go on, which an export leaves out."""
    trajectory: Callable[[Run], Trajectory] | None = None
    """A run's steps, for `export atif`."""
    needed_files: Callable[[Run], list[str]] | None = None
    """A notice for each file that a bundle lacks, and that `verify` needs."""
    project_setting: str = "workdir"
    """The setting that names the user's project, from which a run began."""

    @contextmanager
    def open_run(
        self, subject: str, request: BaseModel, settings: Settings, watcher: Watcher | None, run: Run | None = None
    ) -> Iterator[RunWriter]:
        """Makes a run, or reopens `run`. However the block ends, that is logged and the report is written."""
        opening = reopen_run(run, watcher) if run else start_run(settings.runs, self.name, subject, request, watcher)
        writer = None
        try:
            with opening as writer:
                if self.began:
                    writer.log(self.began(id=writer.run.id))
                try:
                    yield writer
                except BaseException as stop:
                    if self.resume:
                        stop.add_note(f"`playproof resume {writer.run.id}` goes on from here.")
                    raise
        finally:
            if writer:
                self.write_report(writer.run)

    def write_report(self, run: Run) -> Path:
        """Writes the report of a run, and those of the runs inside it."""
        for each in reversed(list(with_children(run))):
            if kind := self._kind_of(each):
                write_page(each, kind.page(each))
        return run.path / REPORT

    def require_trusted(self, run: Run, given: Container[str | None] = (), keys: Container[str] | None = None) -> None:
        """Refuses a run from elsewhere that asks for a permission, other than for a value that is `given` now.

        `keys` are the only settings that the caller will act on. With none, the whole run is to go on.
        """
        require_contained(run)
        if keys is None and not self.keeps_workspace(run):
            raise UsageError(
                f"{run.id} is an exported copy, which keeps no workspace. Go on with it where it was made."
            )
        asked = self.permissions(run, only_foreign=True)
        refuse(run.path, [it for it in asked if str(it.value) not in given and (keys is None or it.key in keys)])

    def permissions(self, run: Run, *, only_foreign: bool = False) -> list[Permission]:
        """What a run, and the runs inside it, ask for."""
        asked: list[Permission] = []
        for each in with_children(run):
            if not (only_foreign and is_sealed(each.path)):
                kind = self._kind_of(each)
                asked += permissions(kind.reused_settings(each) if kind else each.header.settings, each.outermost)
        return list(dict.fromkeys(asked))

    def _kind_of(self, run: Run) -> "RunKind[Any, Any] | None":
        return next((kind for kind in (self, *self.inside) if kind.name == run.header.kind), None)
