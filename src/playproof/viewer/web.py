"""What every route has to hand."""

from http import HTTPStatus
from pathlib import Path, PurePosixPath
from urllib.parse import parse_qsl

from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from playproof.runs.folder import HEADER, Run
from playproof.viewer.games import Games
from playproof.viewer.rendering import render


def page(request: Request, template: str, status: int = HTTPStatus.OK, **values: object) -> Response:
    return HTMLResponse(render(template, request.scope["path"], served=True, **values), status)


def run_at(request: Request, name: str) -> Run:
    """A run by its path within the runs folder, which for most is their id."""
    path: Path = request.app.state.runs / name
    outside = PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts or set(name) & set("\\\0")
    if outside or not (path / HEADER).is_file():
        raise HTTPException(HTTPStatus.NOT_FOUND, f"There is no run {name}.")
    return Run.open(path)


def play_url(request: Request, folder: Path, entry: str) -> str:
    games: Games = request.app.state.games
    return games.offer(folder, entry, request.url.port)


async def form(request: Request) -> ImmutableMultiDict[str, str]:
    return ImmutableMultiDict(parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True))
