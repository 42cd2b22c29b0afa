"""A sweep's file, and the jobs that it stands for."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from playproof.config.datafiles import Strict, parse_toml, read_text, suggest, validate
from playproof.config.settings import Settings
from playproof.config.trust import require_trust
from playproof.errors import UsageError
from playproof.families.task import SEASON, family_folder, season_tasks, tasks_of
from playproof.play.doom.missions.library import SEASONS
from playproof.sweep.distinct import GridCell, distinct_jobs
from playproof.sweep.jobs import Job, digest
from playproof.sweep.options import JobOptions, JudgeTable

SHIPPED = Path(__file__).with_name("shipped")
MOST_JOBS = 100_000
LARGEST_FILE = 1_000_000
# The options that say what is to be done. The others say who does it.
CASE = ("task", "prompt", "requirements", "level", "difficulty", "monsters", "decisions")
# The settings that come from the machine on which a job runs.
LOCAL = {"runs", "cache", "chromium", "seed"}
SEASON_LEVELS = {f"season-{season}": levels for season, levels in SEASONS.items()}
Seed = Annotated[int, Field(ge=0, lt=2**31)]


def _counted(seeds: object) -> object:
    return list(range(seeds)) if type(seeds) is int else seeds


class SweepFile(Strict):
    """The parts of a sweep's file that are not options of its jobs."""

    seeds: Annotated[list[Seed], BeforeValidator(_counted), Field(min_length=1)] = [0, 1, 2]
    per_server: int = Field(default=1, ge=1)
    retries: int = Field(default=2, ge=0, le=10)
    total_cost: float | None = Field(default=None, gt=0)
    judge: JudgeTable | None = None
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    entrants: Annotated[list[dict[str, Any]], Field(min_length=1)] = [{}]


@dataclass(frozen=True)
class SweepPlan:
    file: SweepFile
    jobs: list[Job]
    """A seed of every entrant comes before the next seed of any, so that a sweep cut short is still fair."""


def read_plan(given: str, settings: Settings) -> SweepPlan:
    """Every job is checked before any runs. What the file leaves out is taken from the settings."""
    shipped = {file.stem: file for file in SHIPPED.glob("*.toml")}
    path = shipped.get(given) or Path(given).expanduser()
    if not path.is_file():
        raise UsageError(f"There is no sweep file {given}. Those that ship with Playproof are: {', '.join(shipped)}.")
    if path.stat().st_size > LARGEST_FILE:
        raise UsageError(f"{path} is larger than {LARGEST_FILE:,} bytes, which is the limit for a sweep's file.")
    written = parse_toml(read_text(path), str(path))
    known = {*SweepFile.model_fields, *JobOptions.model_fields}
    for key in written:
        if key not in known:
            raise UsageError(f"{path}: unknown setting '{key}'. {suggest(key, known)}")
    _check_seeds(path, written.get("seeds", 1))
    shared = {key: value for key, value in written.items() if key in JobOptions.model_fields}
    file = validate({key: value for key, value in written.items() if key not in shared}, SweepFile, str(path))
    if given not in shipped:
        require_trust(path, written)
    own = settings.model_dump(include=settings.model_fields_set - LOCAL)
    firsts = distinct_jobs(list(_cells(path, file, own, shared)))
    if file.judge and not any(job.judge for job in firsts):
        raise UsageError(f"{path}: [judge] does nothing here: it grades builds, and these are episodes. Remove it.")
    if len(firsts) * len(file.seeds) > MOST_JOBS:
        raise UsageError(f"{path} has {len(firsts) * len(file.seeds):,} jobs. The limit is {MOST_JOBS:,}.")
    # Entrants that start a server take their cases together, so that it starts once for each seed.
    servers = list(dict.fromkeys(job.start for job in firsts))
    cases = list(dict.fromkeys(job.case for job in firsts))
    firsts.sort(key=lambda job: (servers.index(job.start), cases.index(job.case)))
    return SweepPlan(
        file, [job.model_copy(update={"seed": seed}) for seed in dict.fromkeys(file.seeds) for job in firsts]
    )


def _check_seeds(path: Path, seeds: object) -> None:
    if type(seeds) is int and seeds > MOST_JOBS:
        raise UsageError(f"{path}: 'seeds' cannot be {seeds}: a sweep may have {MOST_JOBS:,} jobs at most. Give fewer.")
    if not (seeds > 0 if type(seeds) is int else isinstance(seeds, list) and seeds):
        raise UsageError(f"{path}: 'seeds' cannot be {seeds!r}. Give a count from 1, or a list such as [4, 7].")


def _cells(path: Path, file: SweepFile, settings: Mapping[str, Any], shared: Mapping[str, Any]) -> Iterator[GridCell]:
    count = len(file.entrants)
    for values in file.grid.values():
        if (count := count * len(values)) > MOST_JOBS:
            raise UsageError(f"{path} has more than {MOST_JOBS:,} jobs, which is the limit.")
    validate(shared, JobOptions, str(path))
    for key, values in file.grid.items():
        for value in values:
            validate({key: value}, JobOptions, f"{path}, [grid]")
    for (number, entrant), cell in product(enumerate(file.entrants, 1), product(*file.grid.values())):
        source = f"{path}, entrant {number}" if entrant or number > 1 else str(path)
        for key in entrant:
            if key in file.grid:
                raise UsageError(f"{source}: '{key}' is in [grid] too. Keep one of the two.")
        gridded = dict(zip(file.grid, cell, strict=True))
        options = validate({**settings, **shared, **gridded, **entrant}, JobOptions, source)
        places = ((str(path), shared), (f"{path}, [grid]", gridded), (source, entrant))
        written = [(place, key) for place, keys in places for key in keys]
        choices = [source, *(f"{path}, [grid]: {_option_text(file, key, value)}" for key, value in gridded.items())]
        unnamed = {*CASE, "stop", *options.ignored()}
        own = {key: value for key, value in (gridded | entrant).items() if key not in unnamed}
        if own.keys() & {"label", "model"} and "start" not in gridded:
            own.pop("start", None)
        levels = SEASON_LEVELS.get(options.level or "", [options.level])
        for level, task in product(levels, _tasks(options.task, path.parent)):
            chosen = options.model_copy(update={"level": level} | ({"task": task} if task else {}))
            job = Job(
                options=chosen,
                seed=file.seeds[0],
                judge=None if level else file.judge,
                who=", ".join(_option_text(file, key, value) for key, value in own.items()),
                case=digest([getattr(chosen, key) for key in CASE]),
            )
            try:
                yield GridCell(job.with_files(path.parent).checked(), written, choices)
            except UsageError as error:
                raise UsageError(f"{source}: {error}") from None


def _tasks(given: str | None, beside: Path) -> Sequence[str | None]:
    """A season stands for all of its tasks, and a family for its three tiers."""
    if given == f"season-{SEASON}":
        return season_tasks()
    return tasks_of(given.rstrip("/")) if given and family_folder(given, beside) else [given]


def _option_text(file: SweepFile, key: str, value: object) -> str:
    """An option as a job's name gives it. A command may be long or hold a key, so it goes by its place in the file."""
    if key == "start":
        starts = file.grid.get(key) or [entrant.get(key) for entrant in file.entrants]
        return f"server {starts.index(value) + 1}"
    return f"{key} {'+'.join(map(str, value)) if isinstance(value, list) else value}"
