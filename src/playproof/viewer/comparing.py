"""Two builds side by side, played blind and voted on."""

import random
import secrets
from collections import defaultdict
from http import HTTPStatus
from itertools import combinations

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from playproof.errors import UsageError
from playproof.results.leaderboard.votes import Choice, Vote, cast, read_votes
from playproof.runs.listing import Stored
from playproof.viewer.lists import PlayableBuild, builds
from playproof.viewer.rendering import site_page
from playproof.viewer.web import form, play_url, respond, results_of

# A pair is drawn from this many builds of each era.
MOST_CANDIDATES = 40


def show(request: Request) -> Response:
    """Each pair has an address of its own, so that Back comes to the same games. It does not tell who built them."""
    if not (ballot := request.query_params.get("ballot")):
        return _new_ballot(request)
    pair = _pair(request, ballot)
    page = site_page(
        "compare",
        ballot=ballot,
        pair=pair,
        urls=[play_url(request, build.game.folder, build.game.entry) for build in pair],
        vote=next((each for each in read_votes(request.app.state.runs)[0] if each.ballot == ballot), None),
    )
    return respond(request, page)


async def vote(request: Request) -> Response:
    given = await form(request)
    ballot = given.get("ballot", "")
    left, right = (build.stored.run.id for build in _pair(request, ballot))
    if given.get("choice") not in set(Choice):
        raise UsageError("Choose A, B or a tie.")
    made = Vote(ballot=ballot, left=left, right=right, choice=Choice(given["choice"]))
    await run_in_threadpool(cast, request.app.state.runs, made)
    return RedirectResponse(f"/compare?ballot={ballot}", HTTPStatus.SEE_OTHER)


def _pair(request: Request, ballot: str) -> list[PlayableBuild]:
    pair: list[PlayableBuild] | None = request.app.state.ballots.get(ballot)
    if not pair:
        raise UsageError("This pair is no longer on show, since the viewer was started again. Open Compare again.")
    return pair


def _new_ballot(request: Request) -> Response:
    runs, named = results_of(request).runs, request.query_params.getlist("run")
    if named:
        pair = list(builds([stored for stored in runs if stored.name in named]))
        if len(pair) != 2:
            raise UsageError("Tick exactly two games to compare.")
        if reason := _why_not(*pair):
            raise UsageError(f"These two cannot be voted on: {reason}. Go back, and tick two others.")
    elif not (pair := _draw(runs)):
        return respond(request, site_page("compare", pair=[]))
    request.app.state.ballots[ballot := secrets.token_hex(8)] = random.sample(pair, 2)
    return RedirectResponse(f"/compare?ballot={ballot}", HTTPStatus.SEE_OTHER)


def _why_not(one: PlayableBuild, other: PlayableBuild) -> str | None:
    """Why a vote between two builds would not be counted, or would not be fair."""
    if one.score.era.id != other.score.era.id:
        return "they are of different eras, and a vote counts only within one"
    if one.prompt != other.prompt:
        return "they were built from different prompts"
    if one.score.entrant.id == other.score.entrant.id:
        return "one entrant made both"
    return None


def _draw(runs: list[Stored]) -> list[PlayableBuild]:
    """Two builds of one prompt. Games that were only checked have none, and may have nothing in common."""
    eras = defaultdict(list)
    for stored in runs:
        if stored.score:
            eras[stored.score.era.id].append(stored)
    for era in random.sample(list(eras.values()), len(eras)):
        some = [build for build in builds(random.sample(era, min(len(era), MOST_CANDIDATES))) if build.prompt]
        for one, other in combinations(some, 2):
            if not _why_not(one, other):
                return [one, other]
    return []
