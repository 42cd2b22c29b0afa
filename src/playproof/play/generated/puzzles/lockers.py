"""Which locker: follow a log of moves, some of which depend on where things are by then."""

from collections.abc import Callable, Sequence
from random import Random

from playproof.play.generated.puzzles.puzzle import Puzzle, PuzzleLine, PuzzleSize, Solution
from playproof.play.generated.words import listed, words

Contents = dict[str, int]
"""The locker that each thing is in."""
LockerMove = Callable[[Contents], Contents]
# Lockers, moves, how many of the kinds of move are drawn on, and the nights on which all the moves are made.
SIZES = [(4, 5, 2, 1), (6, 12, 4, 1), (13, 54, 7, 1), (16, 60, 7, 14), (16, 60, 7, 1000)]


class LockersPuzzle(Puzzle[LockerMove]):
    topic = "lockers"
    look = "locker"

    def __init__(self, random: Random, size: PuzzleSize) -> None:
        self._size, moves, self._kinds, self._nights = SIZES[size]
        self._first = {name: place for place, name in enumerate(random.sample(words().contents, self._size), 1)}
        self._wanted = random.choice(list(self._first))
        self.candidates = [f"locker {place}" for place in self._first.values()]
        self.goal = f"Open the locker that now holds the {self._wanted}, and no other."
        self.premise = (
            f"At first, lockers 1 to {self._size} held the {listed(list(self._first))}, in that order. The lines are "
            "the moves made since, in the order of their numbers. Each speaks of things as they lay at that time."
        )
        if self._nights > 1:
            self.premise += (
                f" The whole list was carried out on each of {self._nights} nights, and each night began with things "
                "as the night before had left them."
            )
        self.lines = [self.other_line(random, number) for number in range(moves)]
        [self.solution] = self.solve([line.meaning for line in self.lines])

    def other_line(self, random: Random, number: int) -> PuzzleLine[LockerMove]:
        size = self._size
        a, b, c, d = random.sample(range(1, size + 1), 4)
        one, other = random.sample(list(self._first), 2)
        low, high = min(a, b, c), max(a, b, c)
        moves: list[PuzzleLine[LockerMove]] = [
            PuzzleLine(f"Lockers {a} and {b} swapped contents.", lambda now: _cycled(now, a, b)),
            PuzzleLine(f"The {one} and the {other} swapped places.", lambda now: _cycled(now, now[one], now[other])),
            PuzzleLine(
                f"All at once, the contents of locker {a} went to {b}, those of {b} to {c}, and those of {c} to {a}.",
                lambda now: _cycled(now, a, b, c),
            ),
            PuzzleLine(
                f"If the {one} was in a lower-numbered locker than the {other}, lockers {a} and {b} swapped contents. "
                f"Otherwise {c} and {d} did.",
                lambda now: _cycled(now, a, b) if now[one] < now[other] else _cycled(now, c, d),
            ),
            PuzzleLine(
                f"The contents of lockers {low} to {high} were put in reverse order.",
                lambda now: {name: low + high - at if low <= at <= high else at for name, at in now.items()},
            ),
            PuzzleLine(
                f"The {one} swapped places with whatever was in the locker after that of the {other} "
                f"(after {size} comes 1). If that was the {one} itself, nothing moved.",
                lambda now: _cycled(now, now[one], now[other] % size + 1),
            ),
            PuzzleLine(
                f"If the {one} was in an odd-numbered locker, everything moved up one locker ({size} to 1). "
                f"Otherwise everything moved down one (1 to {size}).",
                lambda now: {name: (at if now[one] % 2 else at - 2) % size + 1 for name, at in now.items()},
            ),
        ]
        return random.choice(moves[: self._kinds])

    def solve(self, meanings: Sequence[LockerMove]) -> list[Solution]:
        contents = self._first
        for move in list(meanings) * self._nights:
            contents = move(contents)
        return [contents]

    def answer(self, solution: Solution) -> tuple[str, ...]:
        return (f"locker {solution[self._wanted]}",)

    def claim(self, name: str, value: int) -> str:
        return f"the {name} ends up in locker {value}"


def _cycled(contents: Contents, *lockers: int) -> Contents:
    """What is in each of these goes to the next, and what is in the last goes to the first."""
    onward = dict(zip(lockers, (*lockers[1:], lockers[0]), strict=True))
    return {name: onward.get(at, at) for name, at in contents.items()}
