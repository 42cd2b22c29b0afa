"""Writes results in forms that other programs and other people can take."""

import zipfile
from collections.abc import Callable
from pathlib import Path

from pydantic_core import to_json

from playproof.errors import UsageError
from playproof.operations.leaderboard import Results
from playproof.report import atif, sheets
from playproof.report.grids import markdown
from playproof.runs.folder import LOCK
from playproof.runs.writer import write_whole

# What a run works in. All that was played or scored is kept elsewhere in it.
UNBUNDLED = {LOCK, "workspace", "scratch", "stage"}


def _standings(results: Results, out: Path) -> None:
    write_whole(out, sheets.as_csv(list(sheets.standings(results.board()))).encode("utf-8-sig"))


def _scores(results: Results, out: Path) -> None:
    write_whole(out, sheets.as_csv(list(sheets.scores(results.runs))).encode("utf-8-sig"))


def _trajectories(results: Results, out: Path) -> None:
    if not (runs := [stored.run for stored in results.runs if atif.has_trajectory(stored.run)]):
        raise UsageError("Only a build, or an episode with a decision, has a trajectory. There are none here.")
    out.mkdir()
    for run in runs:
        write_whole(out / f"{run.id}.json", to_json(atif.trajectory(run), indent=2))


def _bundle(results: Results, out: Path) -> None:
    partial = out.with_name(f"{out.name}.partial")
    with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        for run in (stored.run for stored in results.runs):
            for file in sorted(
                file for top in run.path.iterdir() if top.name not in UNBUNDLED for file in (top, *top.rglob("*"))
            ):
                if not file.is_symlink():
                    bundle.write(file, file.relative_to(run.path.parent))
    partial.replace(out)


def _video(results: Results, out: Path) -> None:
    from playproof.operations.play import write_video

    if len(results.runs) != 1:
        raise UsageError("A video is of one episode. Name its run.")
    write_video(results.runs[0].run, out)


WRITERS: dict[str, Callable[[Results, Path], None]] = {
    "csv": _standings,
    "scores": _scores,
    "json": lambda results, out: write_whole(out, to_json(results.board(), indent=2)),
    "markdown": lambda results, out: write_whole(out, markdown(results.board()).encode()),
    "atif": _trajectories,
    "bundle": _bundle,
    "video": _video,
}
