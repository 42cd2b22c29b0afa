"""The controls that a game tells of. One that is `always` there is held to work, so a misreading is a false alarm."""

import pytest

from playproof.explore.told import read_told


def keys_in(text, *, only_always=False):
    return {key for each in read_told([text]) if each.always or not only_always for key in each.keys}


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Arrow keys to move, Space to jump", "left right up down space"),
        ("← → move | ↑ jump | P pause", "left right up"),
        ("Move: WASD   Shoot: Space   Pause: Esc", "w a s d space"),
        ("A/D - move • W - jump • E - open doors", "a d w"),
        ("Use the left and right arrow keys to steer", "left right"),
        ("Press Z to shoot", "z"),
        ("[X] Fire", "x"),
        ("SPACEBAR = flap", "space"),
        ("Drag the cards on to the piles", "drag"),
        ("Pfeiltasten: bewegen", "left right up down"),
    ],
)
def test_the_keys_for_moving_jumping_and_shooting_are_held_to_work(text, keys):
    assert keys_in(text, only_always=True) == set(keys.split())


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Press Enter to start", "enter"),
        ("E: talk", "e"),
        ("Space to jump when on the ground", "space"),
        ("Shift + arrows to run", "shift left right up down"),
        ("Player 2: arrows to move", "left right up down"),
        ("F: fire special weapon", "f"),
        ("U: undo move", "u"),
        ("Press H to show the best move", "h"),
        ("Space: end turn", "space"),
        ("M: turn sound on/off", "m"),
        ("Press R to start a new run", "r"),
        ("Press Enter to move on", "enter"),
        ("2: Fire tower", "2"),
    ],
)
def test_a_key_that_needs_its_moment_is_tried_and_not_held_to_work(text, keys):
    assert keys_in(text) == set(keys.split())
    assert not keys_in(text, only_always=True)


@pytest.mark.parametrize(
    "text",
    [
        "Fly through space and shoot the asteroids",
        "Space Run",
        "Move the mouse to find an empty space",
        "Shoot arrows at the targets",
        "Dodge the arrows and jump",
        "Arrows: 12 - shoot wisely",
        "Enter the cave and jump over the lava",
        "Return fire!",
        "Move the crates and return home",
        "Shift the tiles to move the ball",
        "Jump → collect → escape",
        "Plan B: run",
        "Drag Racer",
        "Low drag wings",
    ],
)
def test_words_that_are_also_names_of_keys_promise_nothing(text):
    assert not keys_in(text, only_always=True)
