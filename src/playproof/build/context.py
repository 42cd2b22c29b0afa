"""What every part of a build has to hand."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from playproof.build.cost import CostMeter
from playproof.build.proving import ProofChecker
from playproof.build.request import BuildRequest
from playproof.build.snapshots import Snapshots
from playproof.build.verifier import Verifier
from playproof.config.settings import Settings
from playproof.models.client import Client
from playproof.runs.writer import RunWriter
from playproof.sandbox.box import Sandbox


@dataclass(frozen=True)
class BuildContext:
    run: RunWriter
    request: BuildRequest
    settings: Settings
    client: Client
    snapshots: Snapshots
    verifier: Verifier
    proofs: ProofChecker
    cost: CostMeter

    @property
    def context_tokens(self) -> int | None:
        """The size of the model's context: as the user gave it, or else as its server says."""
        return self.request.context or self.client.context_tokens

    @property
    def scratch(self) -> Path:
        return self.run.path / "scratch"

    def sandbox(self, lent: Iterable[Path] = ()) -> Sandbox:
        """A sandbox round the workspace, from which no run can be seen."""
        return Sandbox(
            self.snapshots.workspace, self.scratch, self.request.walls, [self.run.run.outermost.parent], lent
        )
