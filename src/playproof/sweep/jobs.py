"""One cell of a sweep at one seed. It holds all that it needs, so that it can run on another machine."""

import hashlib
import tempfile
from pathlib import Path
from typing import Any, Self

from pydantic import ConfigDict, Field

from playproof.config.datafiles import Strict, validate
from playproof.config.settings import Settings, load_settings
from playproof.errors import UsageError
from playproof.judges.request import SEATS, TESTER_TURNS, VIEW_SEEDS
from playproof.judges.rubric import choose_rubric
from playproof.marathon.request import MarathonOrder
from playproof.models.endpoint import locate
from playproof.operations import build, marathon, play
from playproof.runs.records import Record

OURS, ONE_SHOT, MARATHON = "playproof", "one-shot", "marathon"
# These may name a file or a folder, beside the sweep's own file.
FILES = ("task", "level", "agent", "requirements")
MOST_FILE_BYTES = 10_000_000
# Changing these does not make a job another job.
INCIDENTAL = {
    "base_url",
    "decider_url",
    "timeout",
    "start",
    "stop",
    "start_seconds",
    "runs",
    "cache",
    "chromium",
    "seed",
}


class Judging(Strict):
    model: str
    base_url: str | None = None
    rubric: str | None = None
    seats: int = Field(default=SEATS, ge=1, le=SEATS)
    seeds: int = Field(default=VIEW_SEEDS, ge=0, le=20)
    tester_turns: int = Field(default=TESTER_TURNS, ge=0)


class Options(Settings):
    """Named as the flags of `build` and `play` are."""

    task: str | None = None
    prompt: str | None = None
    requirements: str | None = None
    agent: str = OURS
    blind: bool = True
    mounts: tuple[Path, ...] = ()
    marathon: dict[str, Any] = {}
    level: str | None = None
    player: str | None = None
    observation: str = "2i"
    difficulty: str = "normal"
    decisions: int | None = None
    monsters: bool = True
    tools: bool = True
    start: str | None = None
    stop: str | None = None
    start_seconds: float = Field(default=600, gt=0)


class Job(Record):
    model_config = ConfigDict(ser_json_bytes="base64")

    options: Options
    seed: int
    judge: Judging | None
    who: str
    case: str
    files: dict[str, bytes] = {}
    """By their option, and then their path within it."""
    minutes: float | None = None
    """The longest that it can take, where it has a limit."""

    @property
    def id(self) -> str:
        told = self.model_dump_json(
            include={"options", "seed", "files"}, exclude={"options": INCIDENTAL}, exclude_defaults=True
        )
        return hashlib.sha256(told.encode()).hexdigest()[:12]

    @property
    def name(self) -> str:
        options = self.options
        subject = options.level or options.task or (options.prompt or "")[:30]
        return ", ".join(filter(None, [subject, self.who, f"seed {self.seed}"]))

    @property
    def kind(self) -> str:
        return "play" if self.options.level else MARATHON if self.options.agent == MARATHON else "build"

    @property
    def server(self) -> str | None:
        """The address of the model that it needs."""
        options = self.options
        return None if options.player or not options.model else locate(options.model, options.base_url).url

    def with_files(self, beside: Path) -> Self:
        files: dict[str, bytes] = {}
        for key in FILES:
            if (given := getattr(self.options, key)) and ("/" in given or "." in given):
                path = beside / Path(given).expanduser()
                found = [it for it in sorted(path.iterdir()) if it.is_file()] if path.is_dir() else [path]
                if not path.exists() or sum(it.stat().st_size for it in found) > MOST_FILE_BYTES:
                    raise UsageError(f"'{key}' names {path}, which is not there or is over {MOST_FILE_BYTES:,} bytes.")
                files |= {f"{key}/{it.resolve().relative_to(path.resolve().parent)}": it.read_bytes() for it in found}
        return self.model_copy(update={"files": files})

    def unpack(self, folder: Path) -> Options:
        """Writes its files out, and gives its options with their new paths."""
        moved = {}
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
            key, top, *_ = Path(name).parts
            moved[key] = str(folder / key / top)
        return self.options.model_copy(update=moved)

    def settings(self, runs: Path) -> Settings:
        given = self.options.model_dump(include=self.options.model_fields_set & Settings.model_fields.keys())
        return load_settings(**given | {"runs": runs, "seed": self.seed})

    def checked(self) -> Self:
        """Raises for any mistake that can be found without a server."""
        if sum(map(bool, (self.options.level, self.options.task, self.options.prompt))) != 1:
            raise UsageError("give exactly one of 'task', 'prompt' and 'level'.")
        if self.judge and self.judge.rubric not in (None, "none"):
            choose_rubric(str(self.judge.rubric))
        with tempfile.TemporaryDirectory() as folder:
            options, settings = self.unpack(Path(folder)), self.settings(Path(folder))
            if self.kind == "play":
                play.play_request(play_order(options), settings)
                minutes = None
            elif self.kind == MARATHON:
                minutes = marathon.marathon_request(marathon_order(options), settings).stop.minutes
            else:
                minutes = build.build_request(build_order(options), settings).limits.minutes
        _ = self.server
        return self.model_copy(update={"minutes": minutes})


def play_order(options: Options) -> play.Order:
    named = options.model_dump(include={"player", "difficulty", "monsters", "observation", "decisions", "tools"})
    return play.Order(options.level or "", **named)


def build_order(options: Options) -> build.Order:
    return build.Order(
        options.prompt,
        options.task,
        one_shot=options.agent == ONE_SHOT,
        blind=options.blind,
        mounts=options.mounts,
        agent=None if options.agent in (OURS, ONE_SHOT) else options.agent,
        requirements=Path(options.requirements) if options.requirements else None,
    )


def marathon_order(options: Options) -> MarathonOrder:
    given = options.model_dump(include={"prompt", "task", "requirements", "mounts"})
    return validate(given | options.marathon, MarathonOrder, "'marathon'")
