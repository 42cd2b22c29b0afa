"""Which person: match names, jobs, drinks and pets to shifts."""

from random import Random

from playproof.play.generated.puzzles.placing import PlacingPuzzle
from playproof.play.generated.puzzles.puzzle import PuzzleSize, Solution
from playproof.play.generated.words import listed, words

# People, groups of names for them, and the weights of lines with one, two and three clauses.
SIZES = [(3, 2, (1, 0, 0)), (5, 2, (4, 1, 0)), (7, 4, (2, 3, 0)), (6, 3, (0, 1, 1))]


class RosterPuzzle(PlacingPuzzle):
    topic = "roster"
    look = "scientist"
    wording = {
        "same": "{} is {}",
        "different": "{} is not {}",
        "before": "{} has an earlier shift than {}",
        "just_before": "{} has the shift just before that of {}",
        "beside": "{} and {} have consecutive shifts, in either order",
        "one_between": "exactly one shift lies between those of {} and {}",
        "odd": "{} has an odd-numbered shift",
    }

    def __init__(self, random: Random, size: PuzzleSize) -> None:
        people, groups, clause_weights = SIZES[size]
        self.candidates = sorted(random.sample(words().staff, people))
        jobs = [f"the {job}" for job in sorted(random.sample(words().jobs, people))]
        drinkers = [f"the {drink} drinker" for drink in sorted(random.sample(words().drinks, people))]
        owners = [f"the {pet} owner" for pet in sorted(random.sample(words().pets, people))]
        described = [jobs, drinkers, owners][: groups - 1]
        self._wanted = random.choice(jobs)
        self.goal = f"Make contact with {self._wanted}, and with nobody else of the staff."
        self.premise = " ".join(
            [
                f"The staff are {listed(self.candidates)}. Each has a different shift, from 1 (earliest) to {people}.",
                *(f"In some order, they are {listed(group)}." for group in described),
                "Two descriptions in one line may be of the same person.",
            ]
        )
        super().__init__(random, [self.candidates, *described], clause_weights)

    def answer(self, solution: Solution) -> tuple[str, ...]:
        return tuple(name for name in self.candidates if solution[name] == solution[self._wanted])

    def claim(self, name: str, value: int) -> str:
        return f"{name} has shift {value}"
