"""The steps of a trajectory in the Agent Trajectory Interchange Format, which builds and episodes both give."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from playproof.models.chat import Reply

AtifStep = dict[str, object]


@dataclass(frozen=True)
class Trajectory:
    """What a kind of run supplies to `export atif`."""

    steps: list[AtifStep]
    result: dict[str, object] = field(default_factory=dict)
    """The facts about its result that only this kind has."""


def reply_step(reply: Reply, results: Mapping[str, str]) -> AtifStep:
    """`results` holds the text that each call gave, by the call's id."""
    message, usage = reply.message, reply.usage
    calls = [{"tool_call_id": it.id, "function_name": it.name, "arguments": it.arguments} for it in message.calls]
    seen = [{"source_call_id": it.id, "content": results[it.id]} for it in message.calls if it.id in results]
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
