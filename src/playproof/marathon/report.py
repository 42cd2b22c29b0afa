"""The report of a marathon: its curve, its rounds and its features."""

from dataclasses import dataclass

from markupsafe import Markup

from playproof.marathon.ledger import Ledger
from playproof.marathon.reviews import Review, owed_reviews
from playproof.marathon.spending import Spend
from playproof.pages.charts import Axis, ChartPoint, Series, chart
from playproof.pages.page import Page
from playproof.runs.folder import Run


@dataclass(frozen=True)
class MarathonView:
    """What a page shows of a marathon."""

    ledger: Ledger
    spent: Spend
    owed: list[Review]

    @property
    def curve(self) -> Markup:
        points = []
        for row in self.ledger.rows:
            seats = [seat.score for seat in row.panel.seats] if row.panel else []
            label = f"Round {row.number}: {row.score:g}, {row.outcome.replace('_', ' ')}"
            points.append(ChartPoint(row.number, row.score, min(seats, default=None), max(seats, default=None), label))
        return chart("line", [Series("score", points)], Axis("round", whole=True), Axis("score (waypoint)", low=0))

    @property
    def gains(self) -> Markup:
        rows = self.ledger.rows[1:]
        series = [
            Series("forecast", [ChartPoint(row.number, row.forecast or 0) for row in rows]),
            Series("gain", [ChartPoint(row.number, row.gain or 0) for row in rows]),
        ]
        return chart("bar", series, Axis("round", whole=True), Axis("points"))

    @property
    def gained(self) -> float:
        return (self.ledger.score or 0) - (self.ledger.floor or 0)

    @property
    def iterating(self) -> Spend:
        """What was spent after round 0."""
        return self.spent - self.ledger.rows[0].spent


def page(run: Run) -> Page:
    ledger = Ledger.read(run)
    view = MarathonView(ledger, Spend.read(run), owed_reviews(ledger))
    return Page("marathon/templates/page.html.jinja", {"view": view})
