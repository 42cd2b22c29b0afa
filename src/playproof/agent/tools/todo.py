"""The agent's own test plan and todo list, which outlast compaction."""

import re
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from playproof.agent.events import TodoChanged, TodoItem
from playproof.agent.memory import Memory
from playproof.agent.tools.tool import Tool, ToolLimits, ToolResult

ITEM = re.compile(r"\s*(?:[-*]\s+|\d+[.)]\s+)?(?:\[(?P<mark>.?)\]\s*)?(?P<text>.*)")


def _joined(value: object) -> object:
    return "\n".join(map(str, value)) if isinstance(value, list) else value


# Small models write lines of text far more reliably than nested JSON, and others send a list all the same.
Lines = Annotated[str, BeforeValidator(_joined)]


class Todo(BaseModel):
    """Replaces your todo list. It and your test plan are kept when older messages are dropped."""

    items: Lines = Field(description="One item a line: '[ ] to do' or '[x] done'.")
    test_plan: Lines | None = Field(None, description="How you will show that each part really works.")


def todo_tool(memory: Memory) -> Tool[Todo]:
    def replace(given: Todo, limits: ToolLimits) -> ToolResult:
        items = tuple(
            TodoItem(text=found["text"], status="done" if found["mark"] in ("x", "X") else "open")
            for found in map(ITEM.match, given.items.splitlines())
            if found and found["text"]
        )
        memory.log(TodoChanged(test_plan=given.test_plan, todo=items))
        reminder = "" if memory.test_plan else " You have given no test_plan yet."
        return ToolResult(f"{len(memory.open_items)} of {len(items)} items are open.{reminder}")

    return Tool("todo", Todo, replace)
