"""Serves the game that a run kept, for a person to play."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from urllib.parse import quote

from playproof.browser.server import serve_folder
from playproof.errors import UsageError
from playproof.report.checks import kept_game
from playproof.runs.folder import Run


@contextmanager
def serve_game(run: Run, port: int = 0) -> Iterator[str]:
    """Serves on loopback until the block ends, and gives the page's URL. Port 0 takes any that is free."""
    game = kept_game(run)
    if game is None:
        raise UsageError(f"{run.path} keeps no game: it checked a URL, or no page was played. See its report.html.")
    with ExitStack() as stack:
        try:
            port = stack.enter_context(serve_folder(game.folder, port))
        except OSError as error:
            raise UsageError(f"Cannot serve on port {port}: {error.strerror}. Choose another with --port.") from None
        yield f"http://127.0.0.1:{port}/{quote(game.entry)}"
