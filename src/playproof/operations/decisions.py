"""Exports the decisions of runs as training data, and compares deciders."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from pydantic import JsonValue

from playproof.config.settings import Settings
from playproof.decisions.answers import DECISION_SECONDS
from playproof.decisions.deciders import open_decider
from playproof.decisions.evaluation import BUILT_IN, DeciderScore, evaluate, read_cases
from playproof.decisions.log import training_examples
from playproof.errors import UsageError
from playproof.models.chat import Progress
from playproof.operations.trust import with_children
from playproof.results.public_copy import PublicCopy, hidden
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
                hide = PublicCopy(run).hide
                examples += [{key: hidden(value, hide) for key, value in example.items()} for example in found]
        except (UsageError, OSError) as error:
            problems.append(f"{run.id} is left out. {error}")
    if not examples:
        none = f"No decisions are logged in {', '.join(names) or runs}. `playproof build` makes them."
        raise UsageError(" ".join([none, *problems]))
    return examples, problems


def compare_deciders(
    specs: Sequence[str], files: Sequence[Path], settings: Settings, progress: Progress
) -> list[DeciderScore]:
    """The rules are always measured, as the mark to beat."""
    parts = [(path.stem, read_cases(path)) for path in files or BUILT_IN]
    with ExitStack() as stack:
        deciders = [
            stack.enter_context(closing(open_decider(spec, settings.decider_url)))
            for spec in dict.fromkeys(["rules", *(specs or [settings.decider])])
        ]
        seconds = settings.timeout or DECISION_SECONDS
        return [evaluate(decider, part, cases, seconds, progress) for decider in deciders for part, cases in parts]
