"""Whatever people and models write is read, or refused in words. It never crashes a parser."""

import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playproof.errors import UsageError
from playproof.play.actions import Malformed
from playproof.play.commands import read_action
from playproof.play.doom.missions.reading import read_mission
from playproof.play.observation.features import Profile
from playproof.scenario.parser import CHOICES, NUMBERS
from playproof.scenario.steps import VOCABULARY, Form
from playproof.suites.scenarios import read_text_scenario
from tests.playing import DEPOT

quick = settings(max_examples=200, derandomize=True, database=None, deadline=None)
PROFILE = Profile.read("2i")


def lines_of(words):
    return st.lists(st.sampled_from(words) | st.text(max_size=4) | st.floats().map(str), max_size=6).map(" ".join)


VALUES = {slot: [str(word) for word in words] for slot, words in CHOICES.items()} | {
    **{slot: ["1", "100"] for slot in (*NUMBERS, "X", "Y", "X2", "Y2", "WIDTH", "HEIGHT")},
    **{slot: ["coin"] for slot in ("TEXT2", "THING", "OTHER")},
    "SHAPE": ["800x600", "phone"],
    "SHARE": ["99.5%"],
    "TEXT": ["Play #1"],
    "LETTERS": ["Ada"],
    "KEYS": ["w", "shift+mouse-left"],
    "TIME": ["0.5s", "200ms", "12f"],
    "CHECK": ["hud"],
    "JSON": ['{"best": "120"}'],
}


@pytest.mark.parametrize("form", Form, ids=lambda form: form.name)
@settings(quick, max_examples=10)
@given(data=st.data())
def test_every_form_of_line_is_read_with_its_values_and_again_from_its_own_text(form, data):
    words, values = [], {}
    for part in form.parts:
        slot = part.strip("[]")
        if part != slot and data.draw(st.booleans()):
            continue
        word = slot
        if slot.isupper():
            word = values[slot] = data.draw(st.sampled_from(VALUES[slot]))
        words.append(f'"{word}"' if slot in ("TEXT", "TEXT2", "THING", "OTHER", "LETTERS") else word)
    scenario = read_text_scenario(f'screenshot "Play #1"\n  {" ".join(words)}  # A comment.')
    assert (scenario.steps[1].form, scenario.steps[1].values) == (form, values)
    assert read_text_scenario(scenario.text) == scenario


@quick
@given(st.lists(lines_of(VOCABULARY.split()) | st.sampled_from(VOCABULARY.split(" | ")), max_size=3).map("\n".join))
def test_any_text_is_refused_by_name_or_reads_the_same_from_its_own_text(text):
    try:
        scenario = read_text_scenario(text)
    except UsageError as error:
        assert str(error).startswith("The scenario")
    else:
        again = read_text_scenario(scenario.text).steps
        assert [(step.form, step.values) for step in again] == [(step.form, step.values) for step in scenario.steps]


@pytest.mark.parametrize(
    "line", ["walk 12 -7.5", "walk to t1", "go w2", "use", "use p3", "attack t1", "wait", "wait 2"]
)
def test_a_good_command_is_read_and_prints_as_one_that_asks_for_the_same(line):
    action = read_action(line, PROFILE)
    assert not isinstance(action, Malformed)
    assert read_action(str(action), PROFILE) == action


@quick
@given(lines_of(["walk", "go", "use", "attack", "draw", "apply", "wait", "to", "t1", "w2", "p3", "12", "-7.5", "key"]))
def test_an_action_prints_as_a_command_that_asks_for_it_or_says_what_is_wrong(line):
    action = read_action(line, PROFILE)
    if isinstance(action, Malformed):
        assert action.problem.strip()
    else:
        assert str(read_action(str(action), PROFILE)) == str(action)


def test_a_mission_with_only_its_title_changed_is_read():
    text = DEPOT.read_text()
    assert read_mission(text.replace(f'"{tomllib.loads(text)["title"]}"', '"Other"', 1), "depot.toml").title == "Other"


@quick
@given(st.data())
def test_a_mission_with_one_word_changed_is_read_or_refused_by_name(data):
    pieces = DEPOT.read_text().split('"')
    pieces[2 * data.draw(st.integers(0, len(pieces) // 2 - 1)) + 1] = data.draw(st.sampled_from(pieces[1::2]))
    text = '"'.join(pieces)
    try:
        assert read_mission(text, "depot.toml").title == tomllib.loads(text)["title"]
    except UsageError as error:
        assert str(error).startswith("depot.toml")
