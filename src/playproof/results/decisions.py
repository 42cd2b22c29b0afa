"""Exports the decisions of runs as training data."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import JsonValue

from playproof.decisions.log import training_examples
from playproof.errors import UsageError
from playproof.results.public_copy import PublicCopy, hidden
from playproof.runs.containment import with_children
from playproof.runs.folder import Run
from playproof.runs.listing import find_run, list_runs


def export_decisions(names: Sequence[str], runs: Path) -> tuple[list[dict[str, JsonValue]], list[str]]:
    """The examples of the named runs, or of all, and a message for each run that would not open."""
    rows, problems = ([], []) if names else list_runs(runs)
    chosen = [find_run(name, runs) for name in names] + [Run.open(row.run) for row in rows]
    examples: list[dict[str, JsonValue]] = []
    for run in chosen:
        try:
            if found := [example for each in with_children(run) for example in training_examples(each)]:
                (public := PublicCopy(run)).require_transcript()
                examples += [{key: hidden(value, public.hide) for key, value in example.items()} for example in found]
        except (UsageError, OSError) as error:
            problems.append(f"{run.id} is left out. {error}")
    if not examples:
        none = f"No decisions are logged in {', '.join(names) or runs}. `playproof build` makes them."
        raise UsageError(" ".join([none, *problems]))
    return examples, problems
