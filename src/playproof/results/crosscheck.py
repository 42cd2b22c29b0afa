"""Checks that each score of a run agrees with the run's own header, log and model requests. Nothing is played."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from playproof.agent.events import CHANNEL
from playproof.build.events import Snapshot
from playproof.build.request import current_request
from playproof.build.scoring import build_score
from playproof.build.verifier import SnapshotCheck
from playproof.check.entrant import game_entrant
from playproof.check.kept_game import kept_game
from playproof.check.results import TRIALS, CheckRequest, CheckResult
from playproof.judge.request import JudgeRequest
from playproof.judge.results import Judgement
from playproof.marathon.ledger import Ledger
from playproof.marathon.scoring import marathon_score
from playproof.models.recording import ModelReplied, ModelRequested
from playproof.models.spending import Spending
from playproof.results.crosscheck_episodes import episode_disagreements
from playproof.results.leaderboard.admission import against_header, differences
from playproof.runs.containment import with_children
from playproof.runs.folder import Run
from playproof.runs.listing import Stored
from playproof.runs.records import Conditions, RunStatus, Score

# Facts that a later release, or an export, spells otherwise.
UNSTABLE = {"scorer", "agent_version", "marathon", "place", "local_id", "families_version", "family_digest"}
# Facts that change when a run is resumed, so that only the last score of a finished run need agree with its log.
RESUMABLE = {"limits", "steered", "stop", "standing", "model", "sampling"}
LOG = "its log"


@dataclass(frozen=True)
class Claim:
    """One score of a run."""

    run: Run
    score: Score
    is_current: bool
    """Whether nothing was done in the run after it."""

    def against(self, expected: Score) -> Iterator[str]:
        """`expected` is the score that the run's header and log would be given today."""
        for claimed, found in ((self.score.entrant, expected.entrant), (self.score.era, expected.era)):
            ignored = UNSTABLE if self.is_current else UNSTABLE | RESUMABLE
            # A free prompt may have held a path, which an export cuts short.
            ignored = ignored | {"prompt"} if found.name.startswith(("free prompt", "marathon")) else ignored
            yield from differences(_without(claimed, ignored), found.facts, LOG)
        yield from differences({"case": self.score.case}, {"case": expected.case}, LOG)
        if self.is_current and self.score.requirements != expected.requirements:
            yield "its log does not give that count of proved requirements"


def disagreements(run: Run) -> list[str]:
    scores = Stored(run.id, run, run.scores()).standing_scores()
    finished = run.ending().status is RunStatus.FINISHED
    found: list[str] = []
    for score in scores:
        claim = Claim(run, score, finished and score == run.scores()[-1])
        found += [
            *against_header(run.header, score),
            *_of_any(claim),
            *OF_KINDS.get(run.header.kind, lambda _: ())(claim),
        ]
    return list(dict.fromkeys(found))


def _of_any(claim: Claim) -> Iterator[str]:
    score, facts = claim.score, claim.score.entrant.facts
    name = facts.get("model") or facts.get("player") or facts.get("label")
    if not score.entrant.name.startswith(str(name)):
        yield f"its entrant is named {score.entrant.name!r}, and is {name!r}"
    if score.about and claim.run.header.kind != "judge":
        yield f"a {claim.run.header.kind} cannot grade another run"
    if score.spent and claim.is_current:
        replies = [event.reply for each in with_children(claim.run) for event in each.events(ModelReplied)]
        logged = Spending.of(replies)
        if score.spent.cost is not None and score.spent.cost < logged.known - 0.005:
            yield f"its score has a cost of {score.spent.cost:g} dollars, and its replies cost {logged.known:g}"


def _of_check(claim: Claim) -> Iterator[str]:
    asked, run = CheckRequest.model_validate(claim.run.header.settings), claim.run
    entrant = game_entrant(asked.label, run.header.subject, None)
    if _without(claim.score.entrant, UNSTABLE) != entrant.facts:
        yield f"its score is for {claim.score.entrant.name!r}, and its header is for {entrant.name!r}"
    yield from _against_checks(claim.score, run.child(claim.score.evidence) if claim.score.evidence else run)


def _of_build(claim: Claim) -> Iterator[str]:
    run, score, request = claim.run, claim.score, current_request(claim.run)
    replies = [event.reply for event in run.events(ModelReplied) if event.channel == CHANNEL]
    asked = [event for event in run.events(ModelRequested) if event.channel == CHANNEL]
    # A build that began with a game of the user's has that game's score if its model never answered.
    if score.value and not request.workdir and not (replies and (asked or request.agent)):
        yield "its log holds no request to a model, with the reply"
    for start in run.events(Snapshot)[:1]:
        yield from claim.against(build_score(run, request, SnapshotCheck(), start))
    yield from _against_checks(score, run.child(score.evidence) if score.evidence else None)
    if request.one_shot and not request.workdir and replies and (game := kept_game(run)):
        page = (game.folder / game.entry).read_text("utf-8", errors="replace")
        if "".join(page.split()) not in "".join(replies[0].message.text.split()):
            yield "the game that was checked is not the one in the model's reply"


def _against_checks(score: Score, check: Run | None) -> Iterator[str]:
    result = CheckResult.read(check) if check else None
    found = {"value": result.score, "value_max": result.score_max} if result else {"value": 0}
    yield from differences(dict(score), found | {"metric": "behaviour", "out_of": 100}, "its check")
    if check and result:
        yield from differences({"seed": score.seed}, check.header.settings, "its check")
        task = CheckRequest.model_validate(check.header.settings).task
        if task:
            claimed = {"case": score.case, **_without(score.era, UNSTABLE)}
            yield from differences(claimed, {"case": task.id, **task.facts}, "its check")
        if (result.suite == TRIALS) != bool(task) or not result.era.facts.items() <= score.era.facts.items():
            yield "its check was played under other conditions than its score says"


def _of_judging(claim: Claim) -> Iterator[str]:
    run, score, asked = claim.run, claim.score, JudgeRequest.model_validate(claim.run.header.settings)
    entrant = (asked.origin and asked.origin.entrant) or game_entrant(asked.label, run.header.subject, asked.place)
    if _without(score.entrant, UNSTABLE) != _without(entrant, UNSTABLE):
        yield f"its score is for {score.entrant.name!r}, and its header is for {entrant.name!r}"
    found = Judgement.read(run)
    was_graded = {
        "visual": found.visual and any(world.views for world in found.visual.worlds),
        "rubric": found.rubric and found.rubric.seats,
    }
    if was_graded.get(score.metric) and not found.used.requests:
        yield "its log holds no request to a judge"
    if found.rubric and isinstance(panel := score.era.facts.get("panel"), list):
        yield from (f"{seat.model} is not on its panel" for seat in found.rubric.seats if seat.model not in panel)


def _of_marathon(claim: Claim) -> Iterator[str]:
    ledger = Ledger.read(claim.run, with_inbox=False)
    if ledger.score is None or not ledger.kept:
        yield "its log holds no round that was kept"
    else:
        yield from claim.against(marathon_score(claim.run, ledger))


def _without(conditions: Conditions, names: set[str]) -> dict[str, object]:
    return {name: fact for name, fact in conditions.facts.items() if name not in names}


OF_KINDS: Mapping[str, Callable[[Claim], Iterable[str]]] = {
    "check": _of_check,
    "build": _of_build,
    "play": lambda claim: episode_disagreements(claim.run, claim.score),
    "judge": _of_judging,
    "marathon": _of_marathon,
}
