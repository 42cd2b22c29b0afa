"""Which panels: find the breakers whose effects add up to a pattern of lamps."""

from collections.abc import Sequence, Set
from random import Random
from string import ascii_uppercase

from playproof.play.generated.puzzles.puzzle import PuzzleLine, PuzzleSize
from playproof.play.generated.puzzles.subsets import SubsetPuzzle
from playproof.play.generated.words import listed

# Breakers, how many are thrown, and lamps.
SIZES = [(4, 2, 4), (7, 3, 6), (10, 4, 9), (16, 6, 14)]


class BreakersPuzzle(SubsetPuzzle[frozenset[int]]):
    topic = "breakers"
    look = "console"

    def __init__(self, random: Random, size: PuzzleSize) -> None:
        breakers, self.picks, lamps = SIZES[size]
        self._lamps = range(1, lamps + 1)
        self._wanted = set(random.sample(self._lamps, lamps // 2))
        self.candidates = [f"breaker {letter}" for letter in ascii_uppercase[:breakers]]
        self.goal = (
            f"Throw the {self.picks} breakers that leave lamps {listed(sorted(self._wanted))} lit, and no others."
        )
        self.premise = (
            f"There are breakers A to {ascii_uppercase[breakers - 1]}, and lamps 1 to {lamps}, all dark at first. To "
            "flip a lamp is to light it if it is dark, and to darken it if it is lit. Their order does not matter."
        )
        self.draw_lines(random)

    def other_line(self, random: Random, number: int) -> PuzzleLine[frozenset[int]]:
        half = len(self._lamps) // 2
        lamps = sorted(random.sample(self._lamps, random.randint(max(half - 1, 2), half + 1)))
        return PuzzleLine(f"Throwing {self.candidates[number]} flips lamps {listed(lamps)}.", frozenset(lamps))

    def fits(self, chosen: Set[str], meanings: Sequence[frozenset[int]]) -> bool:
        lit: set[int] = set()
        for name, lamps in zip(self.candidates, meanings, strict=True):
            if name in chosen:
                lit ^= lamps
        return lit == self._wanted

    def claim(self, name: str, value: int) -> str:
        return f"{name} is {'' if value else 'not '}among the right breakers"
