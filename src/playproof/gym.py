"""The shooter as a Gymnasium environment: `gymnasium.make("playproof.gym:Playproof-v0", level="e1m1")`."""

import string
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from playproof.config.datafiles import validate
from playproof.play.catalogue import open_level
from playproof.play.commands import LONGEST_LINE, guide, read_action
from playproof.play.doom.engine.doom import Picture
from playproof.play.episode import VIEW_SIZE, Episode
from playproof.play.events import Ending
from playproof.play.generated.assignment import GeneratedAssignment
from playproof.play.observation.features import DEFAULT_PROFILE, Profile
from playproof.play.request import EpisodeSetup

# Twice the longest observation of any shipped level.
LONGEST_TEXT = 20_000
Observation = str | dict[str, str | Picture]


class PlayproofEnv(gymnasium.Env[Observation, str]):
    """An observation is the text that a model reads, and an action is a command. The rewards add up to the score."""

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 2}

    def __init__(
        self,
        level: str = "e1m1",
        *,
        observation: str = DEFAULT_PROFILE,
        difficulty: str = "normal",
        decisions: int | None = None,
        monsters: bool = True,
        wad: str | Path | None = None,
        render_mode: str | None = None,
    ) -> None:
        given = {"observation": observation, "difficulty": difficulty, "decisions": decisions, "monsters": monsters}
        self._setup = validate(given | {"level": str(level), "wad": wad}, EpisodeSetup, "The environment")
        assignment = open_level(self._setup)
        self._profile = Profile.read(observation).suited(generated=isinstance(assignment, GeneratedAssignment))
        self._episode: Episode | None = None
        self._engine = ExitStack()
        self._rewarded = 0.0
        self.render_mode = render_mode
        self.guide = guide(self._profile)
        """How to play, for an agent's prompt."""

        # A user's own mission may have names in any alphabet.
        characters = "".join(sorted({*string.printable, *repr(assignment.level_text)}))
        self._text = spaces.Text(LONGEST_TEXT, charset=characters)
        self.action_space = spaces.Text(LONGEST_LINE, min_length=0, charset=characters)
        picture = spaces.Box(0, 255, (VIEW_SIZE[1], VIEW_SIZE[0], 3), np.uint8)
        both: spaces.Space[Any] = spaces.Dict({"text": self._text, "picture": picture})
        self.observation_space = both if self._profile.picture else self._text

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """A seed gives the same game as `playproof play --seed`."""
        super().reset(seed=seed)
        seed = int(self.np_random.integers(2**31)) if seed is None else seed % 2**31
        setup = self._setup.model_copy(update={"seed": seed})
        self.close()
        self._episode = self._engine.enter_context(Episode(open_level(setup), setup))
        self._rewarded = 0.0
        return self._observation(), self._info()

    def step(self, action: str) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode = self._playing()
        if episode.ending:
            raise gymnasium.error.ResetNeeded("The episode has ended. Call reset().")
        step = episode.step(read_action(action, self._profile))
        reward, self._rewarded = episode.score() - self._rewarded, episode.score()
        truncated = episode.ending is Ending.OUT_OF_DECISIONS
        terminated = episode.ending is not None and not truncated
        return self._observation(), reward, terminated, truncated, self._info() | {"outcome": step.outcome}

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return self._playing().observe() if self.render_mode == "ansi" else self._playing().view().copy()

    def close(self) -> None:
        self._engine.close()
        self._episode = None

    def _playing(self) -> Episode:
        if not self._episode:
            raise gymnasium.error.ResetNeeded("No episode has begun. Call reset().")
        return self._episode

    def _observation(self) -> Observation:
        episode = self._playing()
        text = "".join(each if each in self._text.character_set else "?" for each in episode.observe()[:LONGEST_TEXT])
        return {"text": text, "picture": episode.view().copy()} if self._profile.picture else text

    def _info(self) -> dict[str, Any]:
        episode = self._playing()
        return {
            "seed": episode.seed,
            "decisions": episode.decisions,
            "budget": episode.budget,
            "game_seconds": episode.game_seconds,
            "score": self._rewarded,
            "ending": str(episode.ending or ""),
        }


gymnasium.register("Playproof-v0", entry_point="playproof.gym:PlayproofEnv")
