"""The viewer as a web application: its own pages behind their guard, and the games apart from them."""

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
from playproof.viewer import games
from playproof.viewer.guards import Guard
from playproof.viewer.routes import ROUTES
from playproof.viewer.web import page


def create_app(runs: Path, cache: Path) -> ASGIApp:
    site = Starlette(
        routes=ROUTES,
        exception_handlers={HTTPException: _problem, PlayproofError: _problem},
    )
    site.state.runs, site.state.ballots, site.state.linked = runs, {}, set()
    site.state.games = played = games.Games(LibraryCache(cache / "libraries"))
    guarded = Guard(site)

    async def by_host(scope: Scope, receive: Receive, send: Send) -> None:
        is_game = games.HOST.fullmatch(Headers(scope=scope).get("host", ""))
        await (played if is_game else guarded)(scope, receive, send)

    return by_host


def _problem(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return page(request, "problem.html.jinja", error.status_code, message=error.detail)
    status = HTTPStatus.BAD_REQUEST if isinstance(error, UsageError) else HTTPStatus.INTERNAL_SERVER_ERROR
    return page(request, "problem.html.jinja", status, message=str(error))
