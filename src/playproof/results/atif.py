"""A build's or an episode's trajectory in the Agent Trajectory Interchange Format."""

from playproof.models.recording import ModelReplied
from playproof.pages.atif import Trajectory
from playproof.proofs.status import requirement_statuses
from playproof.runs.folder import Run
from playproof.runs.records import Score

VERSION = "ATIF-v1.8"


def document(run: Run, trajectory: Trajectory) -> dict[str, object]:
    numbered = [{"step_id": number, **step} for number, step in enumerate(trajectory.steps, 1)]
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
        "extra": trajectory.result | _result(run, score) if score else None,
    }


def _result(run: Run, score: Score) -> dict[str, object]:
    result: dict[str, object] = {}
    if score.requirements:
        result["proved"] = score.requirements.model_dump()
        result["requirements"] = [
            each.model_dump(include={"id", "text", "status"}) for each in requirement_statuses(run)
        ]
    return result | {"score": score.value, "era": score.era.name, "seed": score.seed}
