"""Compares deciders with the rules, on labelled cases."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from playproof.config.settings import Settings
from playproof.decisions.answers import DECISION_SECONDS
from playproof.decisions.deciders import open_decider
from playproof.decisions.evaluation import BUILT_IN, DeciderScore, evaluate, read_cases
from playproof.models.chat import Progress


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
