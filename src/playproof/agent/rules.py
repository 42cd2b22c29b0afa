"""Every improvement on the bare loop, as a switch with a name."""

from collections.abc import Iterable
from enum import StrEnum

from playproof.config.datafiles import suggest
from playproof.errors import UsageError


class Rule(StrEnum):
    # How the model is asked to work.
    PLAN = "plan"
    SYNTAX = "syntax"
    STAND_IN = "stand-in"
    REVIEW = "review"
    DRAFT_FIRST = "draft-first"
    TIME_LEFT = "time-left"
    GUARD = "guard"
    # The control decisions.
    THINKING = "thinking"
    FINISHED = "finished"
    PROGRESS = "progress"
    RECOVERY = "recovery"
    ANOTHER_ROUND = "another-round"
    # What the work is held to, and helped with.
    GATE = "gate"
    SPOT_CHECK = "spot-check"
    HAND_OVER = "hand-over"
    PLAYTEST = "playtest"
    LIBRARIES = "libraries"
    PROOFS = "proofs"


def choose_rules(rules: Iterable[str], without: Iterable[str]) -> tuple[Rule, ...]:
    """The switches that are on. Besides their names, `all` and `none` may be given."""
    chosen = _named(rules) - _named(without)
    return tuple(rule for rule in Rule if rule in chosen)


def _named(names: Iterable[str]) -> set[Rule]:
    meanings = {"all": set(Rule), "none": set(), **{rule.value: {rule} for rule in Rule}}
    named: set[Rule] = set()
    for name in names:
        if name not in meanings:
            raise UsageError(f"There is no rule named '{name}'. {suggest(name, meanings)}")
        named |= meanings[name]
    return named
