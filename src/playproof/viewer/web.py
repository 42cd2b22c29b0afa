"""What every route has to hand."""

from contextlib import suppress
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from urllib.parse import parse_qsl

from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from playproof.errors import UsageError
from playproof.results.reading import Results, read_results
from playproof.runs.folder import HEADER, Run
from playproof.runs.listing import SWEEPS, Stored
from playproof.viewer.games import Games
from playproof.viewer.rendering import render


def page(request: Request, template: str, status: int = HTTPStatus.OK, **values: object) -> Response:
    return HTMLResponse(render(template, request.scope["path"], served=True, **values), status)


def results_of(request: Request) -> Results:
    """With the runs that a sweep has under way."""
    runs: Path = request.app.state.runs
    results = read_results(runs)
    for header in runs.glob(f"{SWEEPS}/*/*/{HEADER}"):
        with suppress(UsageError, OSError):
            if (run := Run.open(header.parent)).has_writer():
                results.runs.append(Stored(header.parent.relative_to(runs).as_posix(), run, []))
    return results


def inside(request: Request, name: str) -> Path:
    """A path within the runs folder."""
    if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts or set(name) & set("\\\0"):
        raise HTTPException(HTTPStatus.NOT_FOUND)
    return Path(request.app.state.runs, name)


def run_at(request: Request, name: str) -> Run:
    """A run by its path within the runs folder, which for most is their id."""
    if not ((path := inside(request, name)) / HEADER).is_file():
        raise HTTPException(HTTPStatus.NOT_FOUND, f"There is no run {name}.")
    return Run.open(path)


def play_url(request: Request, folder: Path, entry: str) -> str:
    games: Games = request.app.state.games
    return games.offer(folder, entry, request.url.port)


async def form(request: Request) -> ImmutableMultiDict[str, str]:
    return ImmutableMultiDict(parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True))
