"""Shares out a budget of work among the checks of a suite, so that even the heaviest game soon has its verdict."""

import math
from dataclasses import replace

from playproof.browser.budget import OutOfBudgetError, WorkBudget
from playproof.browser.tab import Tab
from playproof.player.findings import Finding
from playproof.suites.suite import Check, CheckContext

# Work, in the seconds that it takes on a standard machine.
WHOLE_SUITE = 130.0
ONE_CHECK = 50.0
KEPT_FOR_EACH_LATER_CHECK = 2.0
OPENING = 70.0
LOADS = 10.0
FINGERPRINT = 25.0
RETRY = 30.0
# The other checks mean little without these, so they may spend more than one check's share.
FOUNDATIONS = ("starts", "renders")


class SuiteBudget:
    """The budget of one game's checks, from the opening of its page. What one check does not spend, later ones may."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._work = tab.clock.budget = WorkBudget()
        self._work.allow(OPENING, in_all=OPENING)
        self._never_started = self._left_loading = False

    def lift(self) -> None:
        self._tab.clock.budget = None

    def allow(self, context: CheckContext, check: Check | None, most: float) -> None:
        """Allows a check `most`, less what the later ones need. None is for what comes after the last."""
        checks = context.suite.checks
        if not self._tab.clock.budget:
            return
        if check is checks[0]:  # However long the game took to load, `loads` can say that it did.
            self._work.allow(LOADS, in_all=math.inf)
        else:
            later = len(checks) - checks.index(check) if check else 0
            self._work.allow(most, in_all=WHOLE_SUITE - KEPT_FOR_EACH_LATER_CHECK * later)

    def play(self, context: CheckContext, check: Check) -> Finding:
        """Plays a check with its retry. It is inconclusive if it spends its share before it has a finding."""
        tab, suite = self._tab, context.suite
        if self._never_started and check.needs:
            return _inconclusive(context, "The budget of work was spent before the game was in play.")
        self.allow(context, check, math.inf if check.id in FOUNDATIONS else ONE_CHECK)
        setup, pages, frames = tab.window.setup, tab.pages_loaded, len(tab.clock.work)
        finding = None
        try:
            if self._left_loading and not any(map(context.failed, check.needs)):
                tab.replay(context.in_play)
                self._left_loading, pages = False, tab.pages_loaded
            finding = context.play(check)
            if suite.retry and not finding.holds and not finding.blocked:
                self.allow(context, check, RETRY)
                finding = suite.retry(context, check, finding)
        except OutOfBudgetError as error:
            self._never_started |= check.id == "starts"
            if tab.pages_loaded != pages:
                self._left_loading = True
                context.player.forget_world()
                context.forget("at_rest", "first_jump")
            tab.window.prepare(setup)
            self.let_go()
            spent = "budget of work" if error.by_count else "budget of processor time"
            if finding:
                finding = replace(finding, detail=f"{finding.detail} Its {spent} did not reach to other worlds.")
            else:
                played = len(tab.clock.work) - frames
                detail = f"The game is too heavy to tell: this check spent its {spent} in {played:,} frames."
                finding = _inconclusive(context, detail)
            context.findings[check.id] = finding
        return finding

    def let_go(self) -> None:
        """Ends what was under way when the budget ran out."""
        for held in sorted(self._tab.input.held, key=str):
            self._tab.input.hold(held, False)
        self._tab.clock.pay_in_full(False)


def _inconclusive(context: CheckContext, detail: str) -> Finding:
    return Finding(None, detail, (context.player.last_seen(),) if context.player.album else ())
