"""Puzzles whose answer is a set of a stated size."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from random import Random

from playproof.play.generated.puzzles.puzzle import Meaning, Puzzle, Solution


class SubsetPuzzle(Puzzle[Meaning]):
    """It has one line for each candidate. A solution gives 1 to the candidates in the set, and 0 to the rest."""

    @abstractmethod
    def fitting(self, meanings: Sequence[Meaning]) -> Iterable[int]:
        """The sets of any size that fit these lines, each as one bit for each candidate."""

    def draw_lines(self, random: Random) -> None:
        """Draws until exactly one set fits."""
        found: list[Solution] = []
        while len(found) != 1:
            self.lines = [self.other_line(random, number) for number in range(len(self.candidates))]
            found = self.solve([line.meaning for line in self.lines])
        [self.solution] = found

    def solve(self, meanings: Sequence[Meaning]) -> list[Solution]:
        sets = (bits for bits in self.fitting(meanings) if bits.bit_count() == self.picks)
        return [{name: bits >> number & 1 for number, name in enumerate(self.candidates)} for bits in sets]

    def answer(self, solution: Solution) -> tuple[str, ...]:
        return tuple(name for name in self.candidates if solution[name])
