"""Turns an instance's trials into scenarios, plays them, and says which rules hold."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from playproof.browser.limits import LIMITS
from playproof.families.instance import Instance
from playproof.families.trial import Trial
from playproof.scenario.parser import parse_scenario
from playproof.scenario.playback import Playback, PlaybackRequest
from playproof.scenario.runner import GameRunner
from playproof.scenario.steps import Scenario

# A game has 400 ms to show an input, and a sound one plays the longest trial in a few seconds.
TRIAL_LIMITS = replace(LIMITS, seconds=60, silence_seconds=10)
# Each freeze costs one of those limits. After so many in a row, or in all, no more trials are played.
MOST_FREEZES_IN_A_ROW, MOST_FREEZES = 4, 12
NOT_PLAYED = Playback(0, False, "It was not played, because the game had frozen or crashed in too many trials.")
# What trials may share a page: enough to make its loading cheap, and little enough to spread over the browsers.
MOST_TRIALS_ON_A_PAGE, MOST_TURNS_ON_A_PAGE = 10, 150


class PlayedTrial(NamedTuple):
    scenario: Scenario
    """If the trial held, this may have other trials too."""
    playback: Playback


class _EnoughError(Exception):
    """Ends the plays that are under way."""


def scenario_of(instance: Instance, trials: Sequence[Trial], name: str) -> Scenario:
    return parse_scenario(
        "\n".join(_lines(instance, trials)), name, f"A trial of the family '{instance.family.name}'", ()
    )


def _lines(instance: Instance, trials: Sequence[Trial]) -> list[str]:
    """An error that the game throws counts only by what it does to the screen, as that is all that the prompt says."""
    layout = instance.layout
    lines = ["allow errors", f"board {layout.columns} {layout.rows}"]
    lines += [f'name "{thing}" "{colour}"' for thing, colour in layout.colours.items()]
    for place, trial in enumerate(trials):
        if place:
            lines += trials[place - 1].releases(layout.keys)
        lines += trial.lines(layout.keys, layout.beat)
    return lines


def play_trials(
    instance: Instance,
    runner: GameRunner,
    only: Collection[str] | None = None,
    doing: Callable[[str], None] = lambda _: None,
) -> dict[str, list[PlayedTrial]]:
    """For each rule, or `only` some, its trials as they were played. A rule holds if they all do.

    Each rule's first trial is played first. Any other is left out if all of its rules have failed by then.
    """
    rules = [rule for rule in instance.layout.rules if only is None or rule in only]
    player = _TrialPlayer(instance, runner, doing)
    trials, played = player.trials, player.played
    firsts = {next(name for name, trial in trials.items() if rule in trial.rules) for rule in rules}
    for stage in ([name for name in trials if name in firsts], [name for name in trials if name not in firsts]):
        failed = {rule for name, each in played.items() if each.playback.holds is False for rule in trials[name].rules}
        player.play([name for name in stage if set(trials[name].rules) & (set(rules) - failed)])
    return {rule: [played[name] for name in trials if name in played and rule in trials[name].rules] for rule in rules}


class _TrialPlayer:
    """A player of trials by their names. A digit key starts a level afresh, so several trials can share a page.

    A trial fails only on a fresh page. So its scenario shows the failure by itself, and no trial can spoil another.
    """

    def __init__(self, instance: Instance, runner: GameRunner, doing: Callable[[str], None]) -> None:
        self._instance, self._runner, self._doing = instance, runner, doing
        self.trials = {f"trial-{number}": trial for number, trial in enumerate(instance.trials, 1)}
        self.played: dict[str, PlayedTrial] = {}
        beat = instance.layout.beat
        self._needs_fresh_page = {name for name, trial in self.trials.items() if not trial.presses_digit(beat)}
        self._shares_pages = True

    def play(self, names: Sequence[str]) -> None:
        while waiting := [name for name in names if name not in self.played]:
            if self._shares_pages:
                self._play_together(waiting)
            else:
                self._play_alone(waiting)

    def _play_together(self, names: Sequence[str]) -> None:
        """Each page is played up to its first failure. A freeze does not say which trial it came in."""
        pages = self._pages(names)
        scenarios = [self._scenario(page) for page in pages]
        playbacks = self._play_until(pages, scenarios, lambda ended: any(each.stopped for each in ended))
        for page, scenario, playback in zip(pages, scenarios, playbacks, strict=False):
            if not playback.holds and not playback.failure:
                self._shares_pages = False
                return
            held = self._held(page, playback)
            self.played |= dict.fromkeys(held, PlayedTrial(scenario, replace(playback, holds=True)))
            if not held:
                self.played[page[0]] = PlayedTrial(self._scenario(page[:1]), playback)
            elif not playback.holds:
                self._needs_fresh_page.add(page[len(held)])

    def _play_alone(self, names: Sequence[str]) -> None:
        earlier = [each.playback for each in self.played.values()]
        pages = [[name] for name in names]
        scenarios = [self._scenario(page) for page in pages]
        playbacks = self._play_until(pages, scenarios, lambda ended: _is_hopeless([*earlier, *ended]))
        playbacks += [NOT_PLAYED] * (len(names) - len(playbacks))
        self.played |= zip(names, map(PlayedTrial, scenarios, playbacks), strict=True)

    def _pages(self, names: Sequence[str]) -> list[list[str]]:
        def turns(page: Sequence[str]) -> int:
            return sum(len(self.trials[name].turns) for name in page)

        pages = [[name] for name in names if name in self._needs_fresh_page]
        for name in (name for name in names if name not in self._needs_fresh_page):
            with_room = [page for page in pages if len(page) < MOST_TRIALS_ON_A_PAGE]
            if with_room and turns([*(page := min(with_room, key=turns)), name]) <= MOST_TURNS_ON_A_PAGE:
                page.append(name)
            else:
                pages.append([name])
        return pages

    def _scenario(self, page: Sequence[str]) -> Scenario:
        return scenario_of(self._instance, [self.trials[name] for name in page], page[0])

    def _held(self, page: Sequence[str], playback: Playback) -> Sequence[str]:
        """The trials of a page that ended before the line that failed."""
        if not playback.failure:
            return page
        trials, line = [self.trials[name] for name in page], playback.failure.step.line
        return [name for count, name in enumerate(page, 1) if len(_lines(self._instance, trials[:count])) < line]

    def _play_until(
        self,
        pages: Sequence[Sequence[str]],
        scenarios: Sequence[Scenario],
        is_enough: Callable[[Sequence[Playback]], bool],
    ) -> list[Playback]:
        """Playbacks are counted in the order given, so that the result is the same with any number of browsers."""
        ended: dict[int, Playback] = {}
        counted: list[Playback] = []

        def note(index: int, playback: Playback) -> None:
            ended[index] = playback
            done = len(self.played) + sum(len(self._held(pages[at], each)) or 1 for at, each in ended.items())
            self._doing(f"played {done} of {len(self.played) + sum(map(len, pages))} trials")
            while not is_enough(counted) and len(counted) in ended:
                counted.append(ended[len(counted)])
            if is_enough(counted):
                raise _EnoughError

        if not is_enough(counted):
            with suppress(_EnoughError):
                self._runner.play([PlaybackRequest(scenario) for scenario in scenarios], note)
        return counted


def _is_hopeless(playbacks: Sequence[Playback]) -> bool:
    froze = [each.stopped for each in playbacks if each is not NOT_PLAYED]
    return sum(froze) >= MOST_FREEZES or sum(froze[-MOST_FREEZES_IN_A_ROW:]) == MOST_FREEZES_IN_A_ROW
