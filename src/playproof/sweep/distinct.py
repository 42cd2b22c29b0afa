"""Checks that every line of a sweep's file does something, and that no two of its jobs count as one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from playproof.errors import UsageError
from playproof.sweep.jobs import Job, digest

# These change what a job does, and are no fact of its era or its entrant.
UNRECORDED_OPTIONS = (
    *("start", "base_url", "decider_url", "context"),
    *("mounts", "sandbox_memory_mb", "sandbox_processes", "marathon"),
)


@dataclass(frozen=True)
class GridCell:
    """A job at the first seed, with the parts of the file that made it."""

    job: Job
    written: Sequence[tuple[str, str]]
    """Each option that the file gives it, as its place in the file and its name."""
    choices: Sequence[str]
    """Its entrant and its values of the grid, as a message would name them."""


def distinct_jobs(cells: Sequence[GridCell]) -> list[Job]:
    """Cells that come to the same thing are one job, as when the grid varies a decider and one entrant has none."""
    _require_options_used(cells)
    firsts: dict[str, GridCell] = {}
    for cell in cells:
        firsts.setdefault(cell.job.terms.work, cell)
    adding_jobs = {choice for cell in firsts.values() for choice in cell.choices}
    for cell in cells:
        if repeats := [choice for choice in cell.choices if choice not in adding_jobs]:
            raise UsageError(
                f"{repeats[0]} adds no job: it would measure the same as '{firsts[cell.job.terms.work].job.name}', and "
                "count that seed twice. Remove it, or make it differ in something that the job uses."
            )
    return _marked([cell.job for cell in firsts.values()])


def _require_options_used(cells: Iterable[GridCell]) -> None:
    used, unused = set(), {}
    for cell in cells:
        ignored = cell.job.options.ignored()
        for place, name in cell.written:
            if name in ignored:
                unused[place, name] = ignored[name]
            else:
                used.add((place, name))
    for (place, name), reason in unused.items():
        if (place, name) not in used:
            raise UsageError(f"{place}: '{name}' does nothing here: {reason}. Remove it.")


def _marked(jobs: Sequence[Job]) -> list[Job]:
    """Jobs that the leaderboard would put in one row are told apart by a mark in their label."""
    rows = defaultdict(list)
    for job in jobs:
        rows[job.terms.row, job.options.model].append(job)
    marked = []
    for job in jobs:
        alike = rows[job.terms.row, job.options.model]
        if len(alike) == 1:
            marked.append(job)
            continue
        differing = [name for name in UNRECORDED_OPTIONS if len({_mark(each, name) for each in alike}) > 1]
        mark = ", ".join(_mark(job, name) for name in differing)
        marked.append(job.model_copy(update={"mark": mark}).checked())
    return marked


def _mark(job: Job, name: str) -> str:
    """Labels are published, and a command, an address or a path may be private, so those are given as a hash."""
    value = getattr(job.options, name)
    return f"{name} {value if isinstance(value, int) else digest(value)[:6]}"
