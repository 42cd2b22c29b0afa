"""The report of a judge run."""

from playproof.check.kept_game import deciding_check, kept_game
from playproof.check.report import view_of_play
from playproof.judge.results import Judgement
from playproof.pages.page import Page
from playproof.runs.folder import Run


def page(run: Run) -> Page:
    values = {"view": Judgement.read(run), "game": kept_game(run), "picture": view_of_play(run, deciding_check(run))}
    return Page("judge/templates/page.html.jinja", values)
