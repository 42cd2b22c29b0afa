"""Spreads a puzzle's lines over records, with amendments and conditions, and reads them back as a player must."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from playproof.play.generated.puzzles.puzzle import Puzzle, PuzzleLine, Solution
from playproof.play.generated.recipe import MissionTier

MOST_AMENDMENTS, LAST_DAY = 3, 28
CONDITIONAL_SHARE = 0.7


@dataclass(frozen=True)
class AmendmentCondition:
    """A claim about the solution of an earlier puzzle."""

    puzzle: int
    name: str
    value: int
    text: str


@dataclass(frozen=True)
class RecordEntry:
    """A line as it was first written, which has day 0, or an amendment to it."""

    number: int
    """From 1."""
    line: PuzzleLine[Any]
    day: int = 0
    condition: AmendmentCondition | None = None

    def __str__(self) -> str:
        if not self.day:
            return f"Line {self.number}: {self.line.text}"
        condition = f", valid only if {self.condition.text}" if self.condition else ""
        return f"Amendment to line {self.number}, day {self.day}{condition}: {self.line.text}"


def standing(entries: Iterable[RecordEntry], solved: Mapping[int, Solution]) -> list[RecordEntry]:
    """For each line in turn, the latest entry that is valid. `solved` has the puzzles that conditions speak of."""
    latest = {}
    for entry in sorted(entries, key=lambda entry: (entry.number, entry.day)):
        if not (condition := entry.condition) or solved[condition.puzzle][condition.name] == condition.value:
            latest[entry.number] = entry
    return list(latest.values())


def solve_entries(puzzle: Puzzle[Any], entries: Iterable[RecordEntry]) -> list[Solution]:
    return puzzle.solve([entry.line.meaning for entry in entries])


def write_records(
    random: Random, puzzle: Puzzle[Any], earlier: Mapping[int, Puzzle[Any]], tier: MissionTier
) -> list[list[RecordEntry]]:
    """The conditions speak of the `earlier` puzzles. The lines as first written do not settle on the right answer."""
    right = puzzle.answer(puzzle.solution)
    numbers = range(1, len(puzzle.lines) + 1)
    while True:
        amended = random.sample(numbers, min(tier.amended_lines, len(numbers)))
        entries = [RecordEntry(number, puzzle.lines[number - 1]) for number in numbers if number not in amended]
        entries += [entry for number in amended for entry in _history(random, puzzle, number, earlier)]
        first_written = sorted((entry for entry in entries if not entry.day), key=lambda entry: entry.number)
        if not amended or right not in map(puzzle.answer, solve_entries(puzzle, first_written)):
            break
    random.shuffle(entries)
    dealt = (entries[first :: tier.records] for first in range(tier.records))
    return [sorted(record, key=lambda entry: (entry.day, entry.number)) for record in dealt]


def _history(
    random: Random, puzzle: Puzzle[Any], number: int, earlier: Mapping[int, Puzzle[Any]]
) -> Sequence[RecordEntry]:
    """A line and its amendments, of which the true line is the one that stands."""
    days = [0, *sorted(random.sample(range(1, LAST_DAY + 1), random.randint(1, MOST_AMENDMENTS)))]
    stands = random.choice(days) if earlier else days[-1]
    true_line, entries = puzzle.lines[number - 1], []
    said = {true_line.text}
    for day in days:
        condition = None
        if earlier and day and (day > stands or random.random() < CONDITIONAL_SHARE):
            condition = _condition(random, earlier, true=day == stands or (day < stands and random.random() < 0.5))
        line = true_line
        while day != stands and line.text in said:
            line = puzzle.other_line(random, number - 1)
        said.add(line.text)
        entries.append(RecordEntry(number, line, day, condition))
    return entries


def _condition(random: Random, earlier: Mapping[int, Puzzle[Any]], *, true: bool) -> AmendmentCondition:
    about = random.choice(list(earlier))
    puzzle, solution = earlier[about], earlier[about].solution
    name = random.choice(list(solution))
    value = solution[name] if true else random.choice(sorted(set(solution.values()) - {solution[name]}))
    return AmendmentCondition(about, name, value, puzzle.claim(name, value))
