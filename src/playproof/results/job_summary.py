"""Writes checks as Markdown, which GitHub Actions shows as the summary of a job."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from playproof.check.results import FirstDifference, Status
from playproof.check.summary import CheckedGame, headline
from playproof.errors import UsageError

LONGEST_TEXT = 1000


def add_summary(path: Path, checks: Sequence[tuple[CheckedGame, Sequence[str]]]) -> None:
    """Adds to the end of the file, as other commands of a step do. Each check comes with what it fell short in."""
    text = "".join(f"{line}\n" for checked, shortfalls in checks for line in _lines(checked, shortfalls))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8", errors="replace") as file:
            file.write(text)
    except OSError as error:
        raise UsageError(
            f"Cannot write {path}: {error.strerror}. The runs are kept. Give --summary another file."
        ) from None


def _lines(checked: CheckedGame, shortfalls: Sequence[str]) -> Iterator[str]:
    result = checked.result
    yield f"\n## {'❌' if shortfalls else '✅'} {_as_text(headline(checked))}\n"
    if shortfalls:
        yield f"Not met: {_as_text(', '.join(shortfalls))}\n"
    verdicts = sorted((*result.scenarios, *result.binding_checks), key=lambda verdict: verdict.status is Status.PASS)
    rows: list[tuple[str, str, str]] = [(it.status, it.id, it.detail) for it in verdicts]
    rows += [("not reached", it.id, it.detail) for it in result.checks if it not in result.binding_checks]
    rows += [(it.status, it.id, f"{it.text} {it.detail}") for it in checked.requirements]
    rows += [("baseline", it.id, it.detail) for it in checked.run.events(FirstDifference)]
    rows += [("advisory", it.id, it.detail) for it in result.advisories]
    yield "| Result | Name | Evidence |\n|---|---|---|"
    for status, name, detail in rows:
        yield f"| {'**fail**' if status == Status.FAIL else status} | {_as_text(name)} | {_as_text(detail)} |"
    for error in dict.fromkeys(error for log in result.logs for error in log.errors):
        yield "\n" + "\n".join(f"    {line}" for line in error.splitlines())
    yield f"\nThe pictures are in the report, {_as_text(f'{checked.run.id}/{checked.report.name}')}."


def _as_text(text: str) -> str:
    """A game's words as code, which is the only Markdown in which GitHub makes no links, mentions or emoji."""
    words = " ".join(text[:LONGEST_TEXT].split()).replace("\\|", "\\ |").replace("|", "\\|")
    fence = "`" * (1 + max(map(len, re.findall("`+", words)), default=0))
    return f"{fence} {words} {fence}"
