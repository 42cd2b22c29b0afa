"""Records how a marathon stands as a score: a waypoint, until it is finished."""

import hashlib

from pydantic import JsonValue

from playproof.build.request import KIND as BUILD
from playproof.build.scoring import AGENT_VERSION
from playproof.judge.scoring import parts_of
from playproof.marathon.ledger import Ledger
from playproof.marathon.spending import Spend
from playproof.models.chat import effort_mark
from playproof.models.recording import ModelReplied
from playproof.runs.folder import Run
from playproof.runs.records import Conditions, Score, Spent
from playproof.runs.writer import RunWriter

# Raise this whenever a change to the rounds or their prompts can change what a marathon builds or earns.
MARATHON_VERSION = 2


def record_score(run: RunWriter, ledger: Ledger) -> None:
    """Adds a score to the run, unless its last one says the same."""
    score, earlier = marathon_score(run.run, ledger), run.run.scores()
    if not earlier or _gist(earlier[-1]) != _gist(score):
        run.score(score)


def marathon_score(run: Run, ledger: Ledger) -> Score:
    assert ledger.score is not None and ledger.kept
    spent = Spend.read(run)
    return Score(
        metric="rubric",
        value=ledger.score,
        value_max=ledger.score,
        era=_era(ledger),
        entrant=_entrant(ledger, run),
        seed=ledger.request.build.seed,
        evidence=ledger.kept.inspection.check,
        parts=parts_of(ledger.rubric, ledger.review.overrule(ledger.marks)),
        spent=Spent(cost=spent.cost, seconds=spent.seconds, tokens=spent.tokens),
        floor=ledger.floor if ledger.from_one_shot else None,
    )


def _gist(score: Score) -> object:
    return score.value, score.era, score.evidence, score.spent and score.spent.tokens


def _era(ledger: Ledger) -> Conditions:
    request, judged = ledger.request, ledger.frozen.era
    build = request.build
    facts: dict[str, JsonValue] = {
        **judged.facts,
        "marathon": MARATHON_VERSION,
        "prompt": hashlib.sha256(build.task.prompt.encode()).hexdigest()[:16],
        "starts_from": None if ledger.from_one_shot else ledger.rows[0].version.snapshot.tree,
        "stop": request.stop.model_dump(mode="json"),
        "limits": build.limits.model_dump(mode="json"),
        "network": build.walls.reaches_network,
        "steered": any(note.finding or note.steer or note.adjust or note.retire for note in ledger.review.notes),
        "standing": ledger.standing,
    }
    marks = [mark for mark in ("network", "steered") if facts[mark]]
    return Conditions(name=", ".join([f"marathon {ledger.standing}", *marks, judged.name]), facts=facts)


def _entrant(ledger: Ledger, run: Run) -> Conditions:
    build, method, model = ledger.request.build, ledger.request.method, ledger.frozen.builder
    lanes = (child for child in run.children() if child.header.kind == BUILD)
    sampling = build.sampling.facts(event.reply for lane in lanes for event in lane.events(ModelReplied))
    facts: dict[str, JsonValue] = {
        "agent": "marathon",
        "agent_version": AGENT_VERSION,
        "model": model,
        "label": build.label,
        "sampling": sampling,
        "rules": [*build.rules],
        "decider": build.decider,
        "lanes": method.lanes,
        "panel_every": method.panel_every,
    }
    marks = [build.label, "marathon", f"panel every {method.panel_every}", effort_mark(sampling)]
    return Conditions(name=f"{model} ({', '.join(filter(None, marks))})", facts=facts)
