"""The search's input as plain data, and the lines of a scenario that stand for it."""

from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from playproof.browser.clock import FPS
from playproof.browser.tape import TapedAction
from playproof.explore.inputs import (
    after,
    click,
    drag,
    frames_of,
    from_tape,
    held_after,
    joined,
    lines_of,
    move,
    press,
    released,
    to_tape,
    touch,
    up_to,
    without_presses,
)
from playproof.player.hands import Hands
from playproof.scenario import gestures
from playproof.scenario.parser import parse_scenario
from playproof.scenario.steps import Form
from playproof.scenario.values import frames_in

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
points = st.tuples(st.integers(0, 1279), st.integers(0, 719))
keys = st.sampled_from(["left", "space", "a", "1", "enter", "shift", "mouse-left", "mouse-right"])
gesture = st.one_of(
    st.tuples(st.integers(1, 90) | st.just(700 * FPS)),
    st.builds(press, keys, frames=st.integers(1, 1200)),
    st.builds(click, points, st.sampled_from(["mouse-left", "mouse-right"])),
    st.builds(drag, points, points),
    st.builds(touch, points, st.none() | points),
    st.tuples(st.builds(move, points)),
    st.tuples(st.tuples(st.just("move_by"), st.integers(-200, 200), st.integers(-200, 200))),
    st.tuples(st.tuples(st.just("scroll"), st.integers(0, 900))),
)


@st.composite
def plays(draw):
    """Gestures, with Up going down and up between them."""
    inputs, down = (), False
    for each, turns in draw(st.lists(st.tuples(gesture, st.booleans()), max_size=8)):
        down ^= turns
        inputs += (*each, ("hold", "up", down)) if turns else each
    return inputs


def performed(lines):
    """The input that a scenario's own gestures give to a tab, which here only writes it down."""
    tape, held = [], set()

    def taping(name):
        return lambda *arguments: tape.append(TapedAction(name, arguments))

    def hold(what, down):
        (held.add if down else held.discard)(what)
        taping("hold")(what, down)

    actions = {name: taping(name) for name in ("move_to", "move_by", "scroll", "touch")}
    device = SimpleNamespace(held=held, locked=False, hold=hold, **actions)
    hands = Hands(SimpleNamespace(fps=FPS, input=device, clock=SimpleNamespace(step=tape.append)))
    for step in parse_scenario("\n".join(["seed 0", *lines, "wait 1f"]), "test", "The test", checks=()).steps[:-1]:
        if step.form is Form.WAIT:
            tape.append(frames_in(step.values["TIME"], FPS))
        else:
            gestures.make(step, hands, tape.append, lambda _: None, lambda _: None)
    return from_tape(tape)


@seeded
@given(plays())
def test_the_lines_of_a_play_make_the_same_input_frame_for_frame(inputs):
    assert performed(lines_of(inputs)) == joined(inputs)


def test_the_lines_are_those_that_a_person_would_write():
    inputs = (*click((10, 20)), 3, 4, *press("space"), *press("left", frames=30), *touch((5, 6)))
    assert list(lines_of(inputs)) == ["click 10 20", "wait 7f", "press space", "hold left 30f", "tap 5 6"]


@seeded
@given(plays(), st.data())
def test_a_play_that_is_cut_at_any_frame_joins_up_again(inputs, data):
    frame = data.draw(st.integers(0, frames_of(inputs)))
    first = up_to(inputs, frame)
    assert frames_of(first) == frame
    assert joined((*first, *after(inputs, first))) == joined(inputs)


@seeded
@given(plays())
def test_a_play_does_not_go_on_from_one_that_did_something_else(inputs):
    assert after((*inputs, 5, *press("x")), (*inputs, 5, *press("z"))) is None
    assert after((*inputs, 5, *press("x")), (*inputs, 6)) is None


@seeded
@given(plays())
def test_tapes_releases_and_twins_keep_the_frames(inputs):
    assert from_tape(to_tape(inputs)) == joined(inputs)
    assert held_after(released(inputs)) == []
    twin = without_presses(inputs)
    assert frames_of(twin) == frames_of(released(inputs)) == frames_of(inputs)
    assert not {entry[0] for entry in twin if not isinstance(entry, int)} & {"hold", "touch"}
