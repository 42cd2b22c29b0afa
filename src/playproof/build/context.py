"""What every part of a build has to hand."""

from dataclasses import dataclass

from playproof.build.cost import CostMeter
from playproof.build.proving import Proving
from playproof.build.request import BuildRequest
from playproof.build.snapshots import Snapshots
from playproof.build.verifier import Verifier
from playproof.config.settings import Settings
from playproof.models.client import Client
from playproof.runs.writer import RunWriter


@dataclass(frozen=True)
class BuildContext:
    run: RunWriter
    request: BuildRequest
    settings: Settings
    client: Client
    snapshots: Snapshots
    verifier: Verifier
    proving: Proving
    cost: CostMeter
