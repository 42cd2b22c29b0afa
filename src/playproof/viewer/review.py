"""The page where a person reviews a marathon."""

from http import HTTPStatus

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from playproof.config.datafiles import validate
from playproof.errors import UsageError
from playproof.marathon.ledger import Ledger
from playproof.marathon.note_taking import leave_note
from playproof.marathon.notes import Note
from playproof.marathon.reviews import doubts, owed_reviews
from playproof.runs.containment import require_contained
from playproof.viewer.rendering import site_page
from playproof.viewer.web import form, play_url, respond, run_at

# The fields of the form that are lists of ticked boxes.
TICKED = ("confirm", "close")


def show(request: Request, given: ImmutableMultiDict[str, str] | None = None, problem: str = "") -> Response:
    """With a problem, the form comes back as it was filled in."""
    ledger = Ledger.read(run_at(request, request.path_params["run"]))
    require_contained(ledger.run)
    if not ledger.kept:
        raise UsageError("This marathon has no build to review yet. Wait for round 0 to end.")
    row = next((row for row in ledger.rows if str(row.number) == request.query_params.get("round")), ledger.kept)
    page = site_page(
        "review",
        name=request.path_params["run"],
        ledger=ledger,
        row=row,
        url=play_url(request, ledger.run.path / row.game, row.entry) if row.entry else None,
        doubts=doubts(ledger),
        owed=owed_reviews(ledger),
        given=given or ImmutableMultiDict(),
        problem=problem,
    )
    return respond(request, page, HTTPStatus.BAD_REQUEST if problem else HTTPStatus.OK)


async def take(request: Request) -> Response:
    given = await form(request)
    values = {name: given.getlist(name) if name in TICKED else value for name, value in given.items() if value.strip()}
    if "feature" not in values:
        values.pop("mark", None)
    try:
        run = run_at(request, request.path_params["run"])
        await run_in_threadpool(leave_note, run, validate(values, Note, "The form"))
    except UsageError as error:
        return await run_in_threadpool(show, request, given, str(error))
    return RedirectResponse(request.url.include_query_params(saved=1), HTTPStatus.SEE_OTHER)
