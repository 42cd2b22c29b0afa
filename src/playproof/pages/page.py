"""Fills in HTML templates, and writes a run's report: one page that needs no network, no script and no other file."""

import base64
import hashlib
import json
import shlex
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from playproof.pages.pictures import EmbeddedPictures
from playproof.pages.wording import dollars, duration
from playproof.runs.folder import Run
from playproof.runs.records import RunStatus, score_text
from playproof.runs.writer import write_whole

REPORT = "report.html"
# Templates and style sheets are named by their paths within this folder.
PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True)
class Page:
    """A template, with the values that it shows."""

    template: str
    values: dict[str, object] = field(default_factory=dict)
    stylesheet: str | None = None
    """The styles that this page needs beyond those of every report."""

    def render(self, **more: object) -> str:
        return _environment().get_template(self.template).render(self.values, **more)


def write_page(run: Run, page: Page) -> Path:
    """Writes the report of one run, finished or not."""
    sheets = ("pages/templates/report.css", page.stylesheet)
    style = "".join((PACKAGE / sheet).read_text("utf-8") for sheet in sheets if sheet)
    html = page.render(
        **run_values(run),
        frame="pages/templates/base.html.jinja",
        pictures=EmbeddedPictures(),
        style=style,
        style_hash=base64.b64encode(hashlib.sha256(style.encode()).digest()).decode(),
    )
    write_whole(run.path / REPORT, html.encode(errors="replace"))
    return run.path / REPORT


def run_values(run: Run) -> dict[str, object]:
    """What the template of every kind of run is given, beside its own values."""
    ending, last = run.ending(), run.last_entry()
    return {
        "run": run,
        "ending": ending,
        "score": next(reversed(run.scores()), None) if ending.status is RunStatus.FINISHED else None,
        "seconds": last.seconds if last else 0.0,
    }


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(PACKAGE),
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
