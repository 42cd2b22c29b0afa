"""The served site's addresses."""

from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote, urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from playproof.results.report.page import REPORT
from playproof.results.report.pictures import TYPES, file_within
from playproof.runs.folder import EVENTS, Run
from playproof.viewer import comparing, pages, review
from playproof.viewer.assets import asset
from playproof.viewer.web import inside, page, play_url, results_of, run_at


def _static(request: Request) -> Response:
    name = request.path_params["name"]
    if not (file := asset(name)):
        raise HTTPException(HTTPStatus.NOT_FOUND)
    return Response(file.read_bytes(), media_type="text/css" if name.endswith(".css") else "text/javascript")


def _list(request: Request) -> Response:
    if not (shown := pages.LISTS.get(request.path_params.get("name", "index.html"))):
        raise HTTPException(HTTPStatus.NOT_FOUND)
    return _show(request, shown(results_of(request)))


def _report(request: Request) -> Response:
    run = run_at(request, name := request.path_params["run"])
    version = _version_of(run)
    template, values = pages.report(run, pages.Linked(run))
    return _show(request, (template, values | {"version": version, "review_link": f"/review/{quote(name)}"}))


def _version(request: Request) -> Response:
    """Changes whenever the run's page would, so that a page that follows it knows when to ask again."""
    return PlainTextResponse(_version_of(run_at(request, request.path_params["run"])))


def _version_of(run: Run) -> str:
    return f"{(run.path / EVENTS).stat().st_size}-{run.has_writer()}"


def _picture(request: Request) -> Response:
    file = inside(request, request.path_params["path"])
    if file.suffix not in TYPES or not file_within(file.parent, file.name):
        raise HTTPException(HTTPStatus.NOT_FOUND)
    return FileResponse(file, media_type=TYPES[file.suffix])


def _play(request: Request) -> Response:
    """Only a game that a page has linked to."""
    folder, entry = request.query_params.get("game", ""), request.query_params.get("entry", "")
    if not (path := inside(request, folder)).is_dir() or path not in request.app.state.linked:
        raise HTTPException(HTTPStatus.NOT_FOUND, "Open this game from its run's page, or from the gallery.")
    return page(request, "play.html.jinja", url=play_url(request, path, entry))


def _show(request: Request, shown: pages.Page) -> Response:
    def play_link(folder: Path, entry: str) -> str | None:
        if not folder.is_relative_to(request.app.state.runs):
            return None
        request.app.state.linked.add(folder)
        return "/play?" + urlencode({"game": folder.relative_to(request.app.state.runs).as_posix(), "entry": entry})

    return page(request, shown[0], HTTPStatus.OK, play_link=play_link, **shown[1])


ROUTES = [
    Route("/", _list),
    Route("/static/{name}", _static),
    Route("/play", _play),
    Route("/compare", comparing.show),
    Route("/compare", comparing.vote, methods=["POST"]),
    Route("/review/{run:path}", review.show),
    Route("/review/{run:path}", review.take, methods=["POST"]),
    Route(f"/runs/{{run:path}}/{REPORT}", _report),
    Route("/runs/{run:path}/version", _version),
    Route("/runs/{path:path}", _picture),
    Route("/{name}", _list),
]
