"""When a person is wanted at the controls, and what the machines could not verify for them."""

from collections.abc import Iterator

from playproof.check.results import Status
from playproof.marathon.ledger import Ledger, LedgerRow
from playproof.runs.records import Record

MOST_DOUBTS = 12


class Review(Record):
    """A round that a person should play, and why."""

    round: int
    why: str


class ReviewQuestion(Record):
    """Something that only a person can confirm."""

    id: str
    text: str


def owed_reviews(ledger: Ledger) -> list[Review]:
    unsigned = (row for row in ledger.rows if row.number > max(0, ledger.signed_off))
    reasons = {row.number: list(_reasons(row, ledger.request.method.review_every)) for row in unsigned}
    return [Review(round=number, why="; ".join(why)) for number, why in reasons.items() if why]


def doubts(ledger: Ledger) -> list[ReviewQuestion]:
    """The most pressing first, without those that a person has confirmed."""
    return [each for each in _doubts(ledger) if each.id not in ledger.review.confirmed][:MOST_DOUBTS]


def _reasons(row: LedgerRow, every: int) -> Iterator[str]:
    if row.number == 1:
        yield "it is the first round"
    elif row.number % every == 0:
        yield f"one is due every {every} rounds"
    if row.changes_input:
        yield "input code changed"
    if row.is_kept and row.inspection.drift:
        yield "the world drifted"


def _doubts(ledger: Ledger) -> Iterator[ReviewQuestion]:
    if not (kept := ledger.kept):
        return
    features = ledger.rubric.features
    rewired = max((row.number for row in ledger.rows if row.changes_input), default=0)
    yield ReviewQuestion(
        id=f"feel.{rewired}", text="The controls feel right in your hands, with no lag, jump or stuck key."
    )
    for row in (row for row in ledger.rows if row.is_kept and row.number > ledger.signed_off):
        if row.inspection.drift:
            text = f"WORLD DRIFT in round {row.number}: the same seed now makes another world. That was meant."
            yield ReviewQuestion(id=f"drift.{row.number}", text=text)
        for each in row.inspection.reproved:
            text = f"Its scenario had to be rewritten in round {row.number}: {features[each.feature or ''].text}"
            yield ReviewQuestion(id=f"{each.id}.v{each.version}", text=text)
    for name, detail in kept.inspection.advisories.items():
        yield ReviewQuestion(id=f"advisory.{name}", text=f"This does no harm: {detail}")
    for name, status in kept.inspection.checks.items():
        if status is Status.INCONCLUSIVE:
            text = f"The check `{name}` would pass. The play-tester could not tell."
            yield ReviewQuestion(id=f"check.{name}", text=text)
    for name, detail in kept.inspection.unreached.items():
        yield ReviewQuestion(id=f"check.{name}", text=f"A player can get there, though the search did not: {detail}")
    yield ReviewQuestion(id=f"speed.{kept.number}", text="The game runs smoothly on your own graphics card.")
    worth = ledger.rubric.worth
    for name in sorted(ledger.unprotected, key=lambda name: -worth[name] * ledger.marks[name]):
        yield ReviewQuestion(id=f"{name}.{ledger.marks[name]}", text=features[name].text)
