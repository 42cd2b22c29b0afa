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


class PlayedTrial(NamedTuple):
    scenario: Scenario
    playback: Playback


class _TooManyFreezesError(Exception):
    """Ends the plays that are under way."""


def scenario_of(instance: Instance, trial: Trial, name: str) -> Scenario:
    """An error that the game throws counts only by what it does to the screen, as that is all that the prompt says."""
    layout = instance.layout
    lines = ["allow errors", f"board {layout.columns} {layout.rows}"]
    lines += [f'name "{thing}" "{colour}"' for thing, colour in layout.colours.items()]
    lines += trial.lines(layout.keys, layout.beat)
    return parse_scenario("\n".join(lines), name, f"A trial of the family '{instance.family.name}'", ())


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
    trials = {f"trial-{number}": trial for number, trial in enumerate(instance.trials, 1)}
    firsts = {next(name for name, trial in trials.items() if rule in trial.rules) for rule in rules}
    played: list[PlayedTrial] = []
    for stage in ([name for name in trials if name in firsts], [name for name in trials if name not in firsts]):
        failed = {rule for each in played if each.playback.holds is False for rule in trials[each.scenario.name].rules}
        wanted = [name for name in stage if set(trials[name].rules) & (set(rules) - failed)]
        scenarios = [scenario_of(instance, trials[name], name) for name in wanted]
        played += map(PlayedTrial, scenarios, _play(runner, scenarios, [each.playback for each in played], doing))
    return {rule: [each for each in played if rule in trials[each.scenario.name].rules] for rule in rules}


def _play(
    runner: GameRunner, scenarios: Sequence[Scenario], earlier: Sequence[Playback], doing: Callable[[str], None]
) -> list[Playback]:
    """Freezes are counted in the order of the trials, so that the result is the same with any number of browsers."""
    ended: dict[int, Playback] = {}
    counted = list(earlier)

    def note(index: int, playback: Playback) -> None:
        ended[index] = playback
        doing(f"played {len(earlier) + len(ended)} of {len(earlier) + len(scenarios)} trials")
        while not _is_hopeless(counted) and len(counted) - len(earlier) in ended:
            counted.append(ended[len(counted) - len(earlier)])
        if _is_hopeless(counted):
            raise _TooManyFreezesError

    if scenarios and not _is_hopeless(counted):
        with suppress(_TooManyFreezesError):
            runner.play([PlaybackRequest(scenario) for scenario in scenarios], note)
    playbacks = counted[len(earlier) :]
    return playbacks + [NOT_PLAYED] * (len(scenarios) - len(playbacks))


def _is_hopeless(playbacks: Sequence[Playback]) -> bool:
    froze = [each.stopped for each in playbacks if each is not NOT_PLAYED]
    return sum(froze) >= MOST_FREEZES or sum(froze[-MOST_FREEZES_IN_A_ROW:]) == MOST_FREEZES_IN_A_ROW
