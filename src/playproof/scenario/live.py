"""A game that stays open, and is played a few lines at a time."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

from playproof.errors import UsageError
from playproof.player.findings import Shot
from playproof.scenario.parser import MOST_STEPS, parse_scenario
from playproof.scenario.performance import StepOutcome, first_error
from playproof.scenario.playback import GameSetup
from playproof.scenario.runner import GameRunner, GameStoppedError
from playproof.scenario.sight import GameView, look_at
from playproof.scenario.steps import Form, Scenario, Step
from playproof.scenario.worker import BrowserWorker


@dataclass(frozen=True)
class PlayedLines:
    """What came of one turn of a live session."""

    outcomes: tuple[StepOutcome, ...] = ()
    skipped: tuple[Step, ...] = ()
    """The lines that were not played, because one before them failed."""
    sight: GameView = field(default_factory=GameView)
    stopped: str | None = None
    """How the game froze or crashed. The next turn begins on a fresh page."""
    lines: tuple[str, ...] = ()
    """What plays this turn again, frame for frame."""

    @property
    def failure(self) -> str | None:
        """The first line that failed, or error that was thrown, among those that `lines` plays again."""
        for outcome in self.outcomes:
            if outcome.fails and not outcome.late:
                return f"`{outcome.step.source}` did not hold. {outcome.detail}"
            if outcome.threw:
                return f"The game threw: {outcome.threw}."
        return None

    @property
    def shots(self) -> tuple[Shot, ...]:
        return tuple(shot for outcome in self.outcomes for shot in outcome.shots)

    def describe(self) -> str:
        if self.stopped:
            return f"{self.stopped} The next lines will be played on a fresh page."
        said = [str(outcome) for outcome in self.outcomes if outcome.detail]
        if threw := first_error(self.outcomes):
            said.append(threw)
        if self.skipped:
            said.append(f"Not played: from line {self.skipped[0].line}, `{self.skipped[0].source}`.")
        return "\n".join([*said, self.sight.describe()])


def _play_lines(worker: BrowserWorker, batch: Scenario, seed: int, fresh: bool) -> PlayedLines:
    performer = worker.performer
    if fresh or performer is None:
        performer = worker.open(seed, batch)
    outcomes = performer.improvise(batch.steps)
    tab = performer.player.tab
    frame = tab.clock.frame
    sight = look_at(tab, picture=True)
    lines = [each.step.source for each in outcomes if not each.late and each.step.form is not Form.SEED]
    if tab.clock.frame > frame:  # Drawing the picture took these frames.
        lines.append(f"wait {tab.clock.frame - frame}f")
    return PlayedLines(outcomes, batch.steps[len(outcomes) :], sight, lines=tuple(lines))


class LiveSession:
    """An open game, whose clock stands still between turns. `checks` are the ids that `expect check` may use."""

    def __init__(self, setup: GameSetup, checks: Collection[str], seed: int) -> None:
        self._setup = setup
        self._checks = checks
        self._runner = GameRunner(setup, 1)
        self.seed = seed
        self._lines: list[str] = []
        self._captions: set[str] = set()
        self._fresh = True
        self.failure: str | None = None
        """The first thing that went wrong since the page was fresh, at which `scenario` will fail too."""

    def close(self) -> None:
        self._runner.close()
        self._fresh = True

    def play(self, text: str) -> PlayedLines:
        """Plays lines of a scenario. After one that fails, it stops at the next action."""
        controls, captions = self._setup.notes.controls, () if self._fresh else self._captions
        batch = parse_scenario(text, "live", "The lines", self._checks, controls=controls, captions=captions)
        for step in batch.steps:
            if step.form in (Form.SEED, Form.STORAGE) and not self._fresh and step.values != {"COUNT": str(self.seed)}:
                raise UsageError(f"The lines, line {step.line}: `{step.form.parts[0]}` needs a fresh page. Restart.")
        if not self._fresh and len(self._lines) + len(batch.steps) >= MOST_STEPS:
            raise UsageError(f"A session holds at most {MOST_STEPS:,} steps. Restart it.")
        return self._turn(batch)

    def look(self) -> PlayedLines:
        return self._turn(Scenario("live", ()))

    def scenario(self) -> str:
        """All that has been played since the page was fresh, as a scenario. A line that failed is kept."""
        return "".join(f"{line}\n" for line in (f"seed {self.seed}", *self._lines))

    def _turn(self, batch: Scenario) -> PlayedLines:
        if fresh := self._fresh:
            self.seed = self.seed if batch.seed is None else batch.seed
            self._lines, self._captions, self.failure = [], set(), None
        self._fresh = True  # Until the turn has come back, as it does not after a fault.
        try:
            turn = self._runner.run(partial(_play_lines, batch=batch, seed=self.seed, fresh=fresh))
        except GameStoppedError as stop:
            self._lines += [step.source for step in batch.steps if step.form is not Form.SEED]
            self.failure = self.failure or str(stop)
            return PlayedLines(stopped=str(stop))
        self._fresh = False
        self._lines += turn.lines
        self.failure = self.failure or turn.failure
        self._captions |= {
            shot.caption for each in turn.outcomes if each.step.form is Form.SCREENSHOT for shot in each.shots
        }
        return turn
