"""Which people: tell the honest witnesses from the liars, by what each says of the others."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from playproof.play.generated.puzzles.puzzle import PuzzleLine, PuzzleSize
from playproof.play.generated.puzzles.subsets import SubsetPuzzle
from playproof.play.generated.words import listed, words

# Witnesses, how many are honest, and the kinds of testimony that are drawn on.
SIZES = [(4, 1, slice(3)), (6, 2, slice(5)), (10, 4, slice(2, 8)), (14, 6, slice(3, 8)), (24, 11, slice(6, 10))]


class Testimony(NamedTuple):
    """It is true if the number of honest witnesses among those that it is about is one of its counts."""

    about: Sequence[str]
    counts: Sequence[int]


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
        sayings = [
            (f"{a} is a liar", Testimony([a], [0])),
            (f"{a} is honest", Testimony([a], [1])),
            (f"{a} and {b} are both honest or both liars", Testimony([a, b], [0, 2])),
            (f"Exactly one of {a}, {b} and {c} is honest", Testimony([a, b, c], [1])),
            (f"At least one of {a} and {b} is a liar", Testimony([a, b], [0, 1])),
            (f"An odd number of {a}, {b} and {c} are honest", Testimony([a, b, c], [1, 3])),
            (f"Exactly two of {listed(five)} are honest", Testimony(five, [2])),
            (f"At least three of {listed(five)} are honest", Testimony(five, [3, 4, 5])),
            (f"Either two or three of {listed(five)} are honest", Testimony(five, [2, 3])),
            (f"Either one or three of {listed(five)} are honest", Testimony(five, [1, 3])),
        ]
        said, testimony = random.choice(sayings[self._kinds])
        return PuzzleLine(f'{speaker} says: "{said}."', testimony)

    def fitting(self, meanings: Sequence[Testimony]) -> Iterable[int]:
        """Takes next the line that names the fewest new people, and keeps every set that fits the lines so far."""
        bit = {name: 1 << number for number, name in enumerate(self.candidates)}
        waiting, unnamed = dict(zip(self.candidates, meanings, strict=True)), set(self.candidates)
        sets = np.zeros(1, np.int32)
        while waiting:
            speaker = min(waiting, key=lambda name: len(unnamed & {name, *waiting[name].about}))
            about, counts = waiting.pop(speaker)
            for name in (speaker, *about):
                if name in unnamed:
                    unnamed.remove(name)
                    sets = np.concatenate([sets, sets | bit[name]])
            honest = np.sum([sets & bit[name] != 0 for name in about], axis=0)
            sets = sets[np.isin(honest, counts) == (sets & bit[speaker] != 0)]
        return map(int, sets)

    def claim(self, name: str, value: int) -> str:
        return f"the witness {name} is {'honest' if value else 'a liar'}"
