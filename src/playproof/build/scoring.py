"""Scores a build, under its era and as its entrant."""

import hashlib

from pydantic import JsonValue

from playproof.agent.events import CHANNEL, Speaker, Told
from playproof.agent.rules import Rule
from playproof.build.ending import proof_count
from playproof.build.events import Snapshot
from playproof.build.request import BuildRequest
from playproof.build.statistics import build_statistics
from playproof.build.verifier import SnapshotCheck
from playproof.check.results import Status, check_era, trials_era
from playproof.models.chat import effort_mark
from playproof.models.recording import ModelReplied
from playproof.runs.folder import Run
from playproof.runs.records import Conditions, Score, Spent
from playproof.suites.table import SUITES

# Raise this whenever a change to the prompts, tools or loop can change what a model builds: it makes a new entrant.
AGENT_VERSION = 2


def build_score(run: Run, request: BuildRequest, checked: SnapshotCheck, start: Snapshot) -> Score:
    """A build that left nothing to play scores 0."""
    result, family = checked.result, request.task.family
    suite = SUITES[request.task.suite]
    unplayed = trials_era(family, request.input) if family else check_era(suite.name, request.input)
    # A milestone is a part of the score only where the game promises it.
    parts = {} if family else {check: 0.0 for check in suite.check_ids if check not in suite.milestone_ids}
    parts |= {verdict.id: float(verdict.status is Status.PASS) for verdict in (result.checks if result else ())}
    used = build_statistics(run)
    return Score(
        requirements=proof_count(run),
        value=result.score if result else 0,
        value_max=result.score_max if result else 0,
        era=_era(run, request, result.era if result else unplayed, start),
        entrant=_entrant(request, run),
        seed=request.seed,
        evidence=checked.check,
        case=family.id if family else None,
        parts=parts,
        spent=Spent(cost=used.cost, seconds=used.seconds, tokens=used.input_tokens + used.output_tokens),
    )


def _era(run: Run, request: BuildRequest, check: Conditions, start: Snapshot) -> Conditions:
    facts: dict[str, JsonValue] = {
        **check.facts,
        "prompt": hashlib.sha256(request.task.prompt.encode()).hexdigest()[:16],
        "starts_from": start.tree if request.workdir else None,
        "limits": request.limits.model_dump(mode="json"),
        "blind": request.blind,
        "network": request.walls.reaches_network,
        "steered": any(told.source is Speaker.USER for told in run.events(Told)),
    }
    if request.task.family:  # Each seed has a prompt of its own, and the check's facts name the family.
        del facts["prompt"]
    marks = [mark for mark in ("blind", "network", "steered") if facts[mark]]
    return Conditions(name=", ".join([request.task.name or "free prompt", *marks, check.name]), facts=facts)


def _entrant(request: BuildRequest, run: Run) -> Conditions:
    replies = [event.reply for event in run.events(ModelReplied) if event.channel == CHANNEL]
    model = " + ".join(sorted({reply.served_model for reply in replies})) or request.model
    sampling = request.sampling.facts(replies)
    agent = "one-shot" if request.one_shot else "playproof"
    facts: dict[str, JsonValue] = {
        "agent": agent,
        "agent_version": AGENT_VERSION,
        "model": model,
        "label": request.label,
        "sampling": sampling,
    }
    marks = [request.label, agent]
    if other := request.agent:
        facts |= {"agent": other.name, "agent_version": other.version, "adapter": other.adapter.id}
        facts |= {"context": request.context}
        marks = [request.label, " ".join(filter(None, [other.name, other.version]))]
    elif not request.one_shot:
        facts |= {"rules": [*request.rules], "decider": request.decider, "context": request.context}
        marks += [_rules_name(request.rules), None if request.decider == "rules" else f"decider {request.decider}"]
    marks.append(effort_mark(sampling))
    if request.judge and request.task.requirements and not request.submits_proofs:
        facts["play_tester"] = request.judge.model
        marks.append(f"proofs by {request.judge.model}")
    return Conditions(name=f"{model} ({', '.join(filter(None, marks))})", facts=facts)


def _rules_name(rules: tuple[Rule, ...]) -> str | None:
    off = [rule for rule in Rule if rule not in rules]
    if len(rules) < len(off):
        return f"rules {'+'.join(rules) or 'none'}"
    return f"without {'+'.join(off)}" if off else None
