"""What is known of a game that is to be judged."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playproof.browser.game import locate_game
from playproof.check.entrant import place_of
from playproof.check.kept_game import kept_game
from playproof.check.kind import subject_of
from playproof.errors import UsageError
from playproof.judge.request import KIND, JudgeRequest, Origin
from playproof.judge.results import GameKept, Judgement, Winner
from playproof.judge.rubric import Rubric
from playproof.lifecycle.kind import RunKind
from playproof.runs.folder import Run


@dataclass(frozen=True)
class Subject:
    """A game to be judged, with the run that made it and what it was meant to be, if those are known."""

    name: str
    game: str | None
    origin: Origin | None = None
    rubric: Rubric | None = None
    prompt: str | None = None
    place: str | None = None


def subject_at(place: str) -> Subject:
    """The game in a folder or a page, or at a URL."""
    whole = str(Path(place).expanduser().resolve()) if locate_game(place).folder else place
    return Subject(subject_of(place), whole, place=place_of(place))


def subject_of_run(kind: RunKind[Any, Any], run: Run) -> Subject:
    """The game that a run of this kind scored."""
    kind.require_trusted(run, keys={"game", "against"})
    name = run.header.subject
    if kind.name == KIND:
        was = JudgeRequest.model_validate(run.header.settings)
        kept = (run.path / Winner.GAME / each.entry for each in run.events(GameKept) if each.side == Winner.GAME)
        game = next((_as_given(page.parent, page.name) for page in kept if page.is_file()), was.game)
        return Subject(name, game, was.origin, Judgement.read(run).scale, was.prompt, was.place)
    if not kind.brief or not (scores := run.scores()):
        raise UsageError(
            f"{run.id} is a {run.header.kind} with no scored game. Judge a finished check, build or marathon."
        )
    origin = Origin(run=run.id, kind=kind.name, era=scores[-1].era, entrant=scores[-1].entrant, seed=scores[-1].seed)
    played, brief = kept_game(run), kind.brief(run)
    game = _as_given(played.folder, played.entry) if played else brief.game
    return Subject(name, game, origin, Rubric.model_validate(brief.rubric) if brief.rubric else None, brief.prompt)


def _as_given(folder: Path, entry: str) -> str:
    return str(folder if entry.lower() == "index.html" else folder / entry)
