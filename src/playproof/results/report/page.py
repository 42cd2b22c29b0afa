"""Writes the report of a run of any kind."""

from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

from playproof.pages.page import REPORT, write_page
from playproof.runs.folder import Run

__all__ = ["REPORT", "kind_of", "write_report"]


def kind_of(run: Run) -> SimpleNamespace:
    name = run.header.kind if run.header.kind in ("build", "play", "judge", "marathon") else "check"
    export = import_module(f"playproof.{name}.export") if name in ("build", "play") else None
    return SimpleNamespace(
        page=import_module(f"playproof.{name}.report").page,
        trajectory=getattr(export, "trajectory", None),
        needed_files=getattr(export, "needed_files", None),
    )


def write_report(run: Run) -> Path:
    for child in run.children():
        write_report(child)
    return write_page(run, kind_of(run).page(run))
