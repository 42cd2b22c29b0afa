"""One cell of a sweep at one seed. It holds all that it needs, so that it can run on another machine."""

import hashlib
import json
import tempfile
from collections.abc import Container, Set
from pathlib import Path
from typing import Self

from pydantic import ConfigDict, JsonValue

from playproof.build.kind import BuildOptions, build_request
from playproof.build.request import KIND as BUILD
from playproof.build.request import BuildRequest
from playproof.build.task import PROMPT
from playproof.config.datafiles import validate
from playproof.config.settings import Settings, load_settings
from playproof.errors import UsageError
from playproof.families.task import family_folder, split_tier
from playproof.judge.kind import NO_RUBRIC
from playproof.judge.request import ModelChoice
from playproof.judge.rubric import choose_rubric, shipped_rubrics
from playproof.marathon.kind import marathon_request
from playproof.marathon.request import MarathonOrder, MarathonRequest
from playproof.models.endpoint import locate
from playproof.play.kind import PlayOptions, play_request
from playproof.play.request import KIND as PLAY
from playproof.play.request import PlayRequest
from playproof.runs.records import Record
from playproof.sweep.options import MARATHON, ONE_SHOT, OURS, JobOptions, JudgeTable

# These may name a file or a folder, beside the sweep's own file.
FILES = ("task", "level", "agent", "requirements")
MOST_FILE_BYTES = 10_000_000
# Changing these between two calls does not make a job another job.
INCIDENTAL = {
    *("base_url", "decider_url", "timeout", "start", "stop", "start_seconds"),
    *("runs", "cache", "chromium", "seed"),
}
# The parts of a run's settings that are no fact of its era or its entrant.
UNRECORDED = {"base_url", "decider_url", "mounts", "memory_mb", "processes", "review_every", "attended"}


class ResolvedJob(Record):
    """What a job comes to, once its options are resolved."""

    minutes: float | None = None
    max_cost: float | None = None
    """Both are None where it has no limit."""
    models: tuple[ModelChoice, ...] = ()
    """All that it calls, but for its decider and the sweep's judge."""
    server: str | None = None
    judge_server: str | None = None
    """The addresses of its own model, and of the sweep's judge."""
    free: bool = True
    judge_free: bool = True
    """Whether each is known to cost nothing."""
    work: str = ""
    """A hash that two jobs share only if they would do the same thing."""
    row: str = ""
    """A hash that two jobs share if the leaderboard would put them in one row, given that one model is served."""
    rubric: str | None = None
    """The digest of the rubric that the sweep's judge is given."""


class Job(Record):
    model_config = ConfigDict(ser_json_bytes="base64")

    options: JobOptions
    """As they were written, with any that do nothing for this job."""
    seed: int
    judge: JudgeTable | None
    who: str
    case: str
    files: dict[str, bytes] = {}
    """By their option, and then their path within it."""
    mark: str = ""
    """Added to the label of an entrant that the leaderboard could not otherwise tell from another."""
    table_files: dict[str, bytes] = {}
    """As `files`, for those that the judge's and the marathon's tables name."""
    beside: Path = Path()
    """The folder of the sweep's file."""
    terms: ResolvedJob = ResolvedJob()
    judging: str | None = None
    """Once the job is built and only its judge is left, the id of the run to judge."""

    @property
    def id(self) -> str:
        # An episode's cap only decides whether it gets to its end, so a higher one goes on with the same job.
        cap = {"max_cost"} if self.kind == PLAY else set()
        return self._hash(INCIDENTAL | self.options.ignored().keys() | cap)

    @property
    def ids(self) -> list[str]:
        """Runs stored by version 0.1 bear an id that counts the options that do nothing, and an episode's cap."""
        return list(dict.fromkeys([self.id, self._hash(INCIDENTAL)]))

    def _hash(self, without: Set[str]) -> str:
        told = self.model_dump_json(
            include={"options", "seed", "files", "mark"}, exclude={"options": set(without)}, exclude_defaults=True
        )
        return hashlib.sha256(told.encode()).hexdigest()[:12]

    @property
    def name(self) -> str:
        options = self.options
        subject = options.level or options.task or (options.prompt or "")[:30]
        who = f"{self.who} ({self.mark})" if self.mark else self.who
        return ", ".join(filter(None, [subject, who, f"seed {self.seed}"]))

    @property
    def kind(self) -> str:
        """The kind of its run, as `playproof.kinds` names it."""
        if self.options.level:
            return PLAY
        return MARATHON if self.options.agent == MARATHON else BUILD

    @property
    def model(self) -> ModelChoice | None:
        """The model that it needs now: its judge's, if only that is left."""
        if self.judging and self.judge:
            return self.judge.models[0]
        return self._own_model

    @property
    def server(self) -> str | None:
        """The address of that model."""
        return self.terms.judge_server if self.judging else self.terms.server

    @property
    def start(self) -> str | None:
        """The command that starts the server that it needs now."""
        return self.options.start if self.server and self.server == self.terms.server else None

    @property
    def _own_model(self) -> ModelChoice | None:
        options = self.options
        if options.scripted or not options.model:
            return None
        return ModelChoice(model=options.model, base_url=options.base_url)

    def with_files(self, beside: Path) -> Self:
        options = self.options.in_effect()
        files: dict[str, bytes] = {}
        for key in FILES:
            if (given := getattr(options, key)) and ("/" in given or "." in given):
                path = beside / Path(given).expanduser()
                if (
                    key == "task"
                    and not (path / PROMPT).exists()
                    and (family := family_folder(split_tier(given)[0], beside))
                ):
                    path = family
                files |= _read_files(key, path)
        named = {f"marathon.{key}": options.marathon.get(key) for key in ("rubric", "requirements")}
        named["judge.rubric"] = self.judge.rubric if self.judge else None
        table_files: dict[str, bytes] = {}
        for key, given in named.items():
            if isinstance(given, str) and given not in (NO_RUBRIC, *shipped_rubrics()):
                table_files |= _read_files(key, beside / Path(given).expanduser())
        return self.model_copy(update={"files": files, "table_files": table_files, "beside": beside.resolve()})

    def unpack(self, folder: Path) -> tuple[JobOptions, JudgeTable | None]:
        """Writes its files out, and gives its options and its judge with their new paths."""
        options = self.options.in_effect()
        moved: dict[str, dict[str, object]] = {"": {}, "marathon": {}, "judge": {}}
        for name, content in (self.files | self.table_files).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
            place, top, *_ = Path(name).parts
            table, _dot, key = place.rpartition(".")
            moved[table][key] = str(folder / place / top)
        if "task" in moved[""] and family_folder(str(moved[""]["task"])) and options.task:
            moved[""]["task"] = f"{moved['']['task']}-{split_tier(options.task)[1]}"
        # Folders of any size cannot travel with the job, so they are used where they lie.
        if isinstance(game := options.marathon.get("start_from"), str):
            moved["marathon"]["start_from"] = str(self.beside / Path(game).expanduser())
        moved[""]["mounts"] = tuple(self.beside / mount.expanduser() for mount in options.mounts)
        options = options.model_copy(update=moved[""] | {"marathon": options.marathon | moved["marathon"]})
        return options, self.judge.model_copy(update=moved["judge"]) if self.judge else None

    def settings(self, runs: Path) -> Settings:
        options = self.options.in_effect()
        given = options.model_dump(include=options.model_fields_set & Settings.model_fields.keys())
        label = ", ".join(filter(None, [options.label, self.mark])) or None
        return load_settings(**given | {"runs": runs, "seed": self.seed, "label": label})

    def checked(self) -> Self:
        """Raises for any mistake that can be found without a server."""
        subjects = [given for given in (self.options.level, self.options.task, self.options.prompt) if given]
        if len(subjects) != 1:
            raise UsageError("give exactly one of 'task', 'prompt' and 'level'.")
        models = [self._own_model] if self._own_model else []
        unrecorded = UNRECORDED | {"model"}
        request: PlayRequest | MarathonRequest | BuildRequest
        with tempfile.TemporaryDirectory() as folder:
            (options, judge), settings = self.unpack(Path(folder)), self.settings(Path(folder))
            rubric = choose_rubric(judge.rubric) if judge and judge.rubric and judge.rubric != NO_RUBRIC else None
            if self.kind == PLAY:
                request = play_request(play_options(options), settings)
                minutes, max_cost = None, options.max_cost
            elif self.kind == MARATHON:
                request = marathon_request(marathon_options(options), settings)
                minutes, max_cost = request.stop.minutes, request.stop.max_cost
                models += [request.judge, *request.panel]
                unrecorded.add("context")
            else:
                request = build_request(build_options(options), settings)
                minutes, max_cost = request.limits.minutes, request.limits.cost
        asked = json.loads(request.model_dump_json().replace(folder, ""))
        endpoints = [locate(model.model, model.base_url) for model in models]
        if "/" in options.decider.partition(":")[0]:
            endpoints.append(locate(options.decider, options.decider_url))
        judges = [locate(model.model, model.base_url) for model in (judge.models if judge else ())]
        helpers = [model.model for model in models[1:] if model.model != options.model]
        terms = ResolvedJob(
            minutes=minutes,
            max_cost=max_cost,
            models=tuple(models),
            server=endpoints[0].url if endpoints else None,
            judge_server=judges[0].url if judges else None,
            free=all(endpoint.free for endpoint in endpoints),
            judge_free=all(endpoint.free for endpoint in judges),
            work=digest([asked, options.start]),
            row=digest([_without(asked, unrecorded), helpers]),
            rubric=rubric.digest if rubric else None,
        )
        return self.model_copy(update={"terms": terms})


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


def _without(value: JsonValue, names: Container[str]) -> JsonValue:
    if isinstance(value, dict):
        return {name: _without(each, names) for name, each in value.items() if name not in names}
    return [_without(each, names) for each in value] if isinstance(value, list) else value


def _read_files(key: str, path: Path) -> dict[str, bytes]:
    found = [it for it in sorted(path.iterdir()) if it.is_file()] if path.is_dir() else [path]
    if not path.exists():
        raise UsageError(f"'{key}' names {path}, which is not there. Paths are relative to the sweep's file.")
    if sum(it.stat().st_size for it in found) > MOST_FILE_BYTES:
        raise UsageError(f"'{key}' names {path}, which is over the limit of {MOST_FILE_BYTES:,} bytes.")
    top = path.resolve().name
    return {f"{key}/{top}" if it == path else f"{key}/{top}/{it.name}": it.read_bytes() for it in found}


def play_options(options: JobOptions) -> PlayOptions:
    named = options.model_dump(include={"player", "difficulty", "monsters", "observation", "decisions", "tools"})
    return PlayOptions(options.level or "", **named)


def build_options(options: JobOptions) -> BuildOptions:
    return BuildOptions(
        options.prompt,
        options.task,
        one_shot=options.agent == ONE_SHOT,
        blind=options.blind,
        mounts=options.mounts,
        agent=None if options.agent in (OURS, ONE_SHOT) else options.agent,
        requirements=Path(options.requirements) if options.requirements else None,
    )


def marathon_options(options: JobOptions) -> MarathonOrder:
    given = options.model_dump(include={"prompt", "task", "requirements", "mounts"})
    return validate(given | options.marathon, MarathonOrder, "'marathon'")
