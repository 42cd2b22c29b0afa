"""The page where a person reviews a marathon."""

import secrets
from http import HTTPStatus

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from playproof.config.datafiles import validate
from playproof.errors import PlayproofError, UsageError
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
    saved = request.query_params.get("saved")
    fresh = {"form": secrets.token_hex(8), "by": ledger.review.notes[-1].by if saved and ledger.review.notes else ""}
    page = site_page(
        "review",
        name=request.path_params["run"],
        ledger=ledger,
        row=row,
        url=play_url(request, ledger.run.path / row.game, row.entry) if row.entry else None,
        doubts=doubts(ledger),
        owed=owed_reviews(ledger),
        given=given or ImmutableMultiDict(fresh),
        problem=problem,
        saved=next((each.note for each in reversed(ledger.letters) if each.form == saved and not problem), None),
    )
    return respond(request, page, HTTPStatus.BAD_REQUEST if problem else HTTPStatus.OK)


async def take(request: Request) -> Response:
    return await run_in_threadpool(_take, request, await form(request))


def _take(request: Request, given: ImmutableMultiDict[str, str]) -> Response:
    values = {name: given.getlist(name) if name in TICKED else value for name, value in given.items() if value.strip()}
    values.pop("form", None)
    if "feature" not in values:
        values.pop("mark", None)
    try:
        note = validate(values, Note, "The form")
        with request.app.state.reviewing:
            leave_note(run_at(request, request.path_params["run"]), note, form=given.get("form", ""))
    except (PlayproofError, OSError) as error:
        return show(request, given, str(error))
    # The page stays on the round that is being played, even if a newer one has ended meanwhile.
    shown = request.url.include_query_params(saved=given.get("form", ""), round=given.get("round", ""))
    return RedirectResponse(shown, HTTPStatus.SEE_OTHER)
