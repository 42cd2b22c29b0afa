"""Makes the copy of a run that may be shown to others. Every export of a run's contents is made from it.

It holds the logs, the evidence and what each game is made of. It holds no other file that lay beside a game, no path of
this machine, no mission's source, and nothing that `withheld.py` keeps back of a family.
"""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from pydantic import JsonValue
from pydantic_core import from_json, to_json

from playproof.browser.contents import game_files
from playproof.browser.kinds import PAGES
from playproof.check.kept_game import checks_in
from playproof.check.results import Started
from playproof.errors import UsageError
from playproof.judge.results import GameKept
from playproof.kinds import kind_of
from playproof.marathon.events import Built
from playproof.models.recording import ModelReplied
from playproof.pages.pictures import TYPES
from playproof.results.beside import LinesBeside
from playproof.results.local_paths import LocalPaths, without_paths
from playproof.results.withheld import ASK, Withheld, stored_task
from playproof.runs.containment import require_contained, with_children
from playproof.runs.folder import EVENTS, HEADER, SCORES, Run, whole_lines
from playproof.runs.records import Conditions

AGENTS_OUTPUT = "agent.log"
# The events that can quote a file of the project.
TRANSCRIPT = ("agent.", "model.", "decision.", "proxy.", "program.")
# What Playproof itself writes in a run, beside the logs, the games and the runs inside it.
RECORDS = (
    *("artifacts/*", "scenarios/*", "starts/*", "ratchet/*", "inbox/*"),
    *("requirements.md", "reply.md", "playproof.game.toml", AGENTS_OUTPUT, "job.txt"),
)

Hide = Callable[[str], str]


class PublicCopy:
    """A run as others may see it."""

    def __init__(self, run: Run, *, with_missions: bool = False, with_families: bool = False) -> None:
        require_contained(run)
        self._run, self._with_missions = run, with_missions
        self._runs = list(with_children(run))
        self._withheld = Withheld() if with_families else Withheld.of(run)
        self._games = {file for each in self._runs for file in _games_of(each) if not self._withheld.all_but_results}
        served = {event.reply.served_model for each in self._runs for event in each.events(ModelReplied)}
        facts = {str(fact) for score in run.scores() for fact in score.entrant.facts.values()}
        self._paths = LocalPaths(self._runs, served | facts, run.outermost.parent)
        self._beside = LinesBeside(run, self._games)

    def require_transcript(self) -> None:
        if self._withheld.all_but_results:
            raise UsageError(ASK)

    def hide(self, text: str) -> str:
        """Text of the transcript, as it may be shown."""
        return self._paths.hide(self._beside.hide(text))

    def write(self, to: Path) -> Run:
        for file in self._games:
            shutil.copyfile(file, self._place(file, to))
        for run in self._runs:
            self._place(run.path / HEADER, to).write_bytes(to_json(self._header(run), indent=2))
            for log in (run.path / EVENTS, run.path / SCORES):
                with self._place(log, to).open("wb") as copy:
                    copy.writelines(map(self._line, whole_lines(log)))
            for file in (file for pattern in RECORDS for file in run.path.glob(pattern) if _is_plain(file)):
                if not self._withheld.keeps_file(run, file.relative_to(run.path).as_posix()):
                    continue
                if file.suffix in TYPES:
                    shutil.copyfile(file, self._place(file, to))
                else:
                    hide = self.hide if file.name == AGENTS_OUTPUT else self._paths.hide
                    text = hide(file.read_bytes().decode(errors="surrogateescape"))
                    self._place(file, to).write_bytes(text.encode(errors="surrogateescape"))
        return Run.open(to)

    def _line(self, line: bytes) -> bytes:
        if (record := self._withheld.record(from_json(line))) is None:
            return b""
        hide = self.hide if record.get("type", "").startswith(TRANSCRIPT) else self._paths.hide
        return to_json(hidden(record, hide)) + b"\n"

    def _header(self, run: Run) -> JsonValue:
        settings = self._withheld.settings(run)
        mission = settings.pop("mission", None)
        if isinstance(mission, dict) and self._with_missions:
            settings["mission"] = mission | {"origin": mission["id"]}
        shown = hidden(without_paths(settings), self._paths.hide)
        # A family's code is kept to the letter, or it would draw another instance.
        if isinstance(shown, dict) and (task := stored_task(run.header.kind, shown)):
            task["source"] = (stored_task(run.header.kind, settings) or {}).get("source")
        header = run.header.model_dump(mode="json", exclude={"settings"})
        return {**{name: hidden(value, self._paths.hide) for name, value in header.items()}, "settings": shown}

    def _place(self, file: Path, to: Path) -> Path:
        (copy := to / file.relative_to(self._run.path)).parent.mkdir(parents=True, exist_ok=True)
        return copy


def hidden(value: JsonValue, hide: Hide) -> JsonValue:
    """The value with `hide` applied to all of its text."""
    if isinstance(value, str):
        return hide(value)
    if isinstance(value, list):
        return [hidden(each, hide) for each in value]
    if not isinstance(value, dict):
        return value
    shown = {key: hidden(each, hide) for key, each in value.items()}
    # Two entrants that differ only in a path must stay two.
    if value.keys() == {"name", "facts"} and isinstance(facts := shown["facts"], dict) and facts != value["facts"]:
        facts["local_id"] = Conditions.model_validate(value).id
    return shown


def _games_of(run: Run) -> Iterator[Path]:
    """The files of each game that a run keeps itself."""
    pages = {("game", each.entry) for each in run.events(Started)}
    pages |= {(str(each.side), each.entry) for each in run.events(GameKept)}
    for version in (built.version for built in run.events(Built)):
        pages |= {(folder, version.entry) for folder in (version.game, "game") if version.entry}
    # What only play shows to be part of a game is known to the checks that played it.
    played = {
        file.relative_to(child.path / "game")
        for child in (checks_in(run) if pages else ())
        for file in _games_of(child)
    }
    for name, entry in pages:
        if (folder := run.path / name).is_dir() and "://" not in entry:
            files = [folder / file for file in game_files(folder, entry)]
            files += [base / file for base in {folder, (folder / entry).parent} for file in played]
            # Of a page that was named alone, a run has only what the page asked for.
            if name != kind_of(run).project_setting and _is_page(run.header.settings.get(name)):
                files += folder.rglob("*")
            yield from (file for file in files if file.is_file() and file.resolve().is_relative_to(folder))


def _is_page(given: JsonValue) -> bool:
    return PurePosixPath(str(given)).suffix.lower() in PAGES


def _is_plain(file: Path) -> bool:
    return file.is_file() and not file.is_symlink()
