from types import SimpleNamespace

import pytest

from playproof.models.chat import AssistantMessage, Reply, Sampling, Stop, Usage
from playproof.play.observation.features import Profile
from playproof.play.player import Turn
from playproof.play.players.model import ModelPlayer


def decide(text, stop=Stop.END):
    usage = Usage(input_tokens=1, output_tokens=1)
    reply = Reply(message=AssistantMessage(text=text), stop=stop, usage=usage, served_model="any", seconds=0)
    model = SimpleNamespace(complete=lambda request, progress: reply)
    return ModelPlayer(model, Profile.read(""), Sampling(), tools=False).decide(Turn(1, "A room."))


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("ACTION: wait 2 (to let the guard pass)", "wait 2"),
        ("I stay. ACTION: wait 2", "wait 2"),
        ("1. ACTION: wait 2", "wait 2"),
        ("1) Look round.\n2) **Action:** `wait 2s` - the lift is coming", "wait 2"),
        ("So I choose ACTION: go w1, because it is open.", "go w1"),
        ("Final action: attack t3. It is the nearest.", "attack t3"),
        ("ACTION: wait 2 (no enemy is near)", "wait 2"),
        ("ACTION: go w1. Then I shall look for the key.", "go w1"),
        ("ACTION: use p3 (to open w2)", "use p3"),
        ("ACTION: draw shotgun # for the big one", "draw shotgun"),
        ("ACTION: apply key to t3 to open it", "apply key to t3"),
        ("ACTION: walk (10, 20), z=64", "walk 10 20 64"),
        ("ACTION: walk(x=10, y=-20) // towards the light", "walk 10 -20"),
        ('{"action": "go w1"}', "go w1"),
        ("ACTION:\n```\ngo w1\n```", "go w1"),
        ("ACTION: go w1\nThat is locked. ACTION: go w2", "go w2"),
        ("ACTION: go w1\nIf that fails I shall try ACTION: go w2", "go w1"),
        ("ACTION: go w1\nNOTES: The key first. Action: use p2", "go w1"),
    ],
)
def test_what_is_plainly_meant_is_done(text, meant):
    assert str(decide(text).action) == meant


@pytest.mark.parametrize(
    "text",
    [
        "1. ACTION: go w1\n2. ACTION: attack t3",
        "Step 1: ACTION: go w1. Step 2: ACTION: attack t3",
        "ACTION: go w1 or w2",
        "ACTION: go w1 (or perhaps w2)",
        "ACTION: go w1; attack t3",
        "ACTION: go w1, then wait 2",
        "ACTION: use (the red switch)",
        "ACTION: wait 2 minutes",
        "I shall not do ACTION: go w1",
        "My last action: go w1",
        "Wait, that cannot be right.",
    ],
)
def test_what_is_unclear_is_not_guessed(text):
    assert decide(text).action.do == "malformed"


def test_a_line_that_was_cut_off_is_not_carried_out():
    assert "cut off" in decide("ACTION: go w1", Stop.LENGTH).action.problem
    assert str(decide("ACTION: go w12\nThat should", Stop.LENGTH).action) == "go w12"


@pytest.mark.parametrize("text", ["NOTES: key is east ACTION: go w1", "1. ACTION: go w1 NOTES: key is east"])
def test_notes_may_share_a_line_with_the_action(text):
    decision = decide(text)
    assert (str(decision.action), decision.notes) == ("go w1", "key is east")
