"""What is asked of a playback, and what comes back."""

from dataclasses import dataclass, field

from playproof.browser.display import input_mode
from playproof.browser.game import Game
from playproof.browser.limits import LIMITS
from playproof.browser.session import InputMode, TabOptions
from playproof.config.settings import Settings
from playproof.player.findings import Shot
from playproof.player.opening import GameOpener
from playproof.processes.job import ProcessLimits
from playproof.scenario.notes import GameNotes
from playproof.scenario.performance import StepOutcome
from playproof.scenario.sight import GameView
from playproof.scenario.steps import Scenario


@dataclass(frozen=True)
class GameSetup:
    """A game, and how it is to be played."""

    game: Game
    settings: Settings
    open_game: GameOpener = field(kw_only=True)
    """What opens a page under a suite. `game_setup` in `suites/scenarios.py` fills it in."""
    suite: str | None = None
    """The name of the suite that decides how `start` gets into play. None guesses from the game's code."""
    input: InputMode | None = None
    allow_hosts: tuple[str, ...] = ()
    fine: bool = False
    """Draws at full quality, for pictures that are to be judged."""
    window: str | None = None
    """A size or a name that `parse_window` reads. None is the usual window."""
    fps: int | None = None
    notes: GameNotes = field(default_factory=GameNotes)
    """Only from a user: a builder could declare its way past the game."""
    limits: ProcessLimits = LIMITS
    """The limits of each play."""

    def tab_options(self, seed: int) -> TabOptions:
        settings = self.settings
        return TabOptions(
            self.game,
            seed,
            input_mode(self.input or settings.input),
            settings.cache,
            settings.chromium,
            self.allow_hosts,
            fine=self.fine,
            query=self.notes.query,
            storage=self.notes.stored,
        )


@dataclass(frozen=True)
class PlaybackRequest:
    """One play of a scenario, from a fresh page."""

    scenario: Scenario
    seed: int | None = None
    """A seed in place of the scenario's own. With neither, the settings give it."""
    contrast: bool = False
    """If it holds, it is played again without its key input, frame for frame."""
    picture: bool = True
    """Whether to take a picture of the end."""
    story: bool = False
    """Also pictures from before the key input, after it, and at each expectation."""
    clip: bool = False

    def seed_in(self, setup: GameSetup) -> int:
        return next(seed for seed in (self.seed, self.scenario.seed, setup.settings.seed) if seed is not None)


@dataclass(frozen=True)
class Playback:
    """What came of one play of a scenario."""

    seed: int
    holds: bool | None
    """None when the play-tester could not tell."""
    detail: str
    outcomes: tuple[StepOutcome, ...] = ()
    """How each line that was played went."""
    shots: tuple[Shot, ...] = ()
    sight: GameView = field(default_factory=GameView)
    """How things stood at the end."""
    clip: bytes | None = None
    """An animated WebP."""
    stopped: bool = False
    """The game froze or crashed."""
    without: "Playback | None" = None
    """The same frames without the key input. Play goes on there past an expectation that fails."""
    control: "Playback | None" = None
    """For a key input that is expected to change nothing: the same frames without its earlier uses."""
    words_apart: bool = False
    """Of several key inputs, those that bring the words that it expects bring nothing else that it expects."""

    @property
    def failure(self) -> StepOutcome | None:
        return next((outcome for outcome in self.outcomes if outcome.fails), None)
