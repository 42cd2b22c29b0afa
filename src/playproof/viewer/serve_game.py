"""Serves the game that a run kept, for a person to play."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import quote

from starlette.middleware.trustedhost import TrustedHostMiddleware

from playproof.browser.game import Game
from playproof.browser.libraries import LibraryCache
from playproof.check.kept_game import deciding_check, kept_game
from playproof.check.replaying import allowed_hosts
from playproof.config.settings import load_settings
from playproof.errors import UsageError
from playproof.runs.containment import require_contained
from playproof.runs.folder import Run
from playproof.viewer.game_server import GameServer
from playproof.viewer.loopback import on_loopback


@contextmanager
def serve_game(run: Run, port: int = 0, allow_hosts: Sequence[str] = ()) -> Iterator[str]:
    """Serves on loopback until the block ends, and gives the page's URL. Port 0 takes any that is free."""
    require_contained(run)
    check, game = deciding_check(run), kept_game(run)
    if not check or not game:
        raise UsageError(f"{run.path} keeps no game: it checked a URL, or no page was played. See its report.html.")
    libraries = LibraryCache(load_settings(runs=run.path.parent).cache / "libraries")
    server = GameServer(Game(game.folder, game.entry), libraries, [*allowed_hosts(check), *allow_hosts])
    with on_loopback(TrustedHostMiddleware(server, ["127.0.0.1", "localhost"]), port) as address:
        yield f"{address}/{quote(game.entry)}"
