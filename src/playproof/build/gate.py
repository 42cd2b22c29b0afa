"""The game as the agent's work: kept after every turn, and played whenever the model says that it is done."""

from contextlib import suppress

from playproof.agent.rules import Rule
from playproof.agent.tools.tool import readable
from playproof.agent.work import Feedback, WorkStatus
from playproof.build.context import BuildContext
from playproof.build.events import Purpose
from playproof.build.verifier import SnapshotCheck
from playproof.build.wording import PROMPTS
from playproof.check.replaying import VARIES
from playproof.check.results import Status
from playproof.errors import HarnessError
from playproof.models.chat import Image
from playproof.proofs.leads import abridged

# How long the work may go without being played, as a share of the budget of time or of turns.
UNPLAYED_SHARE = 0.1
FEWEST_UNPLAYED_TURNS, MOST_UNPLAYED_TURNS = 8, 40
MOST_PICTURES = 4
SHOWS_THE_WORLD = "renders"


class GameWork:
    def __init__(self, context: BuildContext) -> None:
        self._run, self._request, self._client = context.run, context.request, context.client
        self._snapshots, self._verifier = context.snapshots, context.verifier
        self._proofs = context.proofs
        self._turn = context.snapshots.taken[-1].turn
        self._last_played = (self._turn, context.run.seconds)

    def keep(self, turn: int) -> Feedback | None:
        self._turn = turn
        snapshot = self._snapshots.take(turn)
        if not self._play_is_due():
            return None
        self._last_played = (turn, self._run.seconds)
        if not snapshot.has_page:
            return Feedback(False, PROMPTS.render("no-page")) if Rule.DRAFT_FIRST in self._request.rules else None
        if Rule.SPOT_CHECK in self._request.rules and not self._verifier.verdict_on(snapshot):
            # Nobody asked for this play, so a fault in it need not end the run. The gate will meet one that lasts.
            with suppress(HarnessError):
                return self.play(Purpose.SPOT_CHECK, turn)
        return None

    def gate(self) -> Feedback:
        checks = self.play(Purpose.GATE, self._turn)
        if not checks.passed:
            return checks
        unproved = self._proofs.gate(self._snapshots.take(self._turn))
        return unproved or checks

    def play(self, purpose: Purpose, turn: int) -> Feedback:
        played = self._verifier.verify(self._snapshots.take(turn), purpose)
        self._last_played = (turn, self._run.seconds)
        feedback = describe(played, purpose, sees=self._client.sees)
        return Feedback(True, feedback.text) if feedback.passed and purpose is Purpose.GATE else feedback

    def play_scenario(self, text: str, turn: int) -> Feedback:
        played = self._verifier.play_scenario(self._snapshots.take(turn), text)
        return describe(played, "scenario", sees=self._client.sees)

    def status(self) -> WorkStatus:
        history, best = self._verifier.history, self._verifier.best()
        if not best:
            return WorkStatus(changed_at=self._snapshots.changed_at)
        latest = history[-1][1]
        return WorkStatus(
            passed=latest.merit,
            failing=latest.failing,
            best_passed=best.merit,
            gained_at=next(seconds for seconds, verified in history if verified.merit == best.merit),
            changed_at=self._snapshots.changed_at,
            can_roll_back=bool(best.passed) and best.snapshot.tree != self._snapshots.taken[-1].tree,
        )

    def files(self) -> list[str]:
        return sorted(map(readable, self._snapshots.names()))

    def roll_back(self) -> str:
        best = self._verifier.best()
        if not best:
            return ""
        changed = self._snapshots.restore(best.snapshot, self._turn)
        self._verifier.verify(self._snapshots.take(self._turn), Purpose.SPOT_CHECK)
        return readable(PROMPTS.render("rolled-back", best=best, changed=changed))

    def _play_is_due(self) -> bool:
        limits, (turn, seconds) = self._request.limits, self._last_played
        turns = UNPLAYED_SHARE * limits.turns if limits.turns else MOST_UNPLAYED_TURNS
        if self._turn - turn >= min(MOST_UNPLAYED_TURNS, max(FEWEST_UNPLAYED_TURNS, turns)):
            return True
        return self._run.seconds - seconds >= UNPLAYED_SHARE * 60 * limits.minutes


def describe(played: SnapshotCheck, occasion: str, *, sees: bool) -> Feedback:
    """A check in words for the model, with pictures if it sees. `occasion` is a `Purpose`, or "scenario"."""
    result = played.result
    verdicts = (result.scenarios if occasion == "scenario" else result.binding_checks) if result else ()
    by_status = {status.value: [verdict for verdict in verdicts if verdict.status is status] for status in Status}
    passed = result is not None and all(verdict.id == VARIES for verdict in by_status["fail"] + by_status["blocked"])
    telling = by_status["fail"] + by_status["inconclusive"]
    telling += [verdict for verdict in by_status["pass"] if verdict.id == SHOWS_THE_WORLD or occasion == "scenario"]
    taken = [(verdict.id, picture) for verdict in telling for picture in verdict.pictures] if sees else []
    # A scenario's last pictures are those of its failure.
    pictures = taken[-MOST_PICTURES:] if occasion == "scenario" else taken[:MOST_PICTURES]
    was_asked = occasion in ("scenario", Purpose.PLAYTEST)
    logs = result.logs if result and (was_asked or not passed) else ()
    text = PROMPTS.render(
        "findings",
        log_lines=[line for log in logs for line in log.lines],
        occasion=occasion,
        problem=played.problem,
        passed=passed,
        total=len(verdicts),
        unreached=[each for each in result.checks if each not in verdicts] if result else (),
        scenarios={name: abridged(text) for name, text in played.found.items()},
        explored=result.explored if result else None,
        verdicts=by_status,
        advisories=result.advisories if result else (),
        pictures=pictures,
        taken=len(taken),
    )
    return Feedback(passed, text, tuple(Image(path=f"{played.check}/{picture.path}") for _, picture in pictures))
