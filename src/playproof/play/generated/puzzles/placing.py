"""Puzzles in which things take numbered places, one to a place: their clues, their solver, and how they are drawn."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from random import Random
from typing import NamedTuple

from playproof.play.generated.puzzles.puzzle import Puzzle, PuzzleLine, Solution

TESTS: dict[str, Callable[[int, int], bool]] = {
    "same": lambda first, second: first == second,
    "different": lambda first, second: first != second,
    "before": lambda first, second: first < second,
    "just_before": lambda first, second: first + 1 == second,
    "beside": lambda first, second: abs(first - second) == 1,
    "not_beside": lambda first, second: abs(first - second) != 1,
    "one_between": lambda first, second: abs(first - second) == 2,
    "odd": lambda first, _: first % 2 == 1,
}
# These say nothing about two things of one group.
ACROSS_GROUPS = ("same", "different")
OF_ONE_THING = ("odd",)
# Lines are drawn afresh if their search takes more cases than this, so that a mission is drawn in seconds.
MOST_CASES = 12_000
Places = dict[str, int]
"""The places that each thing may still have, as one bit for each."""


class Relation(NamedTuple):
    test: str
    first: str
    second: str
    wanted: bool = True

    def holds(self, solution: Solution) -> bool:
        return TESTS[self.test](solution[self.first], solution[self.second]) == self.wanted


PlacingClue = tuple[Relation, ...]
"""At least one of these holds."""


class PlacingPuzzle(Puzzle[PlacingClue]):
    wording: Mapping[str, str]
    """A clause for each of the tests that this kind uses."""

    def __init__(self, random: Random, groups: Sequence[Sequence[str]], clause_weights: Sequence[int]) -> None:
        """Each group fills the places once. The weights are those of lines with one, two and three clauses."""
        self._groups, self._size, self._clause_weights = groups, len(groups[0]), clause_weights
        self._anywhere = {name: 2**self._size - 1 for group in groups for name in group}
        shuffled = (random.sample(group, self._size) for group in groups)
        self.solution = {name: place for group in shuffled for place, name in enumerate(group, 1)}
        while not (lines := self._draw_lines(random)):
            pass
        self.lines = random.sample(lines, len(lines))

    def other_line(self, random: Random, number: int) -> PuzzleLine[PlacingClue]:
        return self._line_that(random, true_of=None, false_of=self.solution)

    def solve(self, meanings: Sequence[PlacingClue]) -> list[Solution]:
        return list(islice(filter(None, self._search(dict(self._anywhere), meanings)), 2))

    def _draw_lines(self, random: Random) -> list[PuzzleLine[PlacingClue]] | None:
        """One search is enough: each rival that it meets is ruled out by a new line, which it heeds from then on."""
        lines: list[PuzzleLine[PlacingClue]] = []
        clues: list[PlacingClue] = []
        for cases, found in enumerate(self._search(dict(self._anywhere), clues)):
            if cases > MOST_CASES:
                return None
            if found and found != self.solution:
                lines.append(self._line_that(random, true_of=self.solution, false_of=found))
                clues.append(lines[-1].meaning)
        return lines

    def _line_that(self, random: Random, true_of: Solution | None, false_of: Solution) -> PuzzleLine[PlacingClue]:
        [count] = random.choices((1, 2, 3), self._clause_weights)
        while True:
            line = self._any_line(random, count)
            distinct = len({frozenset((each.first, each.second)) for each in line.meaning}) == count
            fits = true_of is None or any(each.holds(true_of) for each in line.meaning)
            if distinct and fits and not any(each.holds(false_of) for each in line.meaning):
                return line

    def _any_line(self, random: Random, count: int) -> PuzzleLine[PlacingClue]:
        clue = tuple(self._any_relation(random) for _ in range(count))
        said = [self.wording[each.test].format(each.first, each.second) for each in clue]
        if count == 1:
            return PuzzleLine(f"{said[0][0].upper()}{said[0][1:]}.", clue)
        if count > 2:
            return PuzzleLine(f"At least one of these is true: {'; '.join(said)}.", clue)
        if random.random() < 0.5:
            return PuzzleLine(f"If {said[0]}, then {said[1]}.", (clue[0]._replace(wanted=False), clue[1]))
        return PuzzleLine(f"Either {said[0]}, or {said[1]}, or both.", clue)

    def _any_relation(self, random: Random) -> Relation:
        test = random.choice(list(self.wording))
        if test in ACROSS_GROUPS:
            first, second = (random.choice(group) for group in random.sample(self._groups, 2))
        else:
            first, second = random.sample(list(self.solution), 2)
        return Relation(test, first, first if test in OF_ONE_THING else second)

    def _search(self, places: Places, clues: Sequence[PlacingClue]) -> Iterator[Solution | None]:
        """Each solution, and None for each case that is tried."""
        yield None
        before = None
        while places != before:
            before = dict(places)
            if not (_apply_clues(places, clues) and all(_share_out(places, group) for group in self._groups)):
                return
        undecided = [name for name, bits in places.items() if bits.bit_count() > 1]
        if not undecided:
            yield {name: bits.bit_length() for name, bits in places.items()}
            return
        name = min(undecided, key=lambda name: places[name].bit_count())
        for place in _members(places[name]):
            yield from self._search(places | {name: 1 << place - 1}, clues)


def _apply_clues(places: Places, clues: Sequence[PlacingClue]) -> bool:
    """Narrows the places by each clue that has only one way left to hold. False if one has none."""
    for clue in clues:
        only = None
        for test, first, second, wanted in clue:
            if narrowed := _narrowed(test, wanted, places[first], places[second]):
                if only:
                    break
                only = first, second, narrowed
        else:
            if not only:
                return False
            first, second, (firsts, seconds) = only
            places[first] &= firsts
            places[second] &= seconds
    return True


def _share_out(places: Places, group: Sequence[str]) -> bool:
    """Keeps a place that is taken from the rest of the group. False if the group can no longer fill every place."""
    taken = free = 0
    for name in group:
        free |= places[name]
        if places[name].bit_count() == 1:
            if taken & places[name]:
                return False
            taken |= places[name]
    for name in group:
        if places[name].bit_count() > 1:
            places[name] &= ~taken
    return free.bit_count() == len(group) and all(places[name] for name in group)


@cache
def _narrowed(test: str, wanted: bool, firsts: int, seconds: int) -> tuple[int, int] | None:
    pairs = [(a, b) for a in _members(firsts) for b in _members(seconds) if TESTS[test](a, b) == wanted]
    return (sum({1 << a - 1 for a, _ in pairs}), sum({1 << b - 1 for _, b in pairs})) if pairs else None


@cache
def _members(bits: int) -> list[int]:
    return [place for place in range(1, bits.bit_length() + 1) if bits >> place - 1 & 1]
