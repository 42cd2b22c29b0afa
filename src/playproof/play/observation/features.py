"""The named features of the observation, and the profiles that gather them."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Self

from playproof.errors import UsageError


class ObservationFeature(StrEnum):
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
    "2": (ObservationFeature.POSITION, ObservationFeature.OBJECTIVE, ObservationFeature.THINGS),
    "2b": (ObservationFeature.WAYS, ObservationFeature.BRIEF),
    "2c": (
        ObservationFeature.PANELS,
        ObservationFeature.VEHICLES,
        ObservationFeature.AUTO_PRESS,
        ObservationFeature.STALLS,
    ),
    "2d": (
        ObservationFeature.GO,
        ObservationFeature.VISITED,
        ObservationFeature.UNEXPLORED,
        ObservationFeature.STABLE_IDS,
    ),
    "2e": (ObservationFeature.PADLOCKS, ObservationFeature.HEIGHTS, ObservationFeature.DOORWAYS),
    "2f": (
        ObservationFeature.INVENTORY,
        ObservationFeature.KEYS,
        ObservationFeature.NO_WINDOWS,
        ObservationFeature.TARGETS,
        ObservationFeature.GROUPS,
    ),
    "2g": (ObservationFeature.STOREYS,),
    "2h": (ObservationFeature.BUDGET,),
    "2i": (
        ObservationFeature.FRIENDS,
        ObservationFeature.HAZARDS,
        ObservationFeature.PLACES,
        ObservationFeature.DOOR_TIMES,
    ),
}
DEFAULT_PROFILE = "2i"


@cache
def features_of(step: str) -> frozenset[ObservationFeature]:
    steps = list(STEPS)
    return frozenset(feature for earlier in steps[: steps.index(step) + 1] for feature in STEPS[earlier])


@dataclass(frozen=True)
class Profile:
    """A set of features. It decides the text, the actions on offer and the budget."""

    features: frozenset[ObservationFeature]

    def __contains__(self, feature: ObservationFeature) -> bool:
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
            if name not in set(ObservationFeature):
                raise UsageError(
                    f"--observation {written}: '{name or word}' is not a feature. Begin with one profile "
                    f"({', '.join(STEPS)}), then add or remove features, as in 2i,-ways,+picture. "
                    f"The features are: {', '.join(ObservationFeature)}."
                )
            features = (
                features - {ObservationFeature(name)} if word.startswith("-") else features | {ObservationFeature(name)}
            )
        return cls(frozenset(features))

    def __str__(self) -> str:
        """The shortest way to write it, so that one set of features always has one name."""
        step = min(STEPS, key=lambda step: len(features_of(step) ^ self.features))
        changed = [feature for feature in ObservationFeature if feature in features_of(step) ^ self.features]
        return ",".join([step, *(f"{'+' if feature in self else '-'}{feature}" for feature in changed)])
