"""A build from its first request to its score. Run again on the same run, it repeats nothing that was finished."""

from playproof.agent.rules import Rule
from playproof.build.agent_build import build_with_agent
from playproof.build.events import HandedOver, Outcome, Purpose, Snapshot
from playproof.build.handover import best_version
from playproof.build.oneshot import one_shot
from playproof.build.proving import Proving
from playproof.build.request import current_request
from playproof.build.scoring import build_score
from playproof.build.site import Site
from playproof.build.snapshots import Snapshots
from playproof.build.verifier import Played, Verifier
from playproof.build.workspace import open_workspace
from playproof.config.settings import Settings
from playproof.decisions.answers import Decider
from playproof.decisions.log import Decisions
from playproof.judges.asking import Judge
from playproof.models.client import Client
from playproof.runs.writer import RunWriter


def build(run: RunWriter, settings: Settings, client: Client, decider: Decider, judge: Client | None = None) -> None:
    """`judge` confirms proofs, in place of the model that builds."""
    request = current_request(run.run)
    snapshots = Snapshots(run, open_workspace(run.run, request))
    proving = Proving(run, request, settings, snapshots, Judge(judge or client, run, request.sampling))
    proving.freeze(Judge(client, run, request.sampling))
    site = Site(run, request, settings, client, snapshots, Verifier(run, request, settings, snapshots), proving)
    start = snapshots.taken[0] if snapshots.taken else snapshots.take(0, "Start")

    outcome, turns = _make(site, decider)

    last = snapshots.take(turns)
    chosen = _hand_over(site, last)
    played = Played() if outcome in (Outcome.CUT_OFF, Outcome.NO_PAGE) else site.verifier.verify(chosen, Purpose.SCORE)
    proving.hand_over(chosen)
    game_lines, test_lines = snapshots.lines(chosen)
    instead_of = None if chosen == last else last
    run.log(
        HandedOver(
            outcome=outcome, snapshot=chosen, instead_of=instead_of, game_lines=game_lines, test_lines=test_lines
        )
    )
    score = build_score(run.run, request, played, start)
    if not any((score.era, score.evidence) == (old.era, old.evidence) for old in run.run.scores()[-1:]):
        run.score(score)


def _make(site: Site, decider: Decider) -> tuple[Outcome, int]:
    if site.request.one_shot:
        return one_shot(site), 1
    if site.request.agent:
        # The proxy's web server is slow to import.
        from playproof.build.others.other_build import build_with_other

        return build_with_other(site, site.request.agent)
    return build_with_agent(site, Decisions(decider, site.run))


def _hand_over(site: Site, last: Snapshot) -> Snapshot:
    chosen = best_version(site.snapshots, site.verifier) if Rule.HAND_OVER in site.request.rules else last
    if chosen != last:
        site.snapshots.restore(chosen, last.turn)
    return chosen
