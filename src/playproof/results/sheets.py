"""Writes tables as CSV, in which text stays text when a spreadsheet opens it."""

import csv
import io
from collections.abc import Iterator, Sequence

from playproof.results.leaderboard.tables import Board, Mean
from playproof.runs.listing import Stored

FORMULA_STARTS = ("=", "+", "-", "@", "\N{FULLWIDTH EQUALS SIGN}")

# What was proved comes first, whichever line has it first.
LEADING = ("run", "requirements_proved", "requirements", "requirements_unconfirmed", "status", "incomplete_runs")

Line = dict[str, object]


def standings(board: Board) -> Iterator[Line]:
    """A line for each entrant in each era, on each measure."""
    for table in board.tables:
        for row in table.rows:
            line: Line = {"metric": table.metric, "era": table.era.name, "era_id": table.era.id}
            line |= {"title": table.title, "measure": table.measure.value, "measure_name": table.measure_name}
            line |= row.model_dump(include={"place", "rank", "rank_worst", "tied", "lacks"})
            line |= {"entrant": row.entrant.name, "entrant_id": row.entrant.id}
            line |= {name: row.entrant.facts.get(name) for name in ("model", "label")}
            if row.requirements:
                line |= {"requirements_proved": row.requirements.proved, "requirements": row.requirements.total}
                line["incomplete_runs"] = row.incomplete
            line |= {**dict(row.score or {}), "out_of": table.out_of}
            line |= row.model_dump(include={"score_max", "missing", "score_if_missing_were_zero"})
            line |= row.model_dump(include={"cost", "seconds", "tokens"})
            for grading in table.gradings:
                line |= _spread(grading.id, row.grades.get(grading.id))
            line |= _spread("votes", row.votes)
            line |= {f"tier {tier}": mean.mean for tier, mean in row.tiers.items()}
            line |= {f"level {case}": mean.mean for case, mean in row.cases.items()}
            yield line | {f"rate {part}": rate.mean for part, rate in row.parts.items()}


def scores(runs: Sequence[Stored]) -> Iterator[Line]:
    """A line for each score that counts, and one for each run that has none."""
    for stored in runs:
        header = stored.run.header
        run: Line = {"run": stored.name, "kind": header.kind, "subject": header.subject}
        run["created"] = header.created.isoformat(timespec="seconds")
        if not stored.scores:
            yield run
        for score in stored.standing_scores():
            line = run | {"metric": score.metric, "era": score.era.name, "era_id": score.era.id}
            line |= {"entrant": score.entrant.name, "entrant_id": score.entrant.id, "level": score.case}
            line["seed"] = score.seed
            if season := score.era.season:
                line["season_id"] = season.id
            if count := score.requirements:
                line |= {"requirements_proved": count.proved, "requirements": count.total}
                line |= {
                    "requirements_unconfirmed": count.unconfirmed,
                    "status": "complete" if count.complete else "incomplete",
                }
            line |= {"score": score.value, "score_max": score.value_max, "out_of": score.out_of}
            line |= {"note": score.note, "about": score.about, **dict(score.spent or {})}
            yield line | {f"part {part}": share for part, share in score.parts.items()}


def as_csv(lines: Sequence[Line]) -> str:
    headings = list({heading: None for line in lines for heading in line})
    headings.sort(key=lambda heading: heading not in LEADING)
    text = io.StringIO()
    rows: list[Sequence[object]] = [headings, *([line.get(heading) for heading in headings] for line in lines)]
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _spread(name: str, mean: Mean | None) -> Line:
    return {f"{name} {field}": value for field, value in mean or ()}


def _inert(value: object) -> object:
    is_formula = isinstance(value, str) and (
        value.lstrip().startswith(FORMULA_STARTS) or value.startswith(("\t", "\r"))
    )
    return f"'{value}" if is_formula else value
