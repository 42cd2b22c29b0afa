"""Writes a run's report: one HTML page that needs no network, no script and no other file."""

import base64
import hashlib
import json
import shlex
from functools import cache
from importlib import import_module
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from playproof.proofs.status import requirement_statuses
from playproof.results.report.builds import BuildView
from playproof.results.report.checks import CheckView, deciding_check, kept_game
from playproof.results.report.pictures import Pictures
from playproof.results.report.wording import dollars, duration
from playproof.runs.folder import Run
from playproof.runs.records import RunStatus, score_text
from playproof.runs.writer import write_whole

REPORT = "report.html"
# The module and template of each kind of run that has a page of its own. The modules are slow to import.
OWN_PAGES = {"play": "episode", "judge": "judgement", "marathon": "marathon"}


def write_report(run: Run) -> Path:
    """Writes the page of a run of any kind, finished or not, and those of the runs inside it."""
    for child in run.children():
        write_report(child)
    name, values = page_of(run)
    sheets = [files(__package__) / f"templates/{sheet}.css" for sheet in ("report", name)]
    style = "".join(sheet.read_text("utf-8") for sheet in sheets if sheet.is_file())
    style_hash = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    template = templates().get_template(f"{name}.html.jinja")
    page = template.render(values, pictures=Pictures(), style=style, style_hash=style_hash)
    write_whole(run.path / REPORT, page.encode(errors="replace"))
    return run.path / REPORT


def page_of(run: Run) -> tuple[str, dict[str, object]]:
    """The name of a run's template and style sheet, and what the template shows."""
    ending = run.ending()
    return OWN_PAGES.get(run.header.kind, "page"), {
        "run": run,
        "ending": ending,
        "score": next(reversed(run.scores()), None) if ending.status is RunStatus.FINISHED else None,
        "seconds": last.seconds if (last := run.last_entry()) else 0.0,
        **_views(run),
    }


def _views(run: Run) -> dict[str, object]:
    if name := OWN_PAGES.get(run.header.kind):
        return {"view": import_module(f"playproof.results.report.{name}s").read(run)}
    check = deciding_check(run)
    return {
        "check": CheckView.read(check) if check else None,
        "build": BuildView.read(run) if run.header.kind == "build" else None,
        "game": kept_game(run),
        "requirements": requirement_statuses(run),
    }


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        duration=duration, dollars=dollars, text=_text, shell=lambda path: shlex.quote(str(path))
    )
    # Only the site can offer a game to play, and it gives its own `play_link`.
    environment.globals.update(
        score_text=score_text, REPORT=REPORT, play_link=lambda folder, entry: None, review_link=None
    )
    return environment


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
