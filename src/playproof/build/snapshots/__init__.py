"""The versions of a build's workspace: how they are stored, exported and brought back."""

from playproof.build.snapshots.files import LEFT_OUT
from playproof.build.snapshots.store import REPOSITORY, Snapshots

__all__ = ["LEFT_OUT", "REPOSITORY", "Snapshots"]
