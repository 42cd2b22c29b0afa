"""Fills in HTML templates, and writes a run's report: one page that needs no network, no script and no other file."""

import base64
import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context

from playproof.config.commands import command
from playproof.pages.pictures import EmbeddedPictures
from playproof.pages.wording import dollars, duration, plural
from playproof.runs.folder import Run
from playproof.runs.records import RunStatus, score_text
from playproof.runs.writer import write_whole

REPORT = "report.html"
# Templates are named by their paths within this folder.
PACKAGE = Path(__file__).parents[1]
COMMAND_IN_TEXT = re.compile(r"(?<=`)playproof ([^`\n]+)(?=`)")


@dataclass(frozen=True)
class Page:
    """A template, with the values that it shows."""

    template: str
    values: dict[str, object] = field(default_factory=dict)

    def render(self, **more: object) -> str:
        return _environment().get_template(self.template).render(self.values, **more)


def write_page(run: Run, page: Page, command: Callable[..., str] = command) -> Path:
    """Writes the report of one run, finished or not. `command` writes the commands that it offers, from their words."""

    def render(pictures: EmbeddedPictures) -> str:
        style = stylesheet() + pictures.style
        style_hash = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
        return page.render(**run_values(run), command=command, pictures=pictures, style=style, style_hash=style_hash)

    html = render(pictures := EmbeddedPictures())
    if pictures.repeated:
        html = render(EmbeddedPictures(shared=pictures.repeated))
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
def stylesheet() -> str:
    """The one style sheet of all pages: the shared rules, and then each package's own."""
    sheets = sorted(PACKAGE.glob("*/templates/*.css"), key=lambda sheet: (sheet.parts[-3] != "pages", sheet))
    return "\n".join(sheet.read_text("utf-8") for sheet in sheets)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(duration=duration, dollars=dollars, plural=plural, text=_text, runnable=_runnable)
    environment.globals.update(score_text=score_text, REPORT=REPORT, command=command)
    # As they are for a report on disk. The site gives its own, and only it can offer a game to play.
    environment.globals.update(root=None, served=False, play_link=lambda folder, entry: None)
    return environment


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@pass_context
def _runnable(context: Context, message: str) -> str:
    """A message about a run, with each command in it written so that it works from any folder."""
    run: Run = context["run"]

    def rewritten(found: re.Match[str]) -> str:
        return str(context["command"](*(run.path if word == run.id else word for word in found[1].split())))

    return COMMAND_IN_TEXT.sub(rewritten, message)
