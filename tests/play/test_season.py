import pytest

from playproof.config.settings import Settings
from playproof.play.kind import PlayOptions
from playproof.play.season import play_season


class CtrlC:
    """A watcher who presses Ctrl-C as the first decision is asked for."""

    def event(self, event, depth):
        pass

    def doing(self, text):
        raise KeyboardInterrupt


def test_a_season_that_is_interrupted_says_how_to_end_its_episode_and_which_are_left(tmp_path):
    with pytest.raises(KeyboardInterrupt) as stopped:
        play_season(1, 2, PlayOptions("", "rush", decisions=1), Settings(runs=tmp_path / "runs"), CtrlC())
    [run] = (tmp_path / "runs").iterdir()
    episode, rest = stopped.value.__notes__
    assert f"`playproof resume {run.name}`" in episode
    assert "plays the rest: dam-road on seed 1, bunker on seed 0, " in rest
    assert rest.endswith("relay-station on seed 1.")
