"""Puts what the play-tester found into words that a text-only model can act on, with pictures for one that sees."""

from playproof.agent.work import Feedback
from playproof.build.verifier import SnapshotCheck
from playproof.build.wording import PROMPTS
from playproof.check.replaying import VARIES
from playproof.check.results import Status
from playproof.models.chat import Image

MOST_PICTURES = 4
SHOWS_THE_WORLD = "renders"


def describe(played: SnapshotCheck, occasion: str, *, sees: bool) -> Feedback:
    """`occasion` is why the game was played: a `Purpose`, or "scenario"."""
    result = played.result
    verdicts = (result.scenarios if occasion == "scenario" else result.checks) if result else ()
    by_status = {status.value: [verdict for verdict in verdicts if verdict.status is status] for status in Status}
    passed = result is not None and all(verdict.id == VARIES for verdict in by_status["fail"] + by_status["blocked"])
    telling = by_status["fail"] + by_status["inconclusive"]
    telling += [verdict for verdict in by_status["pass"] if verdict.id == SHOWS_THE_WORLD or occasion == "scenario"]
    taken = [(verdict.id, picture) for verdict in telling for picture in verdict.pictures] if sees else []
    # A scenario's last pictures are those of its failure.
    pictures = taken[-MOST_PICTURES:] if occasion == "scenario" else taken[:MOST_PICTURES]
    text = PROMPTS.render(
        "findings",
        occasion=occasion,
        problem=played.problem,
        passed=passed,
        total=len(verdicts),
        verdicts=by_status,
        advisories=result.advisories if result else (),
        pictures=pictures,
        taken=len(taken),
    )
    return Feedback(passed, text, tuple(Image(path=f"{played.check}/{picture.path}") for _, picture in pictures))
