"""What a page has written to its console, and the errors that it has thrown."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from playproof.browser.source_maps import SourcePlace

MOST_KEPT = 1000
# Of more lines than both of these together, those in the middle are left out.
FIRST_TOLD, LAST_TOLD = 10, 30
LONGEST_LINE = 400
MOST_ERRORS = 5
PLACEHOLDER = re.compile("%[sdifoOc]")


@dataclass
class Console:
    """The messages of one play. Playing its tape again begins afresh, and so ends with the same messages."""

    lines: deque[str] = field(default_factory=lambda: deque(maxlen=MOST_KEPT))
    count: int = 0
    """How many there have been, with those that are no longer kept."""

    def add(self, level: str, text: str) -> None:
        self.count += 1
        self.lines.append(f"[{level}] {text[:LONGEST_LINE]}{'...' if len(text) > LONGEST_LINE else ''}")

    def since(self, count: int = 0) -> tuple[str, ...]:
        """The messages after the first `count`, few enough to read. One that repeats is given once."""
        new = max(0, self.count - count)
        kept = list(self.lines)[-new:] if new else []
        runs = [(line, len(list(same))) for line, same in groupby(kept)]
        told = [line if times == 1 else f"{line} ({times:,} times)" for line, times in runs]
        if left_out := sum(times for _, times in runs[FIRST_TOLD:-LAST_TOLD]):
            told[FIRST_TOLD:-LAST_TOLD] = [f"({left_out:,} messages are left out here.)"]
        if new > len(kept):
            told.insert(0, f"({new - len(kept):,} earlier messages are left out.)")
        return tuple(told)


def formatted(arguments: Sequence[str]) -> str:
    """As a console shows a call such as `log("%cScore %d", style, score)`, without the style."""
    rest = deque(arguments[1:])

    def filled(placeholder: re.Match[str]) -> str:
        value = rest.popleft() if rest else placeholder[0]
        return "" if placeholder[0] == "%c" else value

    return " ".join([PLACEHOLDER.sub(filled, arguments[0]), *rest]).strip()


def first_own(calls: Sequence[SourcePlace]) -> SourcePlace | None:
    """The innermost call that is in the game's own code, or failing that in a library's."""
    return min(calls, key=lambda place: place.is_library, default=None)


def call_text(place: SourcePlace) -> str:
    return f"at {place.function} ({place})" if place.function else f"at {place}"


def stack_text(heading: str, calls: Sequence[SourcePlace]) -> str:
    """An error with all of its calls, and the line of the game's own code that it came from."""
    lines, own = [heading], first_own(calls)
    for place in calls:
        lines.append(f"    {call_text(place)}")
        if place is own and place.code:
            lines.append(f"        {place.code}")
    return "\n".join(lines)


def log_lines(console: Sequence[str], errors: Sequence[str]) -> list[str]:
    """The console and the errors, as they are told to an agent."""
    lines = ["The console:", *console] if console else []
    if errors:
        lines += ["The errors in full:", *errors[:MOST_ERRORS]]
    return lines
