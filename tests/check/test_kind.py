import pytest

from playproof.check.kind import subject_of


@pytest.mark.parametrize(
    ("game", "subject"),
    [
        ("games/snake", "snake"),
        ("games/snake/index.html", "snake"),
        ("games/snake.html", "snake.html"),
        ("snake/dist", "snake/dist"),
        ("pong/dist/index.html", "pong/dist"),
    ],
)
def test_a_game_is_named_by_more_than_its_build_folder(game, subject):
    assert subject_of(game) == subject
