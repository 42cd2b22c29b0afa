"""The report of a marathon: its curve, its rounds and its features."""

from markupsafe import Markup

from playproof.marathon.ledger import Ledger
from playproof.marathon.reviews import owed_reviews
from playproof.marathon.spending import Spend
from playproof.pages.charts import Axis, ChartPoint, Series, chart
from playproof.pages.page import Page
from playproof.runs.folder import Run


def page(run: Run) -> Page:
    ledger = Ledger.read(run)
    values: dict[str, object] = {
        "ledger": ledger,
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
        label = f"Round {row.number}: {row.score:g}, {row.outcome.replace('_', ' ')}"
        points.append(ChartPoint(row.number, row.score, min(seats, default=None), max(seats, default=None), label))
    return chart("line", [Series("score", points)], Axis("round", whole=True), Axis("score (waypoint)", low=0))


def _gains(ledger: Ledger) -> Markup:
    forecasts = Series("forecast", [ChartPoint(row.number, row.forecast or 0) for row in ledger.rows[1:]])
    gains = Series("gain", [ChartPoint(row.number, row.gain or 0) for row in ledger.rows[1:]])
    return chart("bar", [forecasts, gains], Axis("round", whole=True), Axis("points"))
