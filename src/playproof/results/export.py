"""Writes results in forms that other programs and other people can take."""

import errno
import shlex
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from filelock import FileLock
from pydantic import JsonValue, TypeAdapter
from pydantic_core import to_json, to_jsonable_python

from playproof.errors import HarnessError, UsageError
from playproof.kinds import kind_of
from playproof.pages.page import write_page
from playproof.results import atif, sheets
from playproof.results.leaderboard.grids import markdown
from playproof.results.leaderboard.tables import Board
from playproof.results.local_paths import LocalPaths
from playproof.results.public_copy import PublicCopy, hidden
from playproof.results.reading import Results
from playproof.results.withheld import family_task
from playproof.runs.containment import with_children
from playproof.runs.folder import LOCK, Run
from playproof.runs.listing import Stored
from playproof.runs.writer import write_whole


@dataclass
class Export:
    """A request to export some results, and what came up while it was carried out."""

    results: Results
    runs: Path
    """The folder that they were read from."""
    out: Path
    with_missions: bool = False
    with_families: bool = False
    problems: list[str] = field(default_factory=list)
    """What the user is to be told, beyond the problems of the results."""
    left_out: set[str] = field(default_factory=set)
    """The names of the runs that could not be exported."""

    @contextmanager
    def skipping_if_damaged(self, stored: Stored) -> Iterator[None]:
        """A damaged run can fail in any way, and none must stop the others. A full disk stops them all."""
        try:
            yield
        except Exception as error:
            if isinstance(error, HarnessError) or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
                raise
            cause = str(error) if isinstance(error, UsageError) else f"It is damaged: {error!r}"
            self.problems.append(f"{stored.name} is left out. {cause.splitlines()[0]}")
            self.left_out.add(stored.name)

    def without_paths(self, value: object) -> JsonValue:
        """For tables, which are made from headers and scores alone."""
        return hidden(to_jsonable_python(value), self._paths.hide)

    def public_copy(self, run: Run) -> PublicCopy:
        return PublicCopy(run, with_missions=self.with_missions, with_families=self.with_families)

    @contextmanager
    def public_results(self) -> Iterator[tuple[Results, Path]]:
        """The results as their public copies have them, each with its report; and the folder of those copies."""
        with self.scratch() as scratch, ExitStack() as locks:
            copies = []
            for stored in self.results.runs:
                with self.skipping_if_damaged(stored):
                    copy = self.public_copy(stored.run).write(scratch / stored.name)
                    if stored.run.has_writer():
                        locks.enter_context(FileLock(copy.path / LOCK))
                    _write_reports(copy)
                    # The results may be of one era.
                    scores = zip(stored.run.scores(), copy.scores(), strict=False)
                    copies.append(Stored(stored.name, copy, [new for old, new in scores if old in stored.scores]))
            if not copies:
                raise UsageError(" ".join(["No run can be exported.", *self.problems]))
            problems = [self._paths.hide(problem) for problem in (*self.results.problems, *self.problems)]
            yield replace(self.results, runs=copies, problems=problems), scratch

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder beside `out`, so that nothing has that name until it is whole."""
        with tempfile.TemporaryDirectory(prefix=".export-", dir=self.out.parent) as folder:
            yield Path(folder).resolve()

    @cached_property
    def _paths(self) -> LocalPaths:
        runs = self.results.runs
        facts = {str(fact) for each in runs for score in each.scores for fact in score.entrant.facts.values()}
        return LocalPaths([each.run for each in runs], facts, self.runs.resolve())


def _write_reports(copy: Run) -> None:
    """Their commands name no path of this machine, and work where a bundle has been unzipped into `runs`."""

    def command(*words: object) -> str:
        places = ("runs" / it.relative_to(copy.path.parent) if isinstance(it, Path) else it for it in words)
        return shlex.join(["playproof", *map(str, places)])

    for each in with_children(copy):
        write_page(each, kind_of(each).page(each), command)


def _board(export: Export) -> Board:
    return Board.model_validate(export.without_paths(export.results.board()))


def _standings(export: Export) -> None:
    write_whole(export.out, sheets.as_csv(list(sheets.standings(_board(export)))).encode("utf-8-sig"))


def _scores(export: Export) -> None:
    lines = TypeAdapter(list[sheets.Line]).validate_python(export.without_paths(sheets.scores(export.results.runs)))
    write_whole(export.out, sheets.as_csv(lines).encode("utf-8-sig"))


def _trajectories(export: Export) -> None:
    with export.scratch() as scratch:
        (folder := scratch / "trajectories").mkdir()
        for stored in export.results.runs:
            with export.skipping_if_damaged(stored):
                _write_trajectory(export, stored.run, folder)
        if not any(folder.iterdir()):
            none = "Only a build, or an episode with a decision, has a trajectory. There are none here."
            raise UsageError(" ".join([none, *export.problems]))
        folder.rename(export.out)


def _write_trajectory(export: Export, run: Run, folder: Path) -> None:
    read = kind_of(run).trajectory
    trajectory = read(run) if read else None
    # The format wants at least one step.
    if trajectory and trajectory.steps:
        (public := export.public_copy(run)).require_transcript()
        document = hidden(to_jsonable_python(atif.document(run, trajectory)), public.hide)
        write_whole(folder / f"{run.id}.json", to_json(document, indent=2))


def _bundle(export: Export) -> None:
    with export.public_results() as (results, _), export.scratch() as scratch:
        with zipfile.ZipFile(scratch / "bundle", "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
            for run in (stored.run for stored in results.runs):
                for file in sorted(file for file in run.path.rglob("*") if file.is_file() and file.name != LOCK):
                    bundle.write(file, file.relative_to(run.path.parent))
                if needed_files := kind_of(run).needed_files:
                    export.problems += needed_files(run)
                if (task := family_task(run)) and task.private and not task.source:
                    export.problems.append(
                        f"{run.id} has a private family, so only its results are kept. `verify` needs --with-families."
                    )
        (scratch / "bundle").rename(export.out)


def _video(export: Export) -> None:
    from playproof.play.kind import write_video

    if len(export.results.runs) != 1:
        raise UsageError("A video is of one episode. Name its run.")
    write_video(export.results.runs[0].run, export.out)


WRITERS: dict[str, Callable[[Export], None]] = {
    "csv": _standings,
    "scores": _scores,
    "json": lambda export: write_whole(export.out, to_json(_board(export), indent=2)),
    "markdown": lambda export: write_whole(export.out, markdown(_board(export)).encode()),
    "atif": _trajectories,
    "bundle": _bundle,
    "video": _video,
}
