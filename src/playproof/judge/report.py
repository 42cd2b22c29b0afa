"""The report of a judge run."""

from playproof.judge.results import Judgement
from playproof.pages.page import Page
from playproof.runs.folder import Run


def page(run: Run) -> Page:
    return Page("judge/templates/page.html.jinja", {"view": Judgement.read(run)})
