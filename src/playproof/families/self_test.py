"""Tests a family's trials under real input: its reference game must keep every rule, and each fault fail its rule."""

from collections.abc import Callable, Collection
from pathlib import Path
from tempfile import TemporaryDirectory

from playproof.browser.game import locate_game
from playproof.config.settings import Settings
from playproof.families.instance import Instance
from playproof.families.reference import write_reference
from playproof.families.scoring import TRIAL_LIMITS, play_trials
from playproof.families.task import FamilyTask
from playproof.runs.records import Record
from playproof.scenario.runner import GameRunner
from playproof.suites import DEFAULT_SUITE
from playproof.suites.scenarios import game_setup


class InstanceTested(Record):
    """What `family test --json` prints of an instance."""

    task: str
    seed: int
    rules: int
    broken: dict[str, str]
    """The rules that the reference game does not keep, each with the reason."""
    uncaught: tuple[str, ...]
    """The rules that hold although their own fault is planted."""

    @property
    def is_sound(self) -> bool:
        return not self.broken and not self.uncaught


def try_instance(task: FamilyTask, seed: int, settings: Settings, doing: Callable[[str], None]) -> InstanceTested:
    doing(f"drawing {task.id} on seed {seed}")
    instance = task.draw(seed).instance
    rules, uncaught = instance.layout.rules, []
    with TemporaryDirectory(prefix="playproof-") as scratch:
        doing(f"playing the reference game of {task.id}")
        broken = broken_rules(instance, write_reference(instance, Path(scratch, "sound")), settings)
        for number, rule in enumerate(rules, 1):
            doing(f"playing fault {number} of {len(rules)}: {rule}")
            faulty = write_reference(instance, Path(scratch, str(number)), fault=rule)
            if not broken_rules(instance, faulty, settings, only=[rule]):
                uncaught.append(rule)
    return InstanceTested(task=task.id, seed=seed, rules=len(rules), broken=broken, uncaught=tuple(uncaught))


def broken_rules(
    instance: Instance,
    game: Path,
    settings: Settings,
    only: Collection[str] | None = None,
    browsers: int | None = None,
) -> dict[str, str]:
    """Each rule that does not hold, with the reason."""
    setup = game_setup(locate_game(str(game)), settings, DEFAULT_SUITE, limits=TRIAL_LIMITS)
    with GameRunner(setup, browsers) as runner:
        played = play_trials(instance, runner, only)
    return {rule: each.detail for rule, trials in played.items() for _, each in reversed(trials) if not each.holds}
