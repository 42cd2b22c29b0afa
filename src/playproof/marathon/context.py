"""What every phase of a marathon has to hand."""

from dataclasses import dataclass, replace
from typing import Self

from playproof.browser.game import Game
from playproof.check.results import CheckResult
from playproof.check.starts import leads_from
from playproof.config.settings import Settings
from playproof.config.templates import Prompts
from playproof.decisions.deciders import Decider
from playproof.judge.checking import SuiteResult
from playproof.marathon.events import Inspected, Version
from playproof.marathon.ledger import Ledger
from playproof.marathon.request import MarathonRequest
from playproof.marathon.spending import Spend
from playproof.marathon.stopping import judging_cost
from playproof.proofs.asking import Judge
from playproof.proofs.leads import Leads
from playproof.proofs.runner import ScenarioRunner
from playproof.runs.writer import RunWriter
from playproof.scenario.playback import GameSetup
from playproof.suites.scenarios import game_setup

PROMPTS = Prompts("playproof.marathon")


@dataclass(frozen=True)
class MarathonContext:
    """A marathon's run, its settings and its models."""

    run: RunWriter
    request: MarathonRequest
    settings: Settings
    builder: Judge
    """The model that plans and builds."""
    decider: Decider
    judge: Judge
    panel: tuple[Judge, ...]

    @property
    def ledger(self) -> Ledger:
        return Ledger.read(self.run.run, with_inbox=False)

    @property
    def seed(self) -> int:
        return self.request.build.seed

    def with_fresh_judges(self, session: str) -> Self:
        """A copy whose judges are given none of the answers of other sessions."""
        judge, *panel = (replace(each, session=session) for each in (self.judge, *self.panel))
        return replace(self, judge=judge, panel=tuple(panel))

    def cost_limit_reached(self) -> bool:
        """Whether no more is left than the final panel needs."""
        limit = self.request.stop.max_cost
        if limit is None:
            return False
        return Spend.read(self.run.run).least_cost + judging_cost([row.spent for row in self.ledger.rows]) >= limit

    def within_cost_limit(self) -> Self:
        """A copy whose models are asked nothing more once the limit of cost is reached."""
        builder, judge, *panel = (
            replace(each, cost_limit_reached=self.cost_limit_reached)
            for each in (self.builder, self.judge, *self.panel)
        )
        return replace(self, builder=builder, judge=judge, panel=tuple(panel))

    def setup_for(self, game: Game) -> GameSetup:
        return game_setup(game, self.settings, self.ledger.rubric.suite, self.request.build.input)

    def setup_of(self, version: Version) -> GameSetup:
        """How to play a version. One that has no page is never played."""
        return self.setup_for(Game(self.run.path / version.game, version.entry or ""))

    def scenario_runner(self, version: Version) -> ScenarioRunner:
        return ScenarioRunner(self.run, self.setup_of(version), f"build {version.snapshot.tree[:10]}")

    def checked(self, inspection: Inspected) -> SuiteResult:
        assert inspection.check
        result = CheckResult.read(self.run.run.child(inspection.check))
        assert result
        return SuiteResult(inspection.check, result)

    def leads(self, inspection: Inspected) -> Leads:
        checked = self.checked(inspection)
        return leads_from(self.run.path / checked.path, checked.result)
