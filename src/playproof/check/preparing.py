"""What the command line and the Python function both do before a check: the screen's options, and the pictures."""

from pathlib import Path

from playproof.browser.clock import FPS
from playproof.browser.game import locate_game
from playproof.browser.shape import DESKTOP, parse_window
from playproof.check.results import CheckRequest
from playproof.check.runner import setup_for
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.scenario.notes import notes_beside
from playproof.scenario.references import update_pictures
from playproof.suites.table import ALL_CHECK_IDS

FASTEST_FPS = 360


def screen_options(window: str | None, fps: int | None) -> dict[str, object]:
    """A request's window and frame rate. Each has one spelling, and the usual one none, as they name an era."""
    if fps is not None and not 1 <= fps <= FASTEST_FPS:
        raise UsageError(f"A screen cannot show {fps} frames a second. Choose a rate from 1 to {FASTEST_FPS}.")
    shape = DESKTOP if window is None else parse_window(window)
    name = str(window).strip().lower() if shape.phone else f"{shape.width}x{shape.height}"
    return {"window": None if shape == DESKTOP else name, "fps": None if fps == FPS else fps}


def renew_pictures(request: CheckRequest, settings: Settings) -> list[Path]:
    """Writes the pictures that the request's scenarios name and that are missing or out of date, and gives them."""
    game = locate_game(request.game)
    notes = notes_beside(game)
    setup = setup_for(request.model_copy(update={"notes": notes and str(notes)}), game, settings, request.suite)
    return list(update_pictures(setup, [Path(file) for file in request.scenarios], ALL_CHECK_IDS))
