"""Turns an instance's trials into scenarios, plays them, and says which rules hold."""

from collections.abc import Collection

from playproof.families.instance import Instance
from playproof.families.trial import Trial
from playproof.scenario.parser import parse_scenario
from playproof.scenario.playback import Playback, PlaybackRequest
from playproof.scenario.runner import GameRunner
from playproof.scenario.steps import Scenario


def scenario_of(instance: Instance, trial: Trial, name: str) -> Scenario:
    layout = instance.layout
    lines = [f"board {layout.columns} {layout.rows}"]
    lines += [f'name "{thing}" "{colour}"' for thing, colour in layout.colours.items()]
    lines += trial.lines(layout.keys, layout.beat)
    return parse_scenario("\n".join(lines), name, f"A trial of the family '{instance.family.name}'", ())


def play_trials(
    instance: Instance, runner: GameRunner, only: Collection[str] | None = None
) -> dict[str, list[tuple[Scenario, Playback]]]:
    """For each rule, or `only` some, its trials as they were played. A rule holds if they all do."""
    rules = [rule for rule in instance.layout.rules if only is None or rule in only]
    trials = {
        f"trial-{number}": trial for number, trial in enumerate(instance.trials, 1) if set(trial.rules) & set(rules)
    }
    scenarios = [scenario_of(instance, trial, name) for name, trial in trials.items()]
    played = zip(scenarios, runner.play([PlaybackRequest(each, picture=False) for each in scenarios]), strict=True)
    results = list(played)
    return {rule: [pair for pair in results if rule in trials[pair[0].name].rules] for rule in rules}
