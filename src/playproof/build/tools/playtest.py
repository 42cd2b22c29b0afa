"""The agent's way to have its game played."""

from pydantic import BaseModel, Field

from playproof.agent.memory import Memory
from playproof.agent.tools.tool import Tool, ToolLimits, ToolResult
from playproof.build.events import Purpose
from playproof.build.gate import GameWork
from playproof.errors import PlayproofError
from playproof.scenario.steps import VOCABULARY


class PlaySuite(BaseModel):
    """Plays the game as a person would, and reports which checks pass, with the evidence of each failure."""


class Playtest(PlaySuite):
    """Plays the game as a person would, and reports which checks pass, with the evidence of each failure. Given a
    scenario, it plays that instead."""

    scenario: str | None = Field(None, description="The text of a scenario, for what the checks do not cover.")


def playtest_tool(work: GameWork, memory: Memory, *, blind: bool) -> Tool[PlaySuite]:
    def play(given: PlaySuite, limits: ToolLimits) -> ToolResult:
        try:
            if isinstance(given, Playtest) and given.scenario:
                feedback = work.play_scenario(given.scenario, memory.turns)
            else:
                feedback = work.play(Purpose.PLAYTEST, memory.turns)
        except PlayproofError as error:
            return ToolResult(str(error), failed=True)
        return ToolResult(feedback.text, feedback.images, failed=not feedback.passed)

    # Scenarios are written on the primitives that the scoring checks use, so a blind agent gets none.
    return Tool("playtest", PlaySuite, play) if blind else Tool("playtest", Playtest, play, VOCABULARY)
