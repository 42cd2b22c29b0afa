import pytest

from playproof.agent.events import CallEnded
from playproof.agent.guard import signals
from playproof.agent.memory import FinishedCall
from playproof.models.chat import AssistantMessage, ToolCall

LONG = "The world is still invisible, so I shall look at the shader once more and then try it again."


def step(command, text="", failed=False):
    call = ToolCall(id="1", name="shell", arguments={"command": command})
    return FinishedCall(call, command, "", CallEnded(call_id="1", tool="shell", text=text, failed=failed))


def edits_and(tests):
    return [each for n, test in enumerate(tests) for each in (step(f"edit {n}"), test)]


@pytest.mark.parametrize(
    ("steps", "replies", "sign"),
    [
        (edits_and([step("test", "no", True)] * 3), [], "same call"),
        ([step("ab"[n % 2], str(n)) for n in range(6)], [], "alternated"),
        ([step(str(n), LONG) for n in range(4)], [], "last 4 calls"),
        (edits_and([step(f"test {n}", f"Error at line {n}", True) for n in range(5)]), [], "same error"),
        ([], [LONG, LONG, LONG + " Yes."], "nearly the same"),
        ([], [LONG * 9], "9 times"),
    ],
)
def test_each_kind_of_loop_is_noticed(steps, replies, sign):
    [found] = signals(steps, [AssistantMessage(text=text) for text in replies])
    assert sign in found


@pytest.mark.parametrize(
    "steps",
    [
        edits_and([step("test", f"{name} fails", True) for name in ("look", "walk", "jump", "place")]),
        edits_and([step("test", "all pass")] * 4),
        [step(f"mkdir {n}", "[Exit status 0.]") for n in range(12)],
    ],
)
def test_ordinary_work_is_not_a_loop(steps):
    assert signals(steps, [AssistantMessage(text="Next.")] * 5) == ()
