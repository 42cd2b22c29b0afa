"""Puzzles whose solution is a set of a stated size."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from random import Random

from playproof.play.generated.puzzles.puzzle import Meaning, Puzzle, PuzzleLine, Solution

MOST_CANDIDATES = 16
# A puzzle with more names than a room holds has this many candidates in the set, and as many outside it.
PICKS_OF_MANY = 5


class SubsetPuzzle(Puzzle[Meaning]):
    """It has one line for each name. A solution gives 1 to the names in the set, and 0 to the rest."""

    def __init__(self, random: Random, names: Sequence[str], set_size: int) -> None:
        """Draws until exactly one set fits."""
        self.names, self.set_size = names, set_size
        found: list[Solution] = []
        while len(found) != 1:
            self.lines = self.any_lines(random)
            found = self.solve([line.meaning for line in self.lines])
        [self.solution] = found
        self.candidates, self.picks = names, set_size
        if len(names) > MOST_CANDIDATES:
            sides = ([name for name in names if self.solution[name] == value] for value in (0, 1))
            present = {name for side in sides for name in random.sample(side, PICKS_OF_MANY)}
            self.candidates, self.picks = [name for name in names if name in present], PICKS_OF_MANY

    def any_lines(self, random: Random) -> list[PuzzleLine[Meaning]]:
        return [self.other_line(random, number) for number in range(len(self.names))]

    @abstractmethod
    def fitting(self, meanings: Sequence[Meaning]) -> Iterable[int]:
        """The sets of any size that fit these lines, each as one bit for each name."""

    def solve(self, meanings: Sequence[Meaning]) -> list[Solution]:
        sets = (bits for bits in self.fitting(meanings) if bits.bit_count() == self.set_size)
        return [{name: bits >> number & 1 for number, name in enumerate(self.names)} for bits in sets]

    def answer(self, solution: Solution) -> tuple[str, ...]:
        return tuple(name for name in self.candidates if solution[name])
