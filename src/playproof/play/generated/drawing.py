"""Draws a mission from a recipe and a seed, and gives the player little more than its proved route needs."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Any

from playproof.errors import HarnessError
from playproof.play.assignment import Difficulty
from playproof.play.generated.features import FeaturePlacer
from playproof.play.generated.floor_plan import draw_floor_plan
from playproof.play.generated.mission import GeneratedMission
from playproof.play.generated.puzzles.breakers import BreakersPuzzle
from playproof.play.generated.puzzles.lockers import LockersPuzzle
from playproof.play.generated.puzzles.puzzle import Puzzle, PuzzleSize
from playproof.play.generated.puzzles.roster import RosterPuzzle
from playproof.play.generated.puzzles.valves import ValvesPuzzle
from playproof.play.generated.puzzles.witnesses import WitnessesPuzzle
from playproof.play.generated.recipe import TIERS, MissionRecipe, MissionTier, PuzzleKind
from playproof.play.generated.records import RecordEntry, write_records
from playproof.play.generated.routing import find_route
from playproof.play.generated.site import FeatureKind, SiteState

PUZZLES: dict[PuzzleKind, Callable[[Random, PuzzleSize], Puzzle[Any]]] = {
    PuzzleKind.ROSTER: RosterPuzzle,
    PuzzleKind.VALVES: ValvesPuzzle,
    PuzzleKind.LOCKERS: LockersPuzzle,
    PuzzleKind.BREAKERS: BreakersPuzzle,
    PuzzleKind.WITNESSES: WitnessesPuzzle,
}
# These kinds have no extreme size, at which the proof's own search would take too long.
LARGEST = {PuzzleKind.ROSTER: PuzzleSize.HUGE, PuzzleKind.VALVES: PuzzleSize.HUGE}
MOST_EARLIER = 2
# A site is drawn again if it has no route, as when a keycard lies behind its own door.
MOST_SITES = 100
# A narrow search finds that out cheaply.
TRIAL_WIDTH = 30


@lru_cache(maxsize=16)
def draw_mission(recipe: MissionRecipe, seed: int, difficulty: Difficulty) -> GeneratedMission:
    random, tier = Random(f"{recipe.title}/{recipe.secret}/{seed}/{difficulty}"), TIERS[difficulty]
    # A recipe with few kinds goes without the smallest puzzles.
    sizes = tier.puzzles[-len(set(recipe.puzzles)) :]
    puzzles = _puzzles(random, recipe, sizes)
    # Nothing else depends on an extreme puzzle, so a player who leaves one unsolved can still do the rest.
    needed = sum(size < PuzzleSize.EXTREME for size in sizes)
    turns_on = tuple(_earlier(random, min(number, needed)) if tier.chained else () for number in range(len(puzzles)))
    entries = _records(random, puzzles, turns_on, tier)
    for _ in range(MOST_SITES):
        placer = FeaturePlacer(random, draw_floor_plan(random, recipe, tier), recipe, tier)
        site = placer.place(puzzles, turns_on, needed)
        if not (route := find_route(site, TRIAL_WIDTH) and find_route(site)):
            continue
        states = list(accumulate(route.steps, site.after, initial=SiteState(site.start)))
        health, rounds = -min(state.health for state in states), -min(state.rounds for state in states)
        # Fights are a decision only where the cheap route both shoots and is shot at.
        if health and rounds:
            start = SiteState(site.start, health=1 + health + tier.spare_health, rounds=rounds + tier.spare_rounds)
            numbers = [feature.number for feature in site.features if feature.kind is FeatureKind.RECORD]
            # The last decision is to leave.
            budget = route.decisions + 1 + tier.spare_decisions
            records = dict(zip(numbers, entries, strict=True))
            return GeneratedMission(recipe, site, puzzles, turns_on, records, start, budget, route.steps)
    raise HarnessError(f"No site with a route was found for {recipe.title} at seed {seed}. Choose another seed.")


def _puzzles(random: Random, recipe: MissionRecipe, sizes: Sequence[PuzzleSize]) -> tuple[Puzzle[Any], ...]:
    """The largest sizes are given out first, to kinds that have them."""
    kinds = list(dict.fromkeys(recipe.puzzles))
    random.shuffle(kinds)
    puzzles: list[Puzzle[Any]] = []
    for size in reversed(sizes):
        kind = next((kind for kind in kinds if size <= LARGEST.get(kind, size)), kinds[0])
        kinds.remove(kind)
        puzzles.insert(0, PUZZLES[kind](random, min(size, LARGEST.get(kind, size))))
    return tuple(puzzles)


def _earlier(random: Random, number: int) -> tuple[int, ...]:
    return tuple(sorted(random.sample(range(number), min(number, MOST_EARLIER))))


def _records(
    random: Random, puzzles: tuple[Puzzle[Any], ...], turns_on: tuple[tuple[int, ...], ...], tier: MissionTier
) -> list[list[RecordEntry]]:
    return [
        record
        for puzzle, earlier in zip(puzzles, turns_on, strict=True)
        for record in write_records(random, puzzle, {other: puzzles[other] for other in earlier}, tier)
    ]
