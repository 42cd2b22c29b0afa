"""The one table of the kinds of run, and what is done to a run of any kind."""

from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.lifecycle.kind import RunKind
from playproof.runs.folder import Run
from playproof.runs.writer import Watcher

# Each is imported when it is first needed, because some are slow to import.
KINDS = {
    "check": "playproof.check.kind:CHECK",
    "build": "playproof.build.kind:BUILD",
    "play": "playproof.play.kind:PLAY",
    "judge": "playproof.judge.kind:JUDGE",
    "marathon": "playproof.marathon.kind:MARATHON",
}


def kind_named(name: str) -> RunKind[Any, Any]:
    """A run of a kind that is not listed, such as the drafting of requirements, is read as a check is."""
    kind: RunKind[Any, Any] = resolve_name(KINDS.get(name, KINDS["check"]))
    return kind if name in KINDS else replace(kind, name=name, brief=None, inside=(kind,))


def kind_of(run: Run) -> RunKind[Any, Any]:
    return kind_named(run.header.kind)


def write_report(run: Run) -> Path:
    return kind_of(run).write_report(run)


def resume(run: Run, flags: Settings, settings: Settings, watcher: Watcher | None = None) -> object:
    """The run keeps its settings, but for the limits, the address and the longest reply in `flags`."""
    kind = kind_of(run)
    kind.require_trusted(run, given={flags.base_url, settings.base_url, settings.decider_url})
    if not kind.resume:
        raise UsageError(f"{run.id} is a {run.header.kind}, which cannot be resumed. Run the command again.")
    return kind.resume(run, flags, settings, watcher)
