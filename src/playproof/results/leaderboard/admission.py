"""Keeps out of the tables a run whose header belies its score, and a second copy of any run.

Tables read no logs, so this is only the first step of what `verify` does.
"""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

from pydantic import JsonValue

from playproof.runs.listing import Stored
from playproof.runs.records import Header, Score


def admit(runs: Sequence[Stored]) -> tuple[list[Stored], list[str]]:
    """The runs that count, and a message for each of the others."""
    admitted: dict[tuple[datetime, str, str], Stored] = {}
    problems = []
    for stored in sorted(runs, key=lambda each: -len(each.scores)):
        header = stored.run.header
        if wrong := [text for score in stored.scores for text in against_header(header, score)]:
            problems.append(f"{stored.name} is not counted: {wrong[0]}.")
        elif (first := admitted.setdefault((header.created, header.kind, header.subject), stored)) is not stored:
            problems.append(f"{stored.name} is a copy of {first.name}, which is counted once.")
    return sorted(admitted.values(), key=lambda each: each.run.header.created), problems


def against_header(header: Header, score: Score) -> Iterator[str]:
    """Each way in which a score differs from the settings that its run began with."""
    asked, entrant = header.settings, score.entrant.facts
    if isinstance(build := asked.get("build"), dict):
        asked = build
    claimed: dict[str, JsonValue] = {"seed": score.seed, "player": entrant.get("player")}
    if isinstance(origin := asked.get("origin"), dict):
        asked = origin
        claimed["run"] = score.about
    elif "model" in asked:
        claimed["label"] = entrant.get("label")
        if entrant.get("model") and not asked["model"]:
            claimed["model"] = entrant["model"]
    yield from differences(claimed, asked, "its header")


def differences(claimed: Mapping[str, object], found: Mapping[str, object], source: str) -> Iterator[str]:
    """Only the names that both have are compared."""
    for name, value in claimed.items():
        if found.get(name, value) != value:
            yield f"its score has {name} {value!r}, and {source} has {found[name]!r}"
