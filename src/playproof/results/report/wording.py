"""Figures as people read them, the same on a terminal, in Markdown and on a page."""

from playproof.results.leaderboard.statistics import MOST_RUNS_TO_SETTLE
from playproof.results.leaderboard.tables import Mean, Pair, TableRow


def duration(seconds: float) -> str:
    if round(seconds, 1) < 10:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:.4f}" if 0 < cost < 0.1 else f"${cost:,.2f}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def interval(mean: Mean, form: str = ".1f") -> str:
    """Runs that all agree give no measure of how far the next may differ, so that is said outright."""
    if mean.low is None or mean.high is None:
        return ""
    return "no spread" if mean.low == mean.high else f"{mean.low:{form}} to {mean.high:{form}}"


def with_interval(mean: Mean | None, form: str = ".1f", *, count: bool = False) -> str:
    if mean is None:
        return ""
    notes = ", ".join(filter(None, [interval(mean, form), f"n={mean.n}" if count else ""]))
    return f"{mean.mean:{form}}" + (f" ({notes})" if notes else "")


def rank_text(row: TableRow) -> str:
    return "-" if row.rank is None else f"{row.rank}=" if row.tied else str(row.rank)


def verdict_text(pair: Pair) -> str:
    if pair.verdict == "better":
        return "better"
    if pair.difference.low is None:
        return "too few runs to tell: run both on 3 seeds"
    if pair.more_runs:
        return f"tie: about {plural(pair.more_runs, 'more run')} each should settle it"
    if pair.difference.mean == 0:
        return "tie: no difference so far"
    return f"tie: over {MOST_RUNS_TO_SETTLE:,} more runs each to settle it"
