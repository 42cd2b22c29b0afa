"""The report of a build: its result, its statistics and its transcript."""

from dataclasses import dataclass

from playproof.agent.events import CHANNEL, AgentStopped, Briefed, CallEnded, Compacted, Recovered, TodoChanged, Told
from playproof.build.ending import outcome_of, proof_count
from playproof.build.events import BuildEnding, HandedOver, SnapshotChecked
from playproof.build.request import current_request
from playproof.build.statistics import build_statistics
from playproof.check.report import page as check_page
from playproof.decisions.log import DecisionMade
from playproof.models.recording import ModelReplied
from playproof.pages.page import Page
from playproof.proofs.requirements import RequirementsFrozen
from playproof.runs.folder import Run
from playproof.runs.records import Event

OUTCOMES = {
    BuildEnding.FINISHED: "The model finished.",
    BuildEnding.INCOMPLETE: "The model said that it had finished.",
    BuildEnding.TIME_LIMIT: "The build stopped at its time limit.",
    BuildEnding.TURN_LIMIT: "The build stopped at its limit of turns.",
    BuildEnding.COST_LIMIT: "The build stopped at its cost limit.",
    BuildEnding.STUCK: "The agent was stuck, and was stopped.",
    BuildEnding.REFUSED: "The model refused to go on. What it had written was played.",
    BuildEnding.CRASHED: "The agent's program failed. What it had written was played.",
    BuildEnding.CUT_OFF: "The reply was cut off, so there was no game to play.",
    BuildEnding.NO_PAGE: "The model wrote no page, so there was no game to play.",
}


@dataclass(frozen=True)
class TranscriptEntry:
    """One entry of the transcript."""

    seconds: float
    turn: int
    event: Event
    results: dict[str, CallEnded]
    """For a reply, the results of its calls by id. A server may use an id again in a later turn."""


def page(run: Run) -> Page:
    outcome = outcome_of(run)
    values = check_page(run).values | {
        "request": current_request(run),
        "stats": build_statistics(run),
        "steps": transcript(run),
        "plays": [(entry.seconds, play) for entry, play in run.timeline(SnapshotChecked)],
        "handed_over": next(reversed(run.events(HandedOver)), None),
        "outcome": OUTCOMES[outcome] if outcome else None,
        "advice": advice_on_proofs(run),
    }
    return Page("build/templates/page.html.jinja", values)


def advice_on_proofs(run: Run) -> str | None:
    """Why the requirements are not all proved, where the game may not be the cause, and what would prove them."""
    request, count = current_request(run), proof_count(run)
    if not count:
        if any(not frozen.requirements for frozen in run.events(RequirementsFrozen)):
            return "Its requirements could not be drafted, so nothing shows that it does what was asked."
        return None
    check = "`playproof check GAME --requirements FILE --model MODEL`"
    if count.complete:
        return None
    if not request.submits_proofs and not request.judge:
        return (
            "Nobody was asked for proofs, so the game may do more than is proved. To have a play-tester write them, "
            f"build with `--judge MODEL`, or run {check}."
        )
    if request.limits.cost and (build_statistics(run).cost or 0) >= request.limits.cost:
        return f"Past its limit of cost, no judge was asked about proofs. To have one asked, run {check}."
    if count.unconfirmed:
        return f"An unconfirmed proof holds, and no judge has seen its frames. To have one look, run {check}."
    if outcome_of(run) is BuildEnding.INCOMPLETE and request.submits_proofs:
        return f"`playproof tell {run.id} ADVICE`, then `playproof resume {run.id}`, goes on."
    return None


def transcript(run: Run) -> list[TranscriptEntry]:
    kinds: tuple[type[Event], ...] = (
        Briefed,
        ModelReplied,
        CallEnded,
        Told,
        TodoChanged,
        Compacted,
        Recovered,
        AgentStopped,
        DecisionMade,
    )
    steps: list[TranscriptEntry] = []
    results: dict[str, CallEnded] = {}
    turn = 0
    for entry, event in run.timeline(*kinds):
        if isinstance(event, CallEnded):
            results[event.call_id] = event
            continue
        if isinstance(event, ModelReplied):
            if event.channel != CHANNEL:
                continue
            turn, results = turn + 1, {}
        steps.append(TranscriptEntry(entry.seconds, turn, event, results))
    return steps
