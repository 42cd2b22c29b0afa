"""Which people: tell the honest witnesses from the liars, by what each says of the others."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from playproof.play.generated.puzzles.puzzle import PuzzleLine, PuzzleSize
from playproof.play.generated.puzzles.subsets import SubsetPuzzle
from playproof.play.generated.words import listed, words

# Witnesses, how many are honest, and the kinds of testimony that are drawn on.
SIZES = [(4, 1, slice(3)), (6, 2, slice(5)), (14, 6, slice(3, 8)), (24, 11, slice(6, 10)), (52, 25, slice(6, 10))]


class Testimony(NamedTuple):
    """It is true if the number of honest witnesses among those that it is about is one of its counts."""

    about: Sequence[str]
    counts: Sequence[int]


class WitnessesPuzzle(SubsetPuzzle[Testimony]):
    topic = "witnesses"
    look = "civilian"

    def __init__(self, random: Random, size: PuzzleSize) -> None:
        people, honest, self._kinds = SIZES[size]
        super().__init__(random, sorted(random.sample(words().witnesses, people)), honest)
        self.goal = "Warn every honest witness on this site, and no liar."
        self.premise = (
            f"The witnesses are {listed(self.names)}. The number who are honest is {honest}, and the rest are "
            "liars. What an honest witness says is true, and what a liar says is false."
        )
        if self.picks < honest:
            self.premise += f" The only ones on this site are {listed(self.candidates)}."

    def any_lines(self, random: Random) -> list[PuzzleLine[Testimony]]:
        """They are made to fit one set, since few lines that are drawn freely fit any."""
        honest = set(random.sample(self.names, self.set_size))
        lines: list[PuzzleLine[Testimony]] = []
        while (number := len(lines)) < len(self.names):
            line = self.other_line(random, number)
            true = len(honest.intersection(line.meaning.about)) in line.meaning.counts
            if true == (self.names[number] in honest):
                lines.append(line)
        return lines

    def other_line(self, random: Random, number: int) -> PuzzleLine[Testimony]:
        speaker = self.names[number]
        others = random.sample([name for name in self.names if name != speaker], len(self.names) - 1)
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
        bit = {name: 1 << number for number, name in enumerate(self.names)}
        waiting, unnamed = dict(zip(self.names, meanings, strict=True)), set(self.names)
        sets = np.zeros(1, np.int64)
        while waiting:
            speaker = min(waiting, key=lambda name: len(unnamed & {name, *waiting[name].about}))
            about, counts = waiting.pop(speaker)
            for name in (speaker, *about):
                if name in unnamed:
                    unnamed.remove(name)
                    sets = np.concatenate([sets, sets | bit[name]])
            honest = np.sum([sets & bit[name] != 0 for name in about], axis=0, dtype=np.int8)
            true = np.any([honest == count for count in counts], axis=0)
            sets = sets[true == (sets & bit[speaker] != 0)]
        return map(int, sets)

    def claim(self, name: str, value: int) -> str:
        return f"the witness {name} is {'honest' if value else 'a liar'}"
