"""Two builds side by side, played blind and voted on."""

import random
import secrets
from collections import defaultdict
from itertools import combinations

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from playproof.errors import UsageError
from playproof.results.leaderboard.votes import Choice, Vote, cast
from playproof.runs.listing import Stored
from playproof.viewer.lists import PlayableBuild, builds
from playproof.viewer.rendering import site_page
from playproof.viewer.web import form, play_url, respond, results_of

# A pair is drawn from this many builds of each era.
MOST_CANDIDATES = 40


def show(request: Request) -> Response:
    """The page holds only a ballot's number, so nothing in it tells who built which."""
    runs, named = results_of(request).runs, request.query_params.getlist("run")
    if named:
        chosen = list(builds([stored for stored in runs if stored.name in named]))
        if len(chosen) != 2:
            raise UsageError("Choose exactly two builds in the gallery.")
    else:
        chosen = _draw(runs)
    random.shuffle(chosen)
    ballot = secrets.token_hex(8)
    request.app.state.ballots[ballot] = chosen
    urls = [play_url(request, build.game.folder, build.game.entry) for build in chosen]
    return respond(request, site_page("compare", ballot=ballot, urls=urls, revealed=None))


async def vote(request: Request) -> Response:
    given = await form(request)
    ballot = given.get("ballot", "")
    pair: list[PlayableBuild] = request.app.state.ballots.get(ballot, [])
    if len(pair) != 2 or given.get("choice") not in set(Choice):
        raise UsageError("This pair is no longer on show. Open Compare again.")
    left, right = (build.stored.run.id for build in pair)
    made = Vote(ballot=ballot, left=left, right=right, choice=Choice(given["choice"]))
    await run_in_threadpool(cast, request.app.state.runs, made)
    return respond(request, site_page("compare", revealed=pair, choice=made.choice))


def _draw(runs: list[Stored]) -> list[PlayableBuild]:
    """Two builds that were asked the same, by different entrants."""
    eras = defaultdict(list)
    for stored in runs:
        if stored.score:
            eras[stored.score.era.id].append(stored)
    for era in random.sample(list(eras.values()), len(eras)):
        some = builds(random.sample(era, min(len(era), MOST_CANDIDATES)))
        for one, other in combinations(some, 2):
            if one.score.entrant.id != other.score.entrant.id:
                return [one, other]
    return []
