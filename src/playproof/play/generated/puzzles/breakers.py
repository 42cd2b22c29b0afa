"""Which panels: find the breakers whose effects add up to a pattern of lamps."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

from playproof.play.generated.puzzles.puzzle import PuzzleLine, PuzzleSize
from playproof.play.generated.puzzles.subsets import SubsetPuzzle
from playproof.play.generated.words import listed

# Breakers, how many are thrown, lamps, and the states of a lamp. With two states, elimination finds the answer. With
# more it leaves a search, because no breaker can be thrown twice.
SIZES = [(4, 2, 4, 2), (7, 3, 6, 2), (16, 6, 14, 2), (26, 11, 14, 3), (42, 20, 17, 5)]
COLOURS = ("dark", "green", "amber", "red", "blue")
# A pattern of lamps is packed into three fields of this many bits, so there can be up to 20 lamps of 8 states.
FIELD_BITS = 21
LETTERS = [*ascii_uppercase, *(f"A{letter}" for letter in ascii_uppercase)]


class BreakersPuzzle(SubsetPuzzle[frozenset[int]]):
    topic = "breakers"
    look = "console"

    def __init__(self, random: Random, size: PuzzleSize) -> None:
        breakers, thrown, lamps, states = SIZES[size]
        self._lamps = range(1, lamps + 1)
        shuffled = random.sample(self._lamps, lamps)
        self._wanted = [sorted(shuffled[state::states]) for state in range(states)]
        """The lamps that are to be in each state, of which the first is dark."""
        if states == 2:
            self._verb, pattern = "flips", f"lamps {listed(self._wanted[1])} lit, and no others"
            rule = "To flip a lamp is to light it if it is dark, and to darken it if it is lit."
        else:
            colours = COLOURS[:states]
            lit = [f"lamps {listed(self._wanted[state])} {colours[state]}" for state in range(1, states)]
            changes = [f"from {before} to {after}" for before, after in pairwise([*colours, colours[0]])]
            self._verb, pattern = "advances", f"{', '.join(lit)}, and the rest dark"
            rule = f"To advance a lamp is to turn it {', '.join(changes[:-1])}, or {changes[-1]}."
        super().__init__(random, [f"breaker {letter}" for letter in LETTERS[:breakers]], thrown)
        self.goal = f"Throw the {thrown} breakers that leave {pattern}."
        self.premise = (
            f"There are {breakers} breakers, and lamps 1 to {lamps}, all dark at first. {rule} No breaker can be "
            "thrown twice, and their order does not matter."
        )
        if self.picks < thrown:
            self.goal = f"Throw your share of the {thrown} breakers that leave {pattern}."
            self.premise += (
                f" The only ones on this site are {listed([name.split()[1] for name in self.candidates])}. Your share "
                f"is those of them that are among the {thrown}, and the rest of the {thrown} will be thrown elsewhere."
            )

    def other_line(self, random: Random, number: int) -> PuzzleLine[frozenset[int]]:
        half = len(self._lamps) // 2
        lamps = sorted(random.sample(self._lamps, random.randint(max(half - 1, 2), half + 1)))
        return PuzzleLine(f"Throwing {self.names[number]} {self._verb} lamps {listed(lamps)}.", frozenset(lamps))

    def fitting(self, meanings: Sequence[frozenset[int]]) -> Iterator[int]:
        """Works forwards from darkness with half of the breakers, and backwards from the goal with the rest."""
        half = len(meanings) // 2
        dark = [self._lamps, *([] for _ in self._wanted[1:])]
        firsts, seconds = _outcomes(dark, meanings[:half], 1), _outcomes(self._wanted, meanings[half:], -1)
        # No lamp has the lowest bit, so it can tell the halves apart. One half alone may repeat a million patterns.
        both = np.sort(np.concatenate([firsts, seconds | 1]))
        for met in both[:-1][both[:-1] ^ both[1:] == 1]:
            for second in np.flatnonzero(seconds == met):
                yield from (int(first | second << half) for first in np.flatnonzero(firsts == met))

    def claim(self, name: str, value: int) -> str:
        return f"{name} is {'' if value else 'not '}among the {self.set_size} right breakers"


def _outcomes(start: Sequence[Sequence[int]], breakers: Sequence[frozenset[int]], step: int) -> NDArray[np.int64]:
    """One number for the pattern that each set of these breakers leaves, in the order of the sets' bits."""
    # A row for each state, a column for each set, and a bit for each lamp.
    states = np.array([[sum(1 << lamp for lamp in lamps)] for lamps in start], np.int32)
    for lamps in breakers:
        changed = sum(1 << lamp for lamp in lamps)
        states = np.hstack([states, states & ~changed | np.roll(states, step, axis=0) & changed])
    patterns = np.zeros(states.shape[1], np.int64)
    for state, row in enumerate(states):
        # Each binary digit of a lamp's state goes to that lamp's bit in a field of its own.
        patterns |= row * np.int64(sum((state >> digit & 1) << digit * FIELD_BITS for digit in range(3)))
    return patterns
