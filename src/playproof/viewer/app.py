"""The viewer as a web application: its own pages behind their guard, and the games apart from them."""

from contextlib import AbstractContextManager
from http import HTTPStatus
from pathlib import Path

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from playproof.browser.libraries import LibraryCache
from playproof.errors import PlayproofError, UsageError
from playproof.viewer.game_server import GAME_ORIGIN, GameOrigins
from playproof.viewer.guards import Guard
from playproof.viewer.loopback import on_loopback
from playproof.viewer.rendering import site_page
from playproof.viewer.routes import ROUTES
from playproof.viewer.web import respond


def serving(runs: Path, cache: Path, port: int = 0) -> AbstractContextManager[str]:
    """Serves until the block ends, and gives the address, with no slash at its end. Port 0 takes any that is free."""
    if runs.is_file():
        raise UsageError(f"{runs} is a file. Give --runs the folder that holds your runs.")
    return on_loopback(create_app(runs.resolve(), cache), port)


def create_app(runs: Path, cache: Path) -> ASGIApp:
    site = Starlette(
        routes=ROUTES,
        exception_handlers={HTTPException: _problem, PlayproofError: _problem},
    )
    games = GameOrigins(LibraryCache(cache / "libraries"))
    site.state.runs, site.state.games = runs, games
    site.state.ballots, site.state.linked = {}, set()
    guarded = Guard(site)

    async def by_host(scope: Scope, receive: Receive, send: Send) -> None:
        is_game = GAME_ORIGIN.fullmatch(Headers(scope=scope).get("host", ""))
        await (games if is_game else guarded)(scope, receive, send)

    return by_host


def _problem(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return respond(request, site_page("problem", message=error.detail), error.status_code)
    status = HTTPStatus.BAD_REQUEST if isinstance(error, UsageError) else HTTPStatus.INTERNAL_SERVER_ERROR
    return respond(request, site_page("problem", message=str(error)), status)
