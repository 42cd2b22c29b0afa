"""The settings of a build run, which are all that is needed to resume it."""

from pathlib import Path
from typing import Literal

from playproof.agent.limits import Limits
from playproof.agent.rules import Rule
from playproof.build.events import BuildResumed
from playproof.build.others.adapter import OtherAgent
from playproof.build.task import Task
from playproof.judge.request import ModelChoice
from playproof.models.chat import Sampling
from playproof.runs.folder import Run
from playproof.runs.records import Record
from playproof.sandbox.policy import SandboxPolicy

KIND = "build"


class BuildRequest(Record):
    task: Task
    model: str
    base_url: str | None = None
    context: int | None = None
    """The size of the model's context, in tokens. None asks the server."""
    sampling: Sampling = Sampling()
    seed: int = 0
    label: str | None = None
    input: Literal["os", "synthetic"]
    limits: Limits
    one_shot: bool = False
    agent: OtherAgent | None = None
    """Another agent program. None is Playproof's own."""
    blind: bool = False
    workdir: Path | None = None
    rules: tuple[Rule, ...] = ()
    decider: str = "rules"
    decider_url: str | None = None
    walls: SandboxPolicy = SandboxPolicy()
    """The policy of the agent's sandbox."""
    judge: ModelChoice | None = None
    """The model that confirms proofs. None is the model that builds."""

    @property
    def builder(self) -> ModelChoice:
        return ModelChoice(model=self.model, base_url=self.base_url)

    @property
    def submits_proofs(self) -> bool:
        """Scenarios are written on the primitives that the scoring checks use, so a blind agent writes none."""
        return Rule.PROOFS in self.rules and not self.blind

    def workspace(self, run: Run) -> Path:
        return self.workdir or run.path / "workspace"


def current_request(run: Run) -> BuildRequest:
    """A run's settings, with the limits that it was last given."""
    request = BuildRequest.model_validate(run.header.settings)
    resumed = run.events(BuildResumed)
    return request.model_copy(update={"limits": resumed[-1].limits}) if resumed else request
