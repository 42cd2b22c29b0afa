"""How a build ended. One that leaves a requirement unproved is not finished, whatever its model says."""

from playproof.build.events import BuildEnding, HandedOver
from playproof.proofs.status import requirement_statuses
from playproof.runs.folder import Run
from playproof.runs.records import ProofCount


def proof_count(run: Run) -> ProofCount | None:
    return ProofCount.of([each.status for each in requirement_statuses(run)])


def judged_outcome(claimed: BuildEnding, run: Run) -> BuildEnding:
    count = proof_count(run)
    return BuildEnding.INCOMPLETE if claimed is BuildEnding.FINISHED and count and not count.complete else claimed


def outcome_of(run: Run) -> BuildEnding | None:
    """How a build ended, or None if it has not. An older run logged only what its model claimed."""
    handed = run.events(HandedOver)
    return judged_outcome(handed[-1].outcome, run) if handed else None
