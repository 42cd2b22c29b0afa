"""Plays a scenario's steps, and says how each went."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from playproof.browser.tape import Tape, cut
from playproof.player.edits import aim_at_block
from playproof.player.findings import Finding, Shot
from playproof.player.player import FirstPersonPlayer
from playproof.player.starting import StartResult, await_screen
from playproof.player.terrain import find_open_ground
from playproof.scenario import gestures
from playproof.scenario.board import Board
from playproof.scenario.expectations import ExpectationChecker
from playproof.scenario.likeness import Saved
from playproof.scenario.naming import Names
from playproof.scenario.reading import Moment, Reader
from playproof.scenario.steps import Form, Step, StepPrefix, StepRole
from playproof.scenario.thrown import Errors
from playproof.scenario.values import frames_in, point_of
from playproof.scenario.views import Screenshot

DONE = Finding(True, "")
MOST_SAID = 12


@dataclass(frozen=True)
class StepOutcome:
    step: Step
    holds: bool | None
    detail: str
    shots: tuple[Shot, ...]
    began: int
    ended: int
    """Frames since the page was opened."""
    only_words: bool = False
    """All that it saw change or move is words."""
    compared: Screenshot | None = None
    """The picture that it was held to, if it is about the picture."""
    threw: str = ""
    """The errors that the game had thrown by its end, and not before."""

    @property
    def fails(self) -> bool:
        return not self.holds and self.step.mark is not StepPrefix.TRY

    def __str__(self) -> str:
        if self.holds:
            return f"Line {self.step.line} holds: {self.detail}"
        return f"Line {self.step.line}, `{self.step.source}`: {self.detail}"


def conclude(outcomes: Sequence[StepOutcome]) -> Finding:
    """A play fails if a line did, or if the game threw. Its pictures are the screenshots, and those of the failure."""
    shots = tuple(shot for each in outcomes if each.step.form is Form.SCREENSHOT for shot in each.shots)
    threw = first_error(outcomes)
    if failure := next((each for each in outcomes if each.fails), None):
        if threw and failure.step.form is not Form.NO_ERRORS:
            return Finding(False, f"{threw} {failure}", (*shots, *failure.shots))
        return Finding(failure.holds, str(failure), (*shots, *failure.shots))
    if threw:
        return Finding(False, threw, shots)
    said = [str(each) for each in outcomes if each.detail]
    return Finding(True, " ".join(said[-MOST_SAID:]) or "Every step was played. The scenario expects nothing.", shots)


def first_error(outcomes: Sequence[StepOutcome]) -> str | None:
    each = next((each for each in outcomes if each.threw), None)
    if each is None:
        return None
    return f"By the end of line {each.step.line}, `{each.step.source}`, the game had thrown: {each.threw}."


class Performer:
    """A player of steps at one open page. `start` gets into play, and `check` plays one check of a suite."""

    def __init__(
        self,
        player: FirstPersonPlayer,
        *,
        start: Callable[[], StartResult],
        check: Callable[[str], Finding],
        pictures: Mapping[str, bytes],
    ) -> None:
        self.player = player
        self._saved = {caption: Saved(Screenshot(jpeg)) for caption, jpeg in pictures.items()}
        self._start, self._check = start, check
        self._checker: ExpectationChecker | None = None
        self._before_reload, self._names = Moment(), Names(player.tab)
        self._reader, self._errors = Reader(player.tab), Errors(player.tab)
        self._board = Board(player.tab)

    def perform(self, steps: Sequence[Step]) -> tuple[StepOutcome, ...]:
        """Stops at the first line that does not hold. An error that the game throws does not stop it."""
        outcomes = []
        self._errors.allow(steps)
        self._names.define(steps)
        self._board.define(steps)
        for step, expected in zip(steps, _expected(steps), strict=True):
            outcomes.append(self._play(step, expected))
            if outcomes[-1].fails:
                break
        return tuple(outcomes)

    def perform_without(self, left_out: Collection[Step], played: Sequence[StepOutcome]) -> tuple[StepOutcome, ...]:
        """Plays again what was `played`, less some input. Each line ends on the frame that it did then."""
        tab, outcomes = self.player.tab, []
        lines = {step.line for step in left_out}
        self._errors.allow(each.step for each in played)
        self._names.define(each.step for each in played)
        self._board.define(each.step for each in played)
        for twin, expected in zip(played, _expected([each.step for each in played]), strict=True):
            outcomes.append(outcome := self._play(twin.step, expected, left_out=twin.step.line in lines))
            assert self._checker
            if outcome.ended < twin.ended:
                self.come_back()
                self._checker.wait(twin.ended - tab.clock.frame)
            elif twin.step.form.is_expectation and outcome.began < twin.ended < outcome.ended:
                # It was given all the time that it asks for, and the play goes on as if it had not been.
                self._checker.set_aside = cut(self._checker.set_aside or tab.tape, twin.ended)
        return tuple(outcomes)

    def come_back(self) -> None:
        if self._checker:
            self._checker.come_back()

    def _begin(self, expected: Collection[Form], opening: Tape | None = None) -> ExpectationChecker:
        if self._checker:
            self._checker.close()
        return ExpectationChecker(self.player, self._reader, self._names, expected, opening)

    def _play(self, step: Step, expected: frozenset[Form], *, left_out: bool = False) -> StepOutcome:
        self.come_back()
        tab, arrives = self.player.tab, step.form in (Form.START, Form.RELOAD)
        if step.form.is_action or not self._checker:
            self._checker = self._begin(() if arrives else expected)
        began, opening = tab.clock.frame, list(tab.tape) if arrives else None
        finding = self._errors.uncompiled() or (DONE if left_out else self._do(step, self._checker))
        compared, self._checker.compared = self._checker.compared, None
        if arrives:  # What these lead to is measured from where they end.
            self._checker = self._begin(expected if finding.holds else (), opening)
        return StepOutcome(
            step,
            finding.holds,
            finding.detail,
            finding.shots,
            began,
            tab.clock.frame,
            only_words=finding.only_words,
            compared=compared,
            threw=self._errors.new(),
        )

    def _do(self, step: Step, checker: ExpectationChecker) -> Finding:
        player, values = self.player, step.values
        match step.form:
            case Form.SCREENSHOT:
                caption = values.get("TEXT", f"Line {step.line}")
                view = Screenshot.take(player.tab)
                self._saved[caption] = Saved(view, list(player.tab.tape))
                return Finding(True, "", (Shot(caption, view.jpeg),))
            case Form.WAIT:
                checker.wait(frames_in(values["TIME"], player.tab.fps))
            case Form.NAME_AT:
                return checker.name_at(values["TEXT"], *point_of(step))
            case Form.WINDOW:
                player.tab.input.set_window(values["SHAPE"])
            case Form.FPS:
                player.tab.clock.set_rate(int(values["RATE"]))
            case Form.START:
                if not (entry := self._start()).playing:
                    return Finding(False, f"The game did not get into play after {entry.story or 'waiting'}.")
            case Form.RELOAD:
                self._before_reload = self._reader.moment()
                player.tab.reload()
                player.has_played = True
                await_screen(player.tab)
            case Form.FIND_OPEN_GROUND:
                find_open_ground(player)
            case Form.AIM:
                return DONE if aim_at_block(player) else Finding(False, "There is no block in reach this way.")
            case Form.FACE:
                player.face(float(values["ANGLE"]), 0)
            case Form.NO_ERRORS:
                return self._errors.none_so_far()
            case Form.CHECK:
                return checker.until(step, lambda: self._check(values["CHECK"]))
            case Form.CELL_IS | Form.CELL_SAYS:
                return checker.until(step, lambda: self._board.check(step))
            case _ if step.form.is_expectation:
                return checker.check(step, self._saved, self._before_reload)
            case _ if step.form.role is StepRole.INPUT:
                try:
                    gestures.make(step, player, checker.wait, checker.place_of, self._board.middle_of)
                except gestures.GestureError as error:
                    return error.finding
        return DONE


def _expected(steps: Sequence[Step]) -> list[frozenset[Form]]:
    """For each step, the expectations from it up to the next action."""
    found, ahead = [], frozenset[Form]()
    for step in reversed(steps):
        if step.form.is_expectation:
            ahead |= {step.form}
        found.append(ahead)
        if step.form.is_action:
            ahead = frozenset()
    return found[::-1]
