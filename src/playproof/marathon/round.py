"""One round: build, verify in a cascade, and keep the build or go back. A phase that is logged is never run again."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from playproof.judge.rubric import Marks
from playproof.marathon.adversary import challenge
from playproof.marathon.building import build_lanes, build_repair, first_build
from playproof.marathon.claims import price, prove_claims
from playproof.marathon.context import MarathonContext
from playproof.marathon.diagnosis import diagnose
from playproof.marathon.events import (
    Built,
    Challenged,
    Closed,
    Diagnosed,
    Inspected,
    PanelReason,
    PanelSat,
    Phase,
    Priced,
    Proved,
    RoundOutcome,
    RoundPlanned,
)
from playproof.marathon.inspection import inspect
from playproof.marathon.panel import hold_panel
from playproof.marathon.spending import Spend
from playproof.marathon.versions import commit
from playproof.proofs.runner import ScenarioRunner

P = TypeVar("P", bound=Phase)


@dataclass(frozen=True)
class Round:
    """The phases of one round, in order."""

    context: MarathonContext
    number: int

    def play_first(self) -> None:
        context = self.context
        built = self._once(Built, lambda: first_build(context))
        with context.scenario_runner(built.version) as runner:
            inspected = self._once(Inspected, lambda: inspect(context, runner, built))
            panel = self._once(PanelSat, lambda: hold_panel(context, runner, 0, inspected, PanelReason.FIRST))
        self._close(RoundOutcome.KEPT, panel.marks)

    def play(self, plan: RoundPlanned) -> None:
        context = self.context
        built = self._once(Built, lambda: build_lanes(context, plan))
        inspected = self._keep_unless_regressed(plan, built)
        if not inspected.regressions:
            return
        diagnosis = self._once(Diagnosed, lambda: diagnose(context, built, inspected))
        repaired = self._once(Built, lambda: build_repair(context, built, diagnosis), repair=True)
        if self._keep_unless_regressed(plan, repaired).regressions:
            self._roll_back()

    def _keep_unless_regressed(self, plan: RoundPlanned, built: Built) -> Inspected:
        """Inspects a build. If nothing has regressed, judges it on the same warm browsers and ends the round."""
        with self.context.scenario_runner(built.version) as runner:
            inspected = self._once(Inspected, lambda: inspect(self.context, runner, built), repair=built.repair)
            if not inspected.regressions:
                marks = self._judge(runner, plan, built, inspected) if inspected.boots else {}
                self._close(RoundOutcome.REPAIRED if built.repair else RoundOutcome.KEPT, marks)
        return inspected

    def _judge(self, runner: ScenarioRunner, plan: RoundPlanned, built: Built, inspected: Inspected) -> Marks:
        context = self.context
        proved = self._once(Proved, lambda: prove_claims(context, runner, plan, inspected))
        priced = self._once(Priced, lambda: price(context, plan, proved))
        breaks = self._once(Challenged, lambda: challenge(context, runner, plan, built, proved)).breaks
        marks = context.ledger.marks | priced.marks
        if not (occasion := self._occasion(disputed=any(marks.get(each.feature or "") for each in breaks))):
            return marks
        return self._once(PanelSat, lambda: hold_panel(context, runner, self.number, inspected, occasion, breaks)).marks

    def _occasion(self, *, disputed: bool) -> PanelReason | None:
        """The two judges disagree when one has broken what the other lets stand."""
        held = [row.number for row in self.context.ledger.rows if row.panel and row.panel.seats]
        if not held:
            return PanelReason.FIRST
        if self.number - held[-1] >= self.context.request.method.panel_every:
            return PanelReason.SCHEDULED
        return PanelReason.DISAGREEMENT if disputed else None

    def _roll_back(self) -> None:
        run, ledger = self.context.run, self.context.ledger
        assert ledger.kept
        commit(run, run.path / ledger.kept.game, self.number, f"Round {self.number}: go back to {ledger.kept.number}")
        self._close(RoundOutcome.ROLLED_BACK, ledger.marks)

    def _close(self, outcome: RoundOutcome, marks: Marks) -> None:
        run, ledger = self.context.run, self.context.ledger
        score = ledger.review.score(ledger.rubric, marks)
        run.log(Closed(round=self.number, outcome=outcome, marks=dict(marks), score=score, spent=Spend.read(run.run)))

    def _once(self, kind: type[P], work: Callable[[], P], *, repair: bool = False) -> P:
        return self.context.run.once(kind, work, round=self.number, repair=repair)
