"""A build from its first request to its score. Run again on the same run, it repeats nothing that was finished."""

from contextlib import closing

from playproof.agent.rules import Rule
from playproof.build.agent_build import build_with_agent
from playproof.build.context import BuildContext
from playproof.build.cost import CostMeter
from playproof.build.ending import judged_outcome
from playproof.build.events import BuildEnding, HandedOver, Purpose
from playproof.build.handover import restore_best
from playproof.build.oneshot import one_shot
from playproof.build.proving import Proving
from playproof.build.request import current_request
from playproof.build.scoring import build_score
from playproof.build.verifier import SnapshotCheck, Verifier
from playproof.build.workspace import open_snapshots
from playproof.config.settings import Settings
from playproof.decisions.answers import Decider
from playproof.decisions.log import Decisions
from playproof.models.client import Client
from playproof.proofs.asking import Judge
from playproof.runs.records import Score
from playproof.runs.writer import RunWriter


def build(run: RunWriter, settings: Settings, client: Client, decider: Decider, judge: Client | None = None) -> None:
    """`judge` confirms proofs, in place of the model that builds."""
    request = current_request(run.run)
    cost = CostMeter(run, request.limits.cost)
    drafter, confirmer = (
        Judge(each, run, request.sampling, cost_limit_reached=cost.limit_reached) for each in (client, judge or client)
    )
    with closing(open_snapshots(run, request, settings.cache)) as snapshots:
        proving = Proving(run, request, settings, snapshots, confirmer)
        proving.freeze(drafter)
        verifier = Verifier(run, request, settings, snapshots)
        _build_and_score(BuildContext(run, request, settings, client, snapshots, verifier, proving, cost), decider)


def _build_and_score(site: BuildContext, decider: Decider) -> None:
    run, request, snapshots = site.run, site.request, site.snapshots
    start = snapshots.taken[0] if snapshots.taken else snapshots.take(0, "Start")

    outcome, turns = _make(site, decider)

    last = snapshots.take(turns)
    chosen = restore_best(snapshots, site.verifier) if Rule.HAND_OVER in request.rules else last
    played = (
        SnapshotCheck()
        if outcome in (BuildEnding.CUT_OFF, BuildEnding.NO_PAGE)
        else site.verifier.verify(chosen, Purpose.SCORE)
    )
    site.proving.hand_over(chosen)
    outcome = judged_outcome(outcome, run.run)
    game_lines, test_lines = snapshots.lines(chosen)
    instead_of = None if chosen.tree == last.tree else last
    run.log(
        HandedOver(
            outcome=outcome, snapshot=chosen, instead_of=instead_of, game_lines=game_lines, test_lines=test_lines
        )
    )
    score = build_score(run.run, request, played, start)
    if not any(_says_the_same(score, old) for old in run.run.scores()[-1:]):
        run.score(score)


def _make(site: BuildContext, decider: Decider) -> tuple[BuildEnding, int]:
    if site.request.one_shot:
        return one_shot(site), 1
    if site.request.agent:
        # The proxy's web server is slow to import.
        from playproof.build.others.other_build import build_with_other

        with site.snapshots.agent_at_work(command=""):
            return build_with_other(site, site.request.agent)
    return build_with_agent(site, Decisions(decider, site.run))


def _says_the_same(new: Score, old: Score) -> bool:
    same_tokens = (new.spent and new.spent.tokens) == (old.spent and old.spent.tokens)
    return same_tokens and (new.era, new.evidence, new.requirements) == (old.era, old.evidence, old.requirements)
