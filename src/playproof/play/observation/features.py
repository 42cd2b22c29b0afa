"""The named features of the observation, and the profiles that gather them."""

import re
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Self

from playproof.errors import UsageError

# What each profile adds to the one before it.
STEPS = {
    "2": ("position", "objective", "things"),
    "2b": ("ways", "brief"),
    "2c": ("panels", "vehicles", "auto_press", "stalls"),
    "2d": ("go", "visited", "unexplored", "stable_ids"),
    "2e": ("padlocks", "heights", "doorways"),
    "2f": ("inventory", "keys", "no_windows", "targets", "groups"),
    "2g": ("storeys",),
    "2h": ("budget",),
    "2i": ("friends", "hazards", "places", "door_times"),
}
DEFAULT_PROFILE = "2i"
# Generated missions have one text of their own, to which only the picture can be added.
GENERATED_PROFILE = "plain"


@dataclass(frozen=True)
class Profile:
    """Which features the observation has. They decide the text, the actions on offer and the budget."""

    position: bool
    objective: bool
    things: bool
    ways: bool
    brief: bool
    panels: bool
    vehicles: bool
    auto_press: bool
    stalls: bool
    go: bool
    visited: bool
    unexplored: bool
    stable_ids: bool
    padlocks: bool
    heights: bool
    doorways: bool
    inventory: bool
    keys: bool
    no_windows: bool
    targets: bool
    groups: bool
    storeys: bool
    budget: bool
    friends: bool
    hazards: bool
    places: bool
    door_times: bool
    picture: bool
    generated: bool = False

    @property
    def features(self) -> set[str]:
        return {name for name in FEATURES if getattr(self, name)}

    @classmethod
    def read(cls, written: str) -> Self:
        """From a profile and its changes, such as `2f` or `2i,-ways,+picture`."""
        words = re.findall(r"[+-]?[^\s,+-]+|[+-]", written.lower())
        generated = words[:1] == [GENERATED_PROFILE]
        if generated:
            del words[0]
        step = words.pop(0) if words and words[0] in STEPS else DEFAULT_PROFILE
        features = {name: name in features_of(step) for name in FEATURES}
        for word in words:
            name = word.lstrip("+-")
            if name not in FEATURES:
                raise UsageError(
                    f"--observation {written}: '{name or word}' is not a feature. Begin with one profile "
                    f"({', '.join(STEPS)}), then add or remove features, as in 2i,-ways,+picture. "
                    f"The features are: {', '.join(FEATURES)}."
                )
            features[name] = not word.startswith("-")
        return cls(**features).suited(generated=generated)

    def suited(self, *, generated: bool) -> Self:
        """The profile as a level of that sort is played with it."""
        if generated and self.features - {"picture"} != features_of(DEFAULT_PROFILE):
            raise UsageError("A generated mission has one observation, to which only +picture can be added.")
        if self.generated and not generated:
            raise UsageError(f"--observation {GENERATED_PROFILE} is only for generated missions, such as season 2's.")
        return replace(self, generated=generated)

    def __str__(self) -> str:
        """The shortest way to write it, so that one set of features always has one name."""
        step = min(STEPS, key=lambda step: len(features_of(step) ^ self.features))
        changed = [name for name in FEATURES if name in features_of(step) ^ self.features]
        first = GENERATED_PROFILE if self.generated else step
        return ",".join([first, *(f"{'+' if name in self.features else '-'}{name}" for name in changed)])


FEATURES = tuple(field.name for field in fields(Profile) if field.name != "generated")


@cache
def features_of(step: str) -> frozenset[str]:
    steps = list(STEPS)
    return frozenset(feature for earlier in steps[: steps.index(step) + 1] for feature in STEPS[earlier])
