"""Puzzles whose answer is a set of a stated size."""

from abc import abstractmethod
from collections.abc import Sequence, Set
from itertools import combinations
from random import Random

from playproof.play.generated.puzzles.puzzle import Meaning, Puzzle, Solution


class SubsetPuzzle(Puzzle[Meaning]):
    """It has one line for each candidate. A solution gives 1 to the candidates in the set, and 0 to the rest."""

    @abstractmethod
    def fits(self, chosen: Set[str], meanings: Sequence[Meaning]) -> bool: ...

    def draw_lines(self, random: Random) -> None:
        """Draws until exactly one set fits."""
        while True:
            self.lines = [self.other_line(random, number) for number in range(len(self.candidates))]
            if len(self.solve([line.meaning for line in self.lines])) == 1:
                return

    def solve(self, meanings: Sequence[Meaning]) -> list[Solution]:
        sets = (chosen for chosen in map(set, combinations(self.candidates, self.picks)) if self.fits(chosen, meanings))
        return [{name: int(name in chosen) for name in self.candidates} for chosen in sets]

    def answer(self, solution: Solution) -> tuple[str, ...]:
        return tuple(name for name in self.candidates if solution[name])
