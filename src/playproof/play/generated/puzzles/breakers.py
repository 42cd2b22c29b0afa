"""Which panels: find the breakers whose effects add up to a pattern of lamps."""

from collections.abc import Iterator, Sequence
from random import Random
from string import ascii_uppercase

import numpy as np

from playproof.play.generated.puzzles.puzzle import PuzzleLine, PuzzleSize
from playproof.play.generated.puzzles.subsets import SubsetPuzzle
from playproof.play.generated.words import listed

# Breakers, how many are thrown, lamps, and the states of a lamp. With two states, elimination finds the answer. With
# three it leaves a search, because no breaker can be thrown twice.
SIZES = [(4, 2, 4, 2), (7, 3, 6, 2), (10, 4, 9, 2), (16, 6, 14, 2), (26, 11, 14, 3)]
Lamps = tuple[int, ...]
"""The state of each lamp, where 0 is dark."""


class BreakersPuzzle(SubsetPuzzle[frozenset[int]]):
    topic = "breakers"
    look = "console"

    def __init__(self, random: Random, size: PuzzleSize) -> None:
        breakers, self.picks, lamps, self._states = SIZES[size]
        self._lamps = range(1, lamps + 1)
        self._wanted = random.sample([lamp % self._states for lamp in range(lamps)], lamps)
        self.candidates = [f"breaker {letter}" for letter in ascii_uppercase[:breakers]]
        if self._states == 2:
            self._verb, pattern = "flips", f"lamps {self._wanted_in(1)} lit, and no others"
            rule = "To flip a lamp is to light it if it is dark, and to darken it if it is lit."
        else:
            self._verb = "advances"
            pattern = f"lamps {self._wanted_in(1)} green, lamps {self._wanted_in(2)} amber, and the rest dark"
            rule = "To advance a lamp is to turn it from dark to green, from green to amber, or from amber to dark."
        self.goal = f"Throw the {self.picks} breakers that leave {pattern}."
        self.premise = (
            f"There are breakers A to {ascii_uppercase[breakers - 1]}, and lamps 1 to {lamps}, all dark at first. "
            f"{rule} No breaker can be thrown twice, and their order does not matter."
        )
        self.draw_lines(random)

    def other_line(self, random: Random, number: int) -> PuzzleLine[frozenset[int]]:
        half = len(self._lamps) // 2
        lamps = sorted(random.sample(self._lamps, random.randint(max(half - 1, 2), half + 1)))
        return PuzzleLine(f"Throwing {self.candidates[number]} {self._verb} lamps {listed(lamps)}.", frozenset(lamps))

    def fitting(self, meanings: Sequence[frozenset[int]]) -> Iterator[int]:
        """Works forwards from darkness with half of the breakers, and backwards from the goal with the rest."""
        half = len(meanings) // 2
        firsts: dict[Lamps, list[int]] = {}
        for bits, lamps in enumerate(self._outcomes([0] * len(self._lamps), meanings[:half], 1)):
            firsts.setdefault(lamps, []).append(bits)
        for bits, lamps in enumerate(self._outcomes(self._wanted, meanings[half:], -1)):
            yield from (first | bits << half for first in firsts.get(lamps, ()))

    def claim(self, name: str, value: int) -> str:
        return f"{name} is {'' if value else 'not '}among the right breakers"

    def _wanted_in(self, state: int) -> str:
        return listed([lamp for lamp, wanted in enumerate(self._wanted, 1) if wanted == state])

    def _outcomes(self, start: Sequence[int], breakers: Sequence[frozenset[int]], step: int) -> list[Lamps]:
        """What each set of these breakers leaves, in the order of the sets' bits."""
        rows = np.array([start])
        for lamps in breakers:
            rows = np.vstack([rows, rows + [step * (lamp in lamps) for lamp in self._lamps]])
        return list(map(tuple, (rows % self._states).tolist()))
