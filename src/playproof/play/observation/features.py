"""The named features of the observation, and the profiles that gather them."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from playproof.errors import UsageError


class Feature(StrEnum):
    POSITION = "position"
    OBJECTIVE = "objective"
    THINGS = "things"
    WAYS = "ways"
    BRIEF = "brief"
    PANELS = "panels"
    VEHICLES = "vehicles"
    AUTO_PRESS = "auto_press"
    STALLS = "stalls"
    GO = "go"
    VISITED = "visited"
    UNEXPLORED = "unexplored"
    STABLE_IDS = "stable_ids"
    PADLOCKS = "padlocks"
    HEIGHTS = "heights"
    DOORWAYS = "doorways"
    INVENTORY = "inventory"
    KEYS = "keys"
    NO_WINDOWS = "no_windows"
    TARGETS = "targets"
    GROUPS = "groups"
    STOREYS = "storeys"
    BUDGET = "budget"
    FRIENDS = "friends"
    HAZARDS = "hazards"
    PLACES = "places"
    DOOR_TIMES = "door_times"
    PICTURE = "picture"


# What each profile adds to the one before it.
STEPS = {
    "2": (Feature.POSITION, Feature.OBJECTIVE, Feature.THINGS),
    "2b": (Feature.WAYS, Feature.BRIEF),
    "2c": (Feature.PANELS, Feature.VEHICLES, Feature.AUTO_PRESS, Feature.STALLS),
    "2d": (Feature.GO, Feature.VISITED, Feature.UNEXPLORED, Feature.STABLE_IDS),
    "2e": (Feature.PADLOCKS, Feature.HEIGHTS, Feature.DOORWAYS),
    "2f": (Feature.INVENTORY, Feature.KEYS, Feature.NO_WINDOWS, Feature.TARGETS, Feature.GROUPS),
    "2g": (Feature.STOREYS,),
    "2h": (Feature.BUDGET,),
    "2i": (Feature.FRIENDS, Feature.HAZARDS, Feature.PLACES, Feature.DOOR_TIMES),
}
DEFAULT_PROFILE = "2i"


def features_of(step: str) -> frozenset[Feature]:
    steps = list(STEPS)
    return frozenset(feature for earlier in steps[: steps.index(step) + 1] for feature in STEPS[earlier])


@dataclass(frozen=True)
class Profile:
    """A set of features. It decides the text, the actions on offer and the budget."""

    features: frozenset[Feature]

    def __contains__(self, feature: Feature) -> bool:
        return feature in self.features

    @classmethod
    def read(cls, written: str) -> Self:
        """From a profile and its changes, such as `2f` or `2i,-ways,+picture`."""
        features = set(features_of(DEFAULT_PROFILE))
        words = re.findall(r"[+-]?[^\s,+-]+|[+-]", written.lower())
        if words and words[0] in STEPS:
            features = set(features_of(words.pop(0)))
        for word in words:
            name = word.lstrip("+-")
            if name not in set(Feature):
                raise UsageError(
                    f"--observation {written}: '{name or word}' is not a feature. Begin with one profile "
                    f"({', '.join(STEPS)}), then add or remove features, as in 2i,-ways,+picture. "
                    f"The features are: {', '.join(Feature)}."
                )
            features = features - {Feature(name)} if word.startswith("-") else features | {Feature(name)}
        return cls(frozenset(features))

    def __str__(self) -> str:
        """The shortest way to write it, so that one set of features always has one name."""
        step = min(STEPS, key=lambda step: len(features_of(step) ^ self.features))
        changed = [feature for feature in Feature if feature in features_of(step) ^ self.features]
        return ",".join([step, *(f"{'+' if feature in self else '-'}{feature}" for feature in changed)])
