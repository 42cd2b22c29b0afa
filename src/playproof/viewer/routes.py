"""The served site's addresses."""

from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from playproof.pages.page import REPORT
from playproof.pages.pictures import TYPES, LinkedPictures, file_within
from playproof.runs.folder import EVENTS, Run
from playproof.viewer import comparing, lists, review
from playproof.viewer.rendering import assets, play_page, run_page
from playproof.viewer.web import inside, play_url, respond, results_of, run_at


def _static(request: Request) -> Response:
    name = request.path_params["name"]
    if not (text := assets().get(name)):
        raise HTTPException(HTTPStatus.NOT_FOUND)
    return Response(text, media_type="text/css" if name.endswith(".css") else "text/javascript")


def _list(request: Request) -> Response:
    name = request.path_params.get("name", "index.html")
    if not (page := name.endswith(".html") and lists.page(name, results_of(request))):
        raise HTTPException(HTTPStatus.NOT_FOUND, "There is no such page.")
    return respond(request, page)


def _report(request: Request) -> Response:
    name = request.path_params["run"]
    run = run_at(request, name)
    page = run_page(run, LinkedPictures(run.path), version=_version_of(run), review_link=f"/review/{quote(name)}")
    return respond(request, page)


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
    """Plays only a game that a page has linked to."""
    folder, entry = request.query_params.get("game", ""), request.query_params.get("entry", "")
    if not (path := inside(request, folder)).is_dir() or Path(folder) not in request.app.state.linked:
        raise HTTPException(HTTPStatus.NOT_FOUND, "Open this game from its run's page, or from Games.")
    url = play_url(request, path, entry)
    return respond(request, play_page(path, Path(folder), url=url, worker=None, own_tab=True))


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
