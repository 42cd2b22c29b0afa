"""Which order: put valves in a sequence, of which the player opens the beginning."""

from random import Random

from playproof.play.generated.puzzles.placing import PlacingPuzzle
from playproof.play.generated.puzzles.puzzle import PuzzleSize, Solution
from playproof.play.generated.words import listed, words

# Valves, how many are opened, and the weights of lines with one, two and three clauses.
SIZES = [(4, 2, (1, 0, 0)), (6, 3, (7, 3, 0)), (11, 3, (1, 9, 0)), (10, 3, (0, 0, 1))]


class ValvesPuzzle(PlacingPuzzle):
    topic = "valves"
    look = "valve"
    ordered = True
    wording = {
        "before": "{} comes somewhere before {}",
        "just_before": "{} comes immediately before {}",
        "beside": "{} and {} are neighbours",
        "not_beside": "{} and {} are not neighbours",
        "one_between": "exactly one valve lies between {} and {}",
        "odd": "{} has an odd-numbered place",
    }

    def __init__(self, random: Random, size: PuzzleSize) -> None:
        valves, self.picks, clause_weights = SIZES[size]
        self._names = sorted(random.sample(words().valves, valves))
        self.candidates = [f"{name} valve" for name in self._names]
        self.goal = f"Open the first {self.picks} valves of the start-up sequence, in their order."
        self.premise = f"The start-up sequence gives the places 1 to {valves} to the valves {listed(self._names)}."
        super().__init__(random, [self._names], clause_weights)

    def answer(self, solution: Solution) -> tuple[str, ...]:
        return tuple(f"{name} valve" for name in sorted(solution, key=solution.__getitem__)[: self.picks])

    def claim(self, name: str, value: int) -> str:
        return f"the {name} valve has place {value} in the start-up sequence"
