"""Finds the check that scored a run, and the copy of the game that it played."""

from dataclasses import dataclass
from pathlib import Path

from playproof.check.results import Started
from playproof.pages.pictures import file_within
from playproof.runs.folder import Run


@dataclass(frozen=True)
class KeptGame:
    """A run's own copy of a game, and the page within it that starts the game."""

    folder: Path
    entry: str


def checks_in(run: Run) -> list[Run]:
    return [child for child in run.children() if child.header.kind == "check"]


def deciding_check(run: Run) -> Run | None:
    """The child that scored a run, or else a check itself. A run that has no score yet has its latest check."""
    scores = run.scores()
    if scores and scores[-1].evidence:
        return run.child(scores[-1].evidence)
    if run.header.kind == "check":
        return run
    if scores:
        return None
    return next(reversed(checks_in(run)), None)


def kept_game(run: Run) -> KeptGame | None:
    """The copy of the game that was played. A game that was checked at a URL has none."""
    check = deciding_check(run)
    if not check:
        return None
    entry = next((started.entry for started in check.events(Started)), "")
    return KeptGame(check.path / "game", entry) if file_within(check.path, f"game/{entry}") else None
