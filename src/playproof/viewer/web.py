"""What the routes share: the runs and games that a request names, its form, and a page as its response."""

from contextlib import suppress
from http import HTTPStatus
from pathlib import Path, PurePosixPath
from urllib.parse import parse_qsl, urlencode

from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from playproof.errors import UsageError
from playproof.pages.page import Page
from playproof.results.reading import Results, read_results
from playproof.runs.folder import HEADER, Run
from playproof.runs.listing import SWEEPS, Stored
from playproof.viewer.game_server import GameOrigins
from playproof.viewer.rendering import render


def respond(request: Request, page: Page, status: int = HTTPStatus.OK) -> Response:
    def play_link(folder: Path, entry: str) -> str | None:
        if not folder.is_relative_to(request.app.state.runs):
            return None
        request.app.state.linked.add(name := lasting_name(folder.relative_to(request.app.state.runs)))
        return "/play?" + urlencode({"game": name.as_posix(), "entry": entry})

    content = render(page, request.scope["path"], served=True, play_link=play_link, runs_folder=request.app.state.runs)
    # A stored page could show, after Back, a ballot or a form that has since been sent.
    return HTMLResponse(content, status, headers={"Cache-Control": "no-store"})


def results_of(request: Request) -> Results:
    """The stored results, with the runs that a sweep has under way."""
    runs: Path = request.app.state.runs
    results = read_results(runs)
    for header in runs.glob(f"{SWEEPS}/*/*/{HEADER}"):
        with suppress(UsageError, OSError):
            if (run := Run.open(header.parent)).has_writer():
                results.runs.append(Stored(run.id, run, []))
    return results


def lasting_name(path: Path) -> Path:
    """A path within the runs folder as it will be once a sweep has moved its run out of its job's folder."""
    return Path(*path.parts[2:]) if path.parts[:1] == (SWEEPS,) else path


def inside(request: Request, name: str) -> Path:
    """A path within the runs folder. A sweep's run has the same address while it goes on and after it has ended."""
    if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts or set(name) & set("\\\0"):
        raise HTTPException(HTTPStatus.NOT_FOUND)
    runs: Path = request.app.state.runs
    places = (folder / lasting_name(Path(name)) for folder in (runs, *runs.glob(f"{SWEEPS}/[!.]*")))
    return next((place for place in places if place.exists()), runs / name)


def run_at(request: Request, name: str) -> Run:
    """A run by its path within the runs folder, which for most is their id."""
    if not ((path := inside(request, name)) / HEADER).is_file():
        raise HTTPException(HTTPStatus.NOT_FOUND, f"There is no run {name}.")
    return Run.open(path)


def play_url(request: Request, folder: Path, entry: str) -> str:
    games: GameOrigins = request.app.state.games
    return games.offer(folder, entry, request.url.port)


async def form(request: Request) -> ImmutableMultiDict[str, str]:
    return ImmutableMultiDict(parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True))
