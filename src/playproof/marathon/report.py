"""The report of a marathon: its curve, its rounds and its features."""

from dataclasses import dataclass
from typing import Self

from markupsafe import Markup

from playproof.check.kept_game import KeptGame, kept_game
from playproof.check.report import view_of_play
from playproof.marathon.ledger import Ledger, LedgerRow
from playproof.marathon.reviews import owed_reviews
from playproof.marathon.spending import Spend
from playproof.pages.charts import Axis, ChartPoint, Series, chart
from playproof.pages.page import Page
from playproof.runs.folder import Run


@dataclass(frozen=True)
class RoundView:
    """A round, with the check that played its game. One that left no page has none."""

    row: LedgerRow
    check: Run | None
    game: KeptGame | None
    picture: str | None

    @classmethod
    def of(cls, run: Run, row: LedgerRow) -> Self:
        check = run.child(row.inspection.check) if row.inspection.check else None
        return cls(row, check, kept_game(check) if check else None, view_of_play(run, check))


def page(run: Run) -> Page:
    ledger = Ledger.read(run)
    values: dict[str, object] = {
        "ledger": ledger,
        "rounds": [RoundView.of(run, row) for row in ledger.rows],
        "spent": Spend.read(run),
        "owed_reviews": owed_reviews(ledger),
        "curve": _curve(ledger),
        "gains": _gains(ledger),
    }
    return Page("marathon/templates/page.html.jinja", values)


def _curve(ledger: Ledger) -> Markup:
    points = []
    for row in ledger.rows:
        seats = [seat.score for seat in row.panel.seats] if row.panel else []
        label = f"Round {row.number}: {row.judged:g}, {row.outcome.replace('_', ' ')}"
        points.append(ChartPoint(row.number, row.judged, min(seats, default=None), max(seats, default=None), label))
    series = [Series("the judges' score", points)]
    if any(row.adjustment for row in ledger.rows):
        series.append(Series("with people's notes", [ChartPoint(row.number, row.score) for row in ledger.rows]))
    return chart("line", series, Axis("round", whole=True), Axis("score", low=0))


def _gains(ledger: Ledger) -> Markup:
    forecasts = Series("forecast", [ChartPoint(row.number, row.forecast or 0) for row in ledger.rows[1:]])
    gains = Series("gain", [ChartPoint(row.number, row.gain or 0) for row in ledger.rows[1:]])
    return chart("bar", [forecasts, gains], Axis("round", whole=True), Axis("points"))
