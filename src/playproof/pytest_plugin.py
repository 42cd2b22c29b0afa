"""The `playproof` fixture. Pytest loads this in every project, so all else is imported when a test first needs it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from playproof.api import CheckReport, Place


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("playproof")
    group.addoption("--playproof-runs", metavar="DIR", help="Keep the runs and their reports here.")
    group.addoption(
        "--playproof-update-pictures", action="store_true", help="Renew the pictures that scenario files name."
    )


class GameTester:
    """What the fixture gives. Its methods take the keywords of `check_game`, and fail the test if the game fails."""

    def __init__(self, scratch: Path, runs: Path, update_pictures: bool) -> None:
        self._scratch = scratch
        self._runs = runs
        self._update_pictures = update_pictures

    def check(self, game: "Place", **options: Any) -> "CheckReport":
        """Plays the built-in checks, and any `scenarios`."""
        __tracebackhide__ = True
        from playproof.api import check_game

        report = check_game(game, **{"runs": self._runs, "update_pictures": self._update_pictures, **options})
        if report.problems:
            logs = [line for log in report.logs for line in log.lines]
            pytest.fail("\n".join([*report.problems, *logs, f"Report: {report.report}"]), pytrace=False)
        return report

    def play(self, game: "Place", scenario: "Place", **options: Any) -> "CheckReport":
        """Plays a scenario alone: its lines, its file, or a folder of them."""
        __tracebackhide__ = True
        from playproof.scenario.parser import SUFFIX

        if isinstance(scenario, str) and not scenario.endswith(SUFFIX) and not _is_folder(scenario):
            file = self._scratch / f"steps{SUFFIX}"
            file.write_text(scenario, encoding="utf-8")
            scenario = file
        return self.check(game, **{"suite": "none", "scenarios": scenario, **options})


def _is_folder(text: str) -> bool:
    """The lines of a scenario can be too long for the system to look up as a path."""
    return "\n" not in text and len(text) < 255 and Path(text).is_dir()


@pytest.fixture(name="playproof")
def game_tester(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> GameTester:
    """Plays a browser game with a real mouse and keyboard: `playproof.check(game)`, `playproof.play(game, steps)`."""
    scratch, runs = tmp_path_factory.mktemp("playproof"), request.config.getoption("--playproof-runs")
    kept = request.config.invocation_params.dir / runs if runs else scratch / "runs"
    return GameTester(scratch, kept, request.config.getoption("--playproof-update-pictures"))
