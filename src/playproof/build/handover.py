"""Chooses the version to hand over, so that a late edit or the deadline never costs a working game."""

from playproof.build.events import Purpose, Snapshot
from playproof.build.snapshots import Snapshots
from playproof.build.verifier import Verifier

# How many of the latest versions that nobody has played are tried when the last one fails. Each costs a check.
LOOK_BACK = 3


def restore_best(snapshots: Snapshots, verifier: Verifier) -> Snapshot:
    """Puts the best version in the workspace, and returns the version that is then there."""
    best = best_version(snapshots, verifier)
    last = snapshots.taken[-1]
    if best == last:
        return last
    snapshots.restore(best, last.turn)
    restored = snapshots.taken[-1]
    if restored.tree == best.tree:
        return best
    # The user's own edits stay, so this is a version that nobody has played.
    verifier.verify(restored, Purpose.HAND_OVER)
    if _passes(verifier, restored) <= _passes(verifier, last):
        snapshots.restore(last, last.turn)
    return snapshots.taken[-1]


def _passes(verifier: Verifier, snapshot: Snapshot) -> int:
    verdict = verifier.verdict_on(snapshot)
    return len(verdict.passed) if verdict else 0


def best_version(snapshots: Snapshots, verifier: Verifier) -> Snapshot:
    """The last version, unless an earlier one passes more. The project that the agent was given is one of those."""
    first, last = snapshots.taken[0], snapshots.taken[-1]
    for snapshot in [*reversed(snapshots.taken[-1 - LOOK_BACK :]), first]:
        if not verifier.verdict_on(snapshot) and (snapshot.has_page or snapshot is last):
            verifier.verify(snapshot, Purpose.HAND_OVER)
        if (verdict := verifier.verdict_on(snapshot)) and not verdict.failing:
            break
    best, final = verifier.best(), verifier.verdict_on(last)
    return best.snapshot if best and final and len(best.passed) > len(final.passed) else last
