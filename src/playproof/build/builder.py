"""A build from its first request to its score. Run again on the same run, it repeats nothing that was finished."""

import shutil
from collections.abc import Sequence
from contextlib import closing

from playproof.agent.rules import Rule
from playproof.build.agent_build import build_with_agent
from playproof.build.context import BuildContext
from playproof.build.cost import CostMeter
from playproof.build.ending import judged_outcome
from playproof.build.events import BuildEnding, HandedOver, Purpose, Snapshot
from playproof.build.oneshot import one_shot
from playproof.build.proving import ProofChecker, freeze_requirements
from playproof.build.request import current_request
from playproof.build.scoring import build_score
from playproof.build.verifier import SnapshotCheck, Verifier, restore_best
from playproof.build.workspace import open_snapshots
from playproof.config.settings import Settings
from playproof.decisions.deciders import Decider
from playproof.decisions.log import Decisions
from playproof.models.client import Client
from playproof.proofs.asking import Judge
from playproof.runs.records import Score
from playproof.runs.writer import RunWriter


def build(
    run: RunWriter,
    settings: Settings,
    client: Client,
    decider: Decider,
    judge: Client | None = None,
    starts: Sequence[str] = (),
) -> None:
    """Fixes the requirements, has the game made, hands over its best version and scores that.

    `judge` confirms proofs, in place of the model that builds. `starts` are scenarios for the search to go on from.
    """
    request = current_request(run.run)
    cost = CostMeter(run, request.limits.cost)
    drafter = Judge(client, run, request.sampling, cost_limit_reached=cost.limit_reached)
    confirmer = Judge(judge or client, run, request.sampling, cost_limit_reached=cost.limit_reached)
    with closing(open_snapshots(run, request, settings.cache)) as snapshots:
        requirements = freeze_requirements(run, request, drafter)
        proofs = ProofChecker(run, request, settings, snapshots, confirmer, requirements)
        verifier = Verifier(run, request, settings, snapshots, starts)
        context = BuildContext(run, request, settings, client, snapshots, verifier, proofs, cost)

        start = snapshots.taken[0] if snapshots.taken else snapshots.take(0, "Start")
        ending, turns = _make_game(context, decider)
        shutil.rmtree(context.scratch, ignore_errors=True)
        check = _hand_over(context, snapshots.take(turns), ending)
        _record_score(run, build_score(run.run, request, check, start))


def _make_game(context: BuildContext, decider: Decider) -> tuple[BuildEnding, int]:
    """Returns how the work ended, and at which turn."""
    if context.request.one_shot:
        return one_shot(context), 1
    if context.request.agent:
        # The proxy's web server is slow to import.
        from playproof.build.others.other_build import build_with_other

        with context.snapshots.agent_at_work(command=""):
            return build_with_other(context, context.request.agent)
    return build_with_agent(context, Decisions(decider, context.run))


def _hand_over(context: BuildContext, last: Snapshot, ending: BuildEnding) -> SnapshotCheck:
    """Leaves the best version in the workspace, and plays its checks and its proofs."""
    run, snapshots, verifier = context.run, context.snapshots, context.verifier
    chosen = restore_best(snapshots, verifier) if Rule.HAND_OVER in context.request.rules else last
    playable = ending not in (BuildEnding.CUT_OFF, BuildEnding.NO_PAGE)
    check = verifier.verify(chosen, Purpose.SCORE) if playable else SnapshotCheck()
    context.proofs.settle(chosen, verifier.leads(check))
    game_lines, test_lines = snapshots.lines(chosen)
    run.log(
        HandedOver(
            outcome=judged_outcome(ending, run.run),
            snapshot=chosen,
            instead_of=None if chosen.tree == last.tree else last,
            game_lines=game_lines,
            test_lines=test_lines,
        )
    )
    return check


def _record_score(run: RunWriter, score: Score) -> None:
    """A resumed build that has nothing new to say is not scored twice."""
    earlier = run.run.scores()
    if not earlier or _substance(earlier[-1]) != _substance(score):
        run.score(score)


def _substance(score: Score) -> object:
    return score.era, score.evidence, score.requirements, score.spent.tokens if score.spent else None
