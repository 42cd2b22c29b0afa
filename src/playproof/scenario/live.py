"""A game that stays open, and is played a few lines at a time.

The page is always where the lines so far, played as one scenario, lead on the game as it is now. Where going on would
break that, they are played again from a fresh page.
"""

import time
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile

from playproof.browser.console import log_lines
from playproof.browser.game import Game
from playproof.browser.project import newer_source
from playproof.browser.shape import parse_window
from playproof.browser.tab import Tab
from playproof.browser.tape import TapedAction
from playproof.errors import UsageError
from playproof.player.findings import Shot
from playproof.scenario.expectations import COUNTED, PREPARED
from playproof.scenario.parser import MOST_STEPS, parse_scenario
from playproof.scenario.performance import Performer, StepOutcome, first_error
from playproof.scenario.playback import GameSetup
from playproof.scenario.runner import GameRunner, GameStoppedError
from playproof.scenario.sight import GameView, look_at
from playproof.scenario.steps import TOUCHES, Form, Scenario, Step, StepPrefix, StepRole
from playproof.scenario.worker import BrowserWorker

MOST_FILES_NAMED = 3
# The line number of the waits that stand for the frames of each turn's picture.
DRAWING = 0


@dataclass(frozen=True)
class _Told:
    """What the turns so far have told of the open page."""

    opened: float
    """The time at which the page was opened."""
    messages: int = 0
    errors: frozenset[str] = frozenset()
    reloads: int = 0


@dataclass(frozen=True)
class PlayedLines:
    """What came of one turn of a live session."""

    outcomes: tuple[StepOutcome, ...] = ()
    skipped: tuple[Step, ...] = ()
    """The lines that were not played, because one before them failed."""
    sight: GameView = field(default_factory=GameView)
    notices: tuple[str, ...] = ()
    """What happened to the page that no line asked for, such as a reload."""
    console: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    """The console and the errors since the last turn. Each error has its whole stack."""

    @property
    def shots(self) -> tuple[Shot, ...]:
        return tuple(shot for outcome in self.outcomes for shot in outcome.shots)

    def describe(self) -> str:
        said = list(self.notices)
        if threw := first_error(self.outcomes):
            said.append(threw)
        said += [str(outcome) for outcome in self.outcomes if outcome.detail]
        if self.skipped:
            said.append(f"Not played: from line {self.skipped[0].line}, `{self.skipped[0].source}`.")
        if self.sight.picture:
            said.append(replace(self.sight, threw="").describe())
        return "\n".join([*said, *log_lines(self.console, self.errors)])


@dataclass(frozen=True)
class _Turn:
    """An order to play `lines` after `earlier`. With nothing `told`, there is no page to go on from."""

    game: Game
    seed: int
    earlier: tuple[Step, ...]
    lines: tuple[Step, ...]
    told: _Told | None
    afresh: bool


@dataclass(frozen=True)
class _TurnResult:
    played: PlayedLines
    steps: tuple[Step, ...]
    """What plays the turn again, frame for frame."""
    failure: str | None
    """The first thing that went wrong in the turn, or with `afresh`, since the page was opened."""
    afresh: bool
    told: _Told


class LiveSession:
    """An open game, whose clock stands still between turns. `checks` are the ids that `expect check` may use."""

    def __init__(self, setup: GameSetup, checks: Collection[str], seed: int) -> None:
        self._setup = setup
        self._checks = checks
        self._runner = GameRunner(setup, 1)
        self.seed = seed
        self._steps: tuple[Step, ...] = ()
        self._told: _Told | None = None
        self._stopped = False
        self.failure: str | None = None
        """The first thing that went wrong since the page was fresh, at which `scenario` will fail too."""

    def close(self) -> None:
        self._runner.close()
        self._told = None

    def play(self, text: str) -> PlayedLines:
        """Plays lines of a scenario. After one that fails, it stops at the next action."""
        earlier = () if self._stopped else self._steps
        captions = [step.values.get("TEXT", "") for step in earlier if step.form is Form.SCREENSHOT]
        controls = self._setup.notes.controls
        windows = [self._setup.window or "desktop", *(it.values["SHAPE"] for it in earlier if it.form is Form.WINDOW)]
        window = parse_window(windows[-1])
        batch = parse_scenario(
            text, "live", "The lines", self._checks, controls=controls, captions=captions, window=window
        )
        if len(earlier) + len(batch.steps) + 2 > MOST_STEPS:
            raise UsageError(f"A session holds at most {MOST_STEPS:,} steps. Open the game again.")
        return self._turn(batch)

    def look(self) -> PlayedLines:
        return self._turn(Scenario("live", ()))

    def scenario(self) -> str:
        """All that has been played since the page was fresh, as a scenario. A line that failed is kept."""
        return f"seed {self.seed}\n{Scenario('live', self._steps).text}"

    def _turn(self, batch: Scenario) -> PlayedLines:
        before = () if self._stopped else self._steps
        seed = self.seed if batch.seed is None else batch.seed
        # A setting holds from before the page loads, wherever it stands.
        settings = [step for step in batch.steps if step.form.role is StepRole.SETTING and step.form is not Form.SEED]
        lines = tuple(step for step in batch.steps if step.form.role is not StepRole.SETTING)
        kept = tuple(takewhile(lambda step: step.form.role is StepRole.SETTING, before))
        only_looked = all(step.line == DRAWING for step in before[len(kept) :])
        # The frame of a first look is dropped, so that the first lines play as they would in a scenario of their own.
        earlier = (*kept, *settings, *(() if only_looked else before[len(kept) :]))
        told = self._told if seed == self.seed and not settings else None
        turn = _Turn(
            self._setup.game, seed, earlier, lines, told, afresh=only_looked or _needs_fresh_page(earlier, lines)
        )
        self._told = None  # Until the turn has come back, as it does not after a fault.
        try:
            result = self._runner.run(partial(_play_turn, turn=turn))
        except GameStoppedError as stop:
            self.failure = str(stop) if self._stopped else self.failure or str(stop)
            self.seed, self._steps, self._stopped = seed, (*earlier, *lines), True
            return PlayedLines(notices=(f"{stop} The next lines will be played on a fresh page.",))
        self.seed, self._steps, self._told, self._stopped = seed, (*earlier, *result.steps), result.told, False
        self.failure = result.failure if result.afresh else self.failure or result.failure
        return result.played


def _needs_fresh_page(earlier: Sequence[Step], lines: Sequence[Step]) -> bool:
    """Whether the lines need what had to be done earlier: a touch screen, or a measurement before the last action."""
    if any(step.form in TOUCHES for step in lines) and not any(step.form in TOUCHES for step in earlier):
        return True
    return any(step.form in PREPARED | COUNTED for step in takewhile(lambda step: not step.form.is_action, lines))


def _play_turn(worker: BrowserWorker, turn: _Turn) -> _TurnResult:
    performer, told, notices = worker.performer, turn.told, []
    change = _change(performer.player.tab, turn.game, told) if performer and told else None
    if afresh := bool(change or turn.afresh or not told or not performer):
        told = _Told(time.time()) if change or not told else replace(told, opened=time.time())
        performer = worker.open(turn.seed, Scenario("live", (*turn.earlier, *turn.lines)))
        performer.player.tab.traffic.log.outdated = False  # News that waited for this page is older than it.
    assert performer and told
    again = turn.earlier if afresh else ()
    played = _perform(performer, again, turn.lines)
    repeated, outcomes = played[: len(again)], played[len(again) :]
    tab = performer.player.tab
    frame = tab.clock.frame
    sight = look_at(tab, picture=True)
    # Drawing the picture took frames. A setting plays none, and so collects what the game threw in them.
    drawing = Step(DRAWING, f"wait {tab.clock.frame - frame}f", Form.WAIT, {"TIME": f"{tab.clock.frame - frame}f"})
    ending = performer.perform([replace(drawing, form=Form.SEED)])

    log, reloads = tab.traffic.log, _own_reloads(tab)
    if change:
        verdict = _failure(repeated) or "Each line holds."
        notices.append(f"{change}, so the page has reloaded. All that was played so far was played again. {verdict}")
    if reloads > told.reloads:
        notices.append("The page has reloaded, or gone to another address, by the game's own doing.")
    if turn.game.page_folder and (source := newer_source(turn.game.page_folder)):
        notices.append(f"{source} has changed since {turn.game.page_folder} was built. This is still the old build.")
    errors = tuple(whole for message, whole in log.in_full.items() if message not in told.errors)
    console = log.printed.since(told.messages)
    return _TurnResult(
        PlayedLines(outcomes, turn.lines[len(outcomes) :], sight, tuple(notices), console, errors),
        (*turn.lines[: len(outcomes)], drawing),
        _failure([*played, *ending]),
        afresh,
        _Told(told.opened, log.printed.count, frozenset(log.in_full), reloads),
    )


def _perform(performer: Performer, again: Sequence[Step], lines: Sequence[Step]) -> tuple[StepOutcome, ...]:
    """Plays all of `again`, and then `lines` up to the first action after one that fails."""
    outcomes: list[StepOutcome] = []
    for steps in _by_action([*again, *lines]):
        if any(outcome.fails for outcome in outcomes[len(again) :]):
            break
        tried = performer.perform([replace(step, mark=StepPrefix.TRY) for step in steps])
        outcomes += [replace(outcome, step=step) for outcome, step in zip(tried, steps, strict=True)]
    performer.come_back()
    return tuple(outcomes)


def _by_action(steps: Sequence[Step]) -> Iterator[Sequence[Step]]:
    """The steps, parted before each action."""
    starts = [index for index, step in enumerate(steps) if step.form.is_action]
    for start, end in zip([0, *starts], [*starts, len(steps)], strict=True):
        yield steps[start:end]


def _failure(outcomes: Sequence[StepOutcome]) -> str | None:
    """The first error that was thrown, and the first line that failed."""
    threw = next((f"The game threw: {each.threw}." for each in outcomes if each.threw), "")
    failed = next((f"`{each.step.source}` did not hold. {each.detail}" for each in outcomes if each.fails), "")
    return f"{threw} {failed}".strip() or None


def _change(tab: Tab, game: Game, told: _Told) -> str | None:
    """How the game has changed since the last turn."""
    tab.view.scrolled()  # News from the browser arrives only during a call to it.
    log = tab.traffic.log
    if not game.folder:
        if log.outdated or _own_reloads(tab) > told.reloads:
            return "The dev server has new code"
        return "The game did not compile last time" if log.uncompiled else None
    files = {name: game.source_of(name) for name in sorted(log.asked)}
    names = [name for name, file in files.items() if file and file.stat().st_ctime > told.opened]
    return f"The game's files have changed ({', '.join(names[:MOST_FILES_NAMED])})" if names else None


def _own_reloads(tab: Tab) -> int:
    """How many times the page has loaded with no line asking for it."""
    asked = sum(isinstance(entry, TapedAction) and entry.name == "reload" for entry in tab.tape)
    return max(0, tab.traffic.log.loads - 1 - asked)
