"""A build's or an episode's trajectory in the Agent Trajectory Interchange Format."""

from collections.abc import Iterator

from playproof.agent.events import Briefed, CallEnded, Compacted, Speaker, Told
from playproof.build.ending import outcome_of
from playproof.models.chat import Reply
from playproof.models.recording import ModelReplied
from playproof.proofs.status import requirement_statuses
from playproof.results.report.builds import BuildView
from playproof.runs.folder import Run
from playproof.runs.records import Score

VERSION = "ATIF-v1.8"
Step = dict[str, object]


def has_trajectory(run: Run) -> bool:
    """The format wants at least one step."""
    return run.header.kind == "build" or (run.header.kind == "play" and any(_of_episode(run)))


def trajectory(run: Run) -> dict[str, object]:
    steps = _of_build(run) if run.header.kind == "build" else _of_episode(run)
    numbered = [{"step_id": number, **step} for number, step in enumerate(steps, 1)]
    usages = [event.reply.usage for event in run.events(ModelReplied)]
    score = next(reversed(run.scores()), None)
    facts = score.entrant.facts if score else {}
    return {
        "schema_version": VERSION,
        "session_id": run.id,
        "agent": {
            "name": facts.get("agent") or facts.get("player") or "playproof",
            "version": str(facts.get("agent_version") or run.header.playproof),
            "model_name": facts.get("model"),
        },
        "steps": numbered,
        "final_metrics": {
            "total_prompt_tokens": sum(usage.input_tokens for usage in usages),
            "total_completion_tokens": sum(usage.output_tokens for usage in usages),
            "total_cached_tokens": sum(usage.cached_tokens for usage in usages),
            "total_cost_usd": score.spent.cost if score and score.spent else None,
            "total_steps": len(numbered),
        },
        "extra": _result(run, score) if score else None,
    }


def _result(run: Run, score: Score) -> dict[str, object]:
    result: dict[str, object] = {}
    if run.header.kind == "build":
        result["status"] = outcome_of(run)
    if score.requirements:
        result["proved"] = score.requirements.model_dump()
        result["requirements"] = [
            each.model_dump(include={"id", "text", "status"}) for each in requirement_statuses(run)
        ]
    return result | {"score": score.value, "era": score.era.name, "seed": score.seed}


def _of_build(run: Run) -> Iterator[Step]:
    view = BuildView.read(run)
    if not any(isinstance(step.event, Briefed) for step in view.steps):
        yield {"source": "user", "message": view.request.task.prompt}
    for step in view.steps:
        match step.event:
            case Briefed(system=system, task=task):
                yield {"source": "system", "message": system}
                yield {"source": "user", "message": task}
            case Told(source=source, text=text):
                yield {"source": "user" if source is Speaker.USER else "system", "message": text}
            case Compacted(text=text):
                yield {"source": "system", "message": text}
            case ModelReplied(reply=reply):
                yield _replied(reply, step.results)


def _of_episode(run: Run) -> Iterator[Step]:
    from playproof.play.events import Decided

    replies = iter(run.events(ModelReplied))
    for decided in run.events(Decided):
        yield {"source": "user", "message": decided.text}
        event = next(replies, None)
        step = _replied(event.reply, {}) if event else {"source": "agent", "message": str(decided.step.action)}
        yield step | {"observation": {"results": [{"content": decided.step.told}]}}


def _replied(reply: Reply, results: dict[str, CallEnded]) -> Step:
    message, usage = reply.message, reply.usage
    calls = [{"tool_call_id": it.id, "function_name": it.name, "arguments": it.arguments} for it in message.calls]
    seen = [{"source_call_id": it.id, "content": results[it.id].text} for it in message.calls if it.id in results]
    return {
        "source": "agent",
        "model_name": reply.served_model,
        "message": message.text,
        "reasoning_content": message.reasoning or None,
        "tool_calls": calls or None,
        "observation": {"results": seen} if seen else None,
        "metrics": {
            "prompt_tokens": usage.input_tokens,
            "completion_tokens": usage.output_tokens,
            "cached_tokens": usage.cached_tokens,
            "cost_usd": usage.cost,
        },
    }
