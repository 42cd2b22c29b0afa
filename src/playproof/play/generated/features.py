"""Puts the choices, records, guards, supplies and keycards into the rooms of a floor plan."""

from collections.abc import Sequence, Set
from dataclasses import replace
from random import Random
from typing import Any

from playproof.play.generated.floor_plan import FloorPlan
from playproof.play.generated.puzzles.puzzle import Puzzle
from playproof.play.generated.recipe import MissionRecipe, MissionTier
from playproof.play.generated.site import FeatureKind, Site, SiteFeature

SHOTS, GUARD_ROUNDS = (6, 20), (2, 7)
FIRST_AID, AMMUNITION = (14, 28), (5, 9)
# A room with a choice holds nothing else but a guard.
MOST_IN_ROOM = 3


class FeaturePlacer:
    def __init__(self, random: Random, plan: FloorPlan, recipe: MissionRecipe, tier: MissionTier) -> None:
        self._random, self._plan, self._recipe, self._tier = random, plan, recipe, tier
        self._features: list[SiteFeature] = []

    def place(self, puzzles: Sequence[Puzzle[Any]], turns_on: Sequence[Sequence[int]], rewarding: int) -> Site:
        """Only the first `rewarding` puzzles may yield a keycard."""
        random, wings = self._random, range(self._tier.wings)
        turns = random.sample(wings, len(wings))
        homes = sorted(turns[number % len(turns)] for number in range(len(puzzles)))
        choices = [
            self._add(
                FeatureKind.CHOICE, self._room(wing, empty=True), puzzle.topic, puzzle=number, decisions=puzzle.picks
            )
            for number, (puzzle, wing) in enumerate(zip(puzzles, homes, strict=True))
        ]
        needs: list[int] = []
        for choice, wing, earlier in zip(choices, homes, turns_on, strict=True):
            needs.append(self._add_records(choice, wing))
            for other in earlier:
                needs[-1] |= needs[other]
            self._features[choice.number] = replace(choice, needs=needs[-1], raises_alarm=self._alarmed())
        for wing in wings:
            self._add_guards(wing)
            self._add(FeatureKind.ALARM_PANEL, self._room(wing))
            # Supplies just before the exit would be no use, and the route would waste decisions on them.
            if wing < wings[-1] or len(wings) == 1:
                self._add(FeatureKind.FIRST_AID, self._room(wing), health=random.randint(*FIRST_AID))
                self._add(FeatureKind.AMMUNITION, self._room(wing), rounds=random.randint(*AMMUNITION))
        for card, vault in self._plan.vaults.items():
            self._add_card(card, vault, {choice.number for choice in choices[rewarding:]})
        return replace(self._plan.site, features=tuple(self._features))

    def _add_records(self, choice: SiteFeature, wing: int) -> int:
        """The first lies in an earlier wing, if there is one. Returns their bits."""
        count, bits = self._tier.records, 0
        for part in range(1, count + 1):
            room = self._room(self._random.randrange(wing) if wing and part == 1 else wing)
            bits |= self._add(FeatureKind.RECORD, room, f"{choice.name} record {part}", puzzle=choice.puzzle).bit
        return bits

    def _add_guards(self, wing: int) -> None:
        random, site = self._random, self._plan.site
        rooms = [room for room in self._rooms(wing) if room != site.exit]
        for room in random.sample(rooms, round(self._recipe.guards * len(rooms))):
            shot, rounds = random.randint(*SHOTS), random.randint(*GUARD_ROUNDS)
            self._add(FeatureKind.GUARD, room, shot=shot, rounds=-rounds, raises_alarm=self._alarmed())

    def _add_card(self, card: str, vault: int, unrewarded: Set[int]) -> None:
        """It is in a key box, on a guard, or the reward of a choice, often a wing or more before its vault."""
        random, rooms = self._random, self._plan.site.rooms
        wing = random.randint(0, rooms[vault].wing)
        kind = random.choice((FeatureKind.KEY_BOX, FeatureKind.GUARD, FeatureKind.CHOICE))
        holders = [it for it in self._features if it.kind is kind and rooms[it.room].wing == wing and not it.card]
        if holders := [holder for holder in holders if holder.room != vault and holder.number not in unrewarded]:
            holder = random.choice(holders)
            self._features[holder.number] = replace(holder, card=card)
        else:
            self._add(FeatureKind.KEY_BOX, self._room(wing), card=card)

    def _alarmed(self) -> bool:
        return self._random.random() < self._recipe.alarms

    def _rooms(self, wing: int) -> list[int]:
        return [number for number, room in enumerate(self._plan.site.rooms) if room.wing == wing]

    def _room(self, wing: int, *, empty: bool = False) -> int:
        """A room with space in it. An empty vault comes first, so that its keycard is needed."""
        held = {room: [it.kind for it in self._features if it.room == room] for room in self._rooms(wing)}
        rooms = [room for room, kinds in held.items() if FeatureKind.CHOICE not in kinds and len(kinds) < MOST_IN_ROOM]
        if empty:
            return self._random.choice([room for room in rooms if not held[room] and room != self._plan.site.exit])
        vaults = [room for room in rooms if not held[room] and room in self._plan.vaults.values()]
        return self._random.choice(vaults or rooms)

    def _add(self, kind: FeatureKind, room: int, name: str | None = None, **more: Any) -> SiteFeature:
        self._features.append(SiteFeature(len(self._features), kind, name or kind.value, room, **more))
        return self._features[-1]
