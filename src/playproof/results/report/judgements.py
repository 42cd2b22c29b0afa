"""What the page of a judge run shows."""

from playproof.judge.results import Judgement
from playproof.runs.folder import Run


def read(run: Run) -> Judgement:
    return Judgement.read(run)
