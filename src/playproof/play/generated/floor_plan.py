"""Draws the rooms of a site and the doors between them. Each wing is a grid, and a drop leads into the next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from random import Random

from playproof.play.generated.recipe import MissionRecipe, MissionTier
from playproof.play.generated.site import CARDS, RED, Site, SiteDoor, SiteRoom
from playproof.play.generated.words import words

WALL_CHANCE, RED_CHANCE, CARD_CHANCE = 0.1, 0.13, 0.07


@dataclass(frozen=True)
class FloorPlan:
    site: Site
    """Still without features."""
    vaults: dict[str, int]
    """For each keycard, the room that cannot be entered without it."""


def draw_floor_plan(random: Random, recipe: MissionRecipe, tier: MissionTier) -> FloorPlan:
    cells = list(product(range(tier.wings * tier.columns), range(tier.rows)))
    names = random.sample([(name, theme) for theme, names in words().rooms.items() for name in names], len(cells))
    rooms = [SiteRoom(*named, cell[0] // tier.columns, cell) for named, cell in zip(names, cells, strict=True)]
    # The row in which each wing is entered, and then that of the exit.
    rows = [random.randrange(tier.rows) for _ in range(tier.wings + 1)]
    cards = CARDS[: tier.cards]
    card_of_wing = dict(zip(sorted(random.sample(range(tier.wings), len(cards))), cards, strict=True))
    doors: list[SiteDoor] = []
    vaults = {}
    for wing in range(tier.wings):
        entrance = cells.index((wing * tier.columns, rows[wing]))
        end = cells.index(((wing + 1) * tier.columns - 1, rows[wing + 1]))
        inside = [number for number, room in enumerate(rooms) if room.wing == wing]
        grid = [SiteDoor(a, b) for a, b in combinations(inside, 2) if _adjoin(cells[a], cells[b])]
        if card := card_of_wing.get(wing):
            vault = vaults[card] = random.choice([room for room in inside if room not in (entrance, end)])
            inside.remove(vault)
            around = [door for door in grid if vault in (door.start, door.end)]
            doors += [replace(door, colour=card) for door in random.sample(around, random.randint(1, 2))]
            grid = [door for door in grid if door not in around]
        doors += _vary(random, grid, inside, recipe, cards)
        if wing + 1 < tier.wings:
            doors.append(SiteDoor(end, end + tier.rows, one_way=True, drop=True))
    random.shuffle(doors)
    return FloorPlan(Site(tuple(rooms), tuple(doors), (), start=cells.index((0, rows[0])), exit=end), vaults)


def _adjoin(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return abs(one[0] - other[0]) + abs(one[1] - other[1]) == 1


def _vary(
    random: Random, doors: list[SiteDoor], rooms: Sequence[int], recipe: MissionRecipe, cards: Sequence[str]
) -> list[SiteDoor]:
    """Walls up, locks or makes one-way what it can, while plain doors still lead from every room to every other."""
    chances = (WALL_CHANCE, RED_CHANCE, CARD_CHANCE, recipe.one_way)
    for door in random.sample(doors, len(doors)):
        start, end = random.sample((door.start, door.end), 2)
        changes = [
            [],
            [replace(door, colour=RED)],
            [replace(door, colour=random.choice(cards))],
            [SiteDoor(start, end, one_way=True)],
            [door],
        ]
        [change] = random.choices(changes, (*chances, max(1 - sum(chances), 0)))
        changed = [other for other in doors if other != door] + change
        if all(_reached(changed, room) == set(rooms) for room in rooms):
            doors = changed
    return doors


def _reached(doors: Sequence[SiteDoor], start: int) -> set[int]:
    found = [start]
    for room in found:
        found += {door.other(room) for door in doors if door.opens_from(room) and not door.colour}.difference(found)
    return set(found)
