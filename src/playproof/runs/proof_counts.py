"""Counts a run's proved requirements from its log, for the scores that do not hold the count themselves."""

from collections.abc import Sequence

from pydantic import JsonValue

from playproof.runs.records import Entry, Event, ProofCount, Score

# A build that has requirements keeps a copy of them under this name.
LIST_FILE = "requirements.md"


class RequirementsListed(Event):
    """As much of the event that fixes a run's requirements as a count needs."""

    TYPE = "requirements.frozen"

    requirements: tuple[dict[str, JsonValue], ...]


class RequirementsSettled(RequirementsListed):
    """The same list, once its proofs have been tried."""

    TYPE = "requirements.settled"


def with_proof_counts(scores: list[Score], logged: Sequence[tuple[Entry, RequirementsListed]]) -> list[Score]:
    """Each score takes the last settlement before it. One that came before any takes the last word of the log."""
    if not logged:
        return scores

    def counted(score: Score) -> Score:
        earlier = [event for entry, event in logged if isinstance(event, RequirementsSettled) and entry.at <= score.at]
        event = earlier[-1] if earlier else logged[-1][1]
        statuses = [str(each.get("status")) for each in event.requirements]
        return score.model_copy(update={"requirements": ProofCount.of(statuses)})

    return [score if score.requirements else counted(score) for score in scores]
