"""The suite for any game that is not a voxel world: the basic suite, and what the explorer finds in long play."""

from dataclasses import replace

from playproof.explore import bad_restarts, faults, milestones
from playproof.explore.dead_controls import dead_control
from playproof.explore.summary import minutes_of
from playproof.player.findings import Finding
from playproof.suites import basic, page
from playproof.suites.suite import Check, CheckContext


def controls(context: CheckContext) -> Finding:
    """The explorer can say which control is dead, where the basic check only finds that none works."""
    context.player.tab.replay(context.in_play)  # The game may have been lost during the checks before this one.
    any_works = context.controls
    return dead_control(context.explorer) or any_works


def no_errors(context: CheckContext) -> Finding:
    explorer, started = context.explorer, not context.failed("starts")
    minutes = minutes_of(explorer.search) if started else 0
    if crash := faults.crash(explorer):
        return crash
    if started and minutes < 1:  # The search may not have been able to play it.
        context.player.tab.replay(context.in_play)
        return page.no_errors(context)
    return page.errors_so_far(context, f"{minutes:g} minutes")


_BASIC = {check.id: check for check in basic.SUITE.checks}

SUITE = replace(
    basic.SUITE,
    name="gameplay",
    checks=(
        *(_BASIC[name] for name in ("loads", "starts", "renders", "smooth")),
        Check("controls", controls),
        Check("fair_start", lambda context: faults.unfair_start(context.explorer)),
        Check("no_dead_end", lambda context: faults.dead_end(context.explorer)),
        Check("no_nonsense", lambda context: faults.nonsense(context.explorer)),
        Check("score", lambda context: milestones.score(context.explorer), is_milestone=True),
        Check("lose", lambda context: milestones.lose(context.explorer), is_milestone=True),
        Check("restart", lambda context: bad_restarts.restart(context.explorer), is_milestone=True),
        Check("progress", lambda context: milestones.progress(context.explorer), is_milestone=True),
        Check("win", lambda context: milestones.win(context.explorer), is_milestone=True),
        Check("no_errors", no_errors, needs=()),
    ),
)
