"""Which people: tell the honest witnesses from the liars, by what each says of the others."""

from collections.abc import Callable, Sequence, Set
from random import Random

from playproof.play.generated.puzzles.puzzle import PuzzleLine, PuzzleSize
from playproof.play.generated.puzzles.subsets import SubsetPuzzle
from playproof.play.generated.words import listed, words

Testimony = Callable[[Set[str]], bool]
"""Whether what was said is true, given who is honest."""
# Witnesses, how many are honest, and the kinds of testimony that are drawn on.
SIZES = [(4, 1, slice(3)), (6, 2, slice(5)), (10, 4, slice(2, 8)), (14, 6, slice(3, 8))]


class WitnessesPuzzle(SubsetPuzzle[Testimony]):
    topic = "witnesses"
    look = "civilian"

    def __init__(self, random: Random, size: PuzzleSize) -> None:
        people, self.picks, self._kinds = SIZES[size]
        self.candidates = sorted(random.sample(words().witnesses, people))
        self.goal = "Warn every honest witness, and no liar."
        self.premise = (
            f"The witnesses are {listed(self.candidates)}. The number who are honest is {self.picks}, and the rest are "
            "liars. What an honest witness says is true, and what a liar says is false."
        )
        self.draw_lines(random)

    def other_line(self, random: Random, number: int) -> PuzzleLine[Testimony]:
        speaker = self.candidates[number]
        others = random.sample([name for name in self.candidates if name != speaker], len(self.candidates) - 1)
        (a, b, c), five = others[:3], sorted(others[:5])
        sayings: list[tuple[str, Testimony]] = [
            (f"{a} is a liar", lambda honest: a not in honest),
            (f"{a} is honest", lambda honest: a in honest),
            (f"{a} and {b} are both honest or both liars", lambda honest: (a in honest) == (b in honest)),
            (f"Exactly one of {a}, {b} and {c} is honest", lambda honest: len(honest & {a, b, c}) == 1),
            (f"{a} is a liar, or {b} is honest, or both", lambda honest: a not in honest or b in honest),
            (f"Exactly two of {listed(five)} are honest", lambda honest: len(honest & set(five)) == 2),
            (f"At least two of {listed(five)} are honest", lambda honest: len(honest & set(five)) >= 2),
            (f"An odd number of {a}, {b} and {c} are honest", lambda honest: len(honest & {a, b, c}) % 2 == 1),
        ]
        said, testimony = random.choice(sayings[self._kinds])
        return PuzzleLine(f'{speaker} says: "{said}."', testimony)

    def fits(self, chosen: Set[str], meanings: Sequence[Testimony]) -> bool:
        return all(said(chosen) == (name in chosen) for name, said in zip(self.candidates, meanings, strict=True))

    def claim(self, name: str, value: int) -> str:
        return f"the witness {name} is {'honest' if value else 'a liar'}"
