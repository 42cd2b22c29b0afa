"""Whatever people and models write is read, or refused in words. It never crashes a parser."""

import tomllib
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from playproof.errors import UsageError
from playproof.play.actions import Malformed
from playproof.play.commands import read_action
from playproof.play.doom.missions.reading import read_mission
from playproof.play.observation.features import Profile
from playproof.scenario.steps import VOCABULARY
from playproof.suites.scenarios import read_text_scenario
from tests.playing import DEPOT

quick = settings(max_examples=200, derandomize=True, database=None, deadline=None)
PROFILE = Profile.read("2i")


def lines_of(words):
    return st.lists(st.sampled_from(words) | st.text(max_size=4) | st.floats().map(str), max_size=6).map(" ".join)


@quick
@given(st.lists(lines_of(VOCABULARY.split()) | st.sampled_from(VOCABULARY.split(" | ")), max_size=3).map("\n".join))
def test_a_scenario_that_is_read_reads_the_same_from_its_own_text(text):
    with suppress(UsageError):
        steps = read_text_scenario(text).steps
        again = read_text_scenario("\n".join(step.source for step in steps)).steps
        assert [(step.form, step.values) for step in again] == [(step.form, step.values) for step in steps]


@quick
@given(lines_of(["walk", "go", "use", "attack", "draw", "apply", "wait", "to", "t1", "w2", "p3", "12", "-7.5", "key"]))
def test_an_action_prints_as_a_command_that_asks_for_it_or_says_what_is_wrong(line):
    action = read_action(line, PROFILE)
    if isinstance(action, Malformed):
        assert action.problem.strip()
    else:
        assert str(read_action(str(action), PROFILE)) == str(action)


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
