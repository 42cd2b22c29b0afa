"""Old homes, until their callers have moved."""

from playproof.build.kind import keeps_snapshots as keeps_versions
from playproof.check.replaying import allowed_hosts
from playproof.kinds import kind_of
from playproof.results.trust import trust_run
from playproof.runs.containment import require_contained, with_children
from playproof.runs.folder import Run

__all__ = ["allowed_hosts", "keeps_versions", "require_contained", "require_trusted", "trust_run", "with_children"]


def require_trusted(run: Run) -> None:
    kind_of(run).require_trusted(run)
