"""A sweep's file, and the jobs that it stands for."""

import hashlib
import json
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from playproof.config.datafiles import Strict, read_text, suggest, validate
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.play.missions.library import SEASONS
from playproof.sweep.jobs import Job, Judging, Options

SHIPPED = Path(__file__).with_name("shipped")
MOST_JOBS = 100_000
LARGEST_FILE = 1_000_000
# They say what is to be done, and the other options who does it.
CASE = ("task", "prompt", "requirements", "level", "difficulty", "monsters", "decisions")
# They are for the machine that a job runs on to settle.
LOCAL = {"runs", "cache", "chromium", "seed"}


def _counted(seeds: object) -> object:
    return list(range(seeds)) if type(seeds) is int and seeds <= MOST_JOBS else seeds


class SweepFile(Strict):
    seeds: Annotated[list[Annotated[int, Field(ge=0, lt=2**31)]], BeforeValidator(_counted), Field(min_length=1)] = [
        0,
        1,
        2,
    ]
    per_server: int = Field(default=1, ge=1)
    retries: int = Field(default=2, ge=0, le=10)
    total_cost: float | None = Field(default=None, gt=0)
    judge: Judging | None = None
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}
    entrants: Annotated[list[dict[str, Any]], Field(min_length=1)] = [{}]


@dataclass(frozen=True)
class Plan:
    file: SweepFile
    jobs: list[Job]
    """A seed of every entrant comes before the next seed of any, so that a sweep cut short is still fair."""


def read_plan(given: str, settings: Settings) -> Plan:
    """Every job is checked before any runs. What the file leaves out is taken from the settings."""
    shipped = {file.stem: file for file in SHIPPED.glob("*.toml")}
    path = shipped.get(given) or Path(given).expanduser()
    if not path.is_file():
        raise UsageError(f"There is no sweep file {given}. Those that ship with Playproof are: {', '.join(shipped)}.")
    if path.stat().st_size > LARGEST_FILE:
        raise UsageError(f"{path} is larger than {LARGEST_FILE:,} bytes, which is the limit for a sweep's file.")
    try:
        written = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from None
    for key in written.keys() - (known := {*SweepFile.model_fields, *Options.model_fields}):
        raise UsageError(f"{path}: unknown setting '{key}'. {suggest(key, known)}")
    shared = {key: written.pop(key) for key in written.keys() & Options.model_fields.keys()}
    file = validate(written, SweepFile, str(path))
    own = settings.model_dump(include=settings.model_fields_set - LOCAL)
    firsts = list(_first_seed(path, file, own | shared))
    if len(firsts) * len(file.seeds) > MOST_JOBS:
        raise UsageError(f"{path} has {len(firsts) * len(file.seeds):,} jobs. The limit is {MOST_JOBS:,}.")
    # Entrants that start a server take their cases together, so that it starts once for each seed.
    servers = list(dict.fromkeys(job.options.start for job in firsts))
    cases = list(dict.fromkeys(job.case for job in firsts))
    firsts.sort(key=lambda job: (servers.index(job.options.start), cases.index(job.case)))
    jobs = (job.model_copy(update={"seed": seed}) for seed in file.seeds for job in firsts)
    return Plan(file, list({job.id: job for job in jobs}.values()))


def _first_seed(path: Path, file: SweepFile, shared: Mapping[str, Any]) -> Iterator[Job]:
    count = len(file.entrants)
    for values in file.grid.values():
        if (count := count * len(values)) > MOST_JOBS:
            raise UsageError(f"{path} has more than {MOST_JOBS:,} jobs, which is the limit.")
    validate(shared, Options, str(path))
    for key, values in file.grid.items():
        for value in values:
            validate({key: value}, Options, f"{path}, [grid]")
    for (number, entrant), cell in product(enumerate(file.entrants, 1), product(*file.grid.values())):
        source = f"{path}, entrant {number}" if entrant else str(path)
        for key in entrant.keys() & file.grid.keys():
            raise UsageError(f"{source}: '{key}' is in [grid] too. Keep one of the two.")
        own = dict(zip(file.grid, cell, strict=True)) | entrant
        options = validate({**shared, **own}, Options, source)
        seasons = {f"season-{season}": levels for season, levels in SEASONS.items()}
        for level in seasons.get(options.level or "", [options.level]):
            job = Job(
                options=options.model_copy(update={"level": level}),
                seed=file.seeds[0],
                judge=file.judge,
                who=", ".join(
                    f"{key} {_short(value)}" for key, value in own.items() if key not in (*CASE, "start", "stop")
                ),
                case=hashlib.sha256(
                    json.dumps([level, *(str(getattr(options, key)) for key in CASE)]).encode()
                ).hexdigest(),
            )
            try:
                yield job.with_files(path.parent).checked()
            except UsageError as error:
                raise UsageError(f"{source}: {error}") from None


def _short(value: object) -> str:
    return "+".join(map(str, value)) if isinstance(value, list) else str(value)
