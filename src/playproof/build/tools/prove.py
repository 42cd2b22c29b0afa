"""The agent's way to prove a requirement."""

from pydantic import BaseModel, Field

from playproof.agent.memory import Memory
from playproof.agent.tools.tool import Tool, ToolLimits, ToolResult
from playproof.browser.game import NoGameError
from playproof.build.context import BuildContext
from playproof.config.datafiles import suggest
from playproof.models.chat import Image
from playproof.proofs.status import ProofStatus
from playproof.scenario.steps import VOCABULARY

MOST_PICTURES = 3


class Prove(BaseModel):
    """Submits the proof of one requirement: a scenario that passes, and fails without its key input. For a rule that
    forbids something, it shows the input working, and then changing nothing. Words on the screen prove only words, so
    expect the thing itself. A judge who sees only the requirement, the inputs and the frames must see it happen. Every
    proof is played again when you finish."""

    requirement: str = Field(description="Its id.")
    scenario: str


def prove_tool(context: BuildContext, memory: Memory, *, vocabulary: bool) -> Tool[Prove]:
    features = {feature.id: feature for feature in context.proofs.to_prove}

    def prove(given: Prove, limits: ToolLimits) -> ToolResult:
        if given.requirement not in features:
            return ToolResult(f"There is no such requirement. {suggest(given.requirement, features)}", failed=True)
        try:
            found = context.proofs.submit(
                features[given.requirement], given.scenario, context.snapshots.take(memory.turns)
            )
        except NoGameError:
            return ToolResult("There is no index.html to play.", failed=True)
        if found.status is not ProofStatus.UNPROVED:
            return ToolResult(f"Accepted as the proof of {found.id}.")
        frames = found.frames[-MOST_PICTURES:] if context.client.sees else ()
        return ToolResult(f"Refused. {found.detail}", tuple(Image(path=frame.path) for frame in frames), failed=True)

    return Tool("prove", Prove, prove, VOCABULARY if vocabulary else "Scenarios are written as for `playtest`.")
