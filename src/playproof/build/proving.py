"""Holds a build to its requirements: takes the agent's proofs, and plays them again on what it hands over."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from playproof.agent.work import Feedback
from playproof.browser.game import NoGameError, locate_game
from playproof.build.events import SentBack, Snapshot, Submitted
from playproof.build.request import BuildRequest
from playproof.build.snapshots import REPOSITORY, Snapshots
from playproof.build.snapshots.changes import breaking_pair, changes
from playproof.build.wording import PROMPTS
from playproof.config.settings import Settings
from playproof.proofs.asking import CostLimitError, Judge
from playproof.proofs.evidence import ScenarioRequest
from playproof.proofs.features import Feature
from playproof.proofs.leads import Leads
from playproof.proofs.proving import NO_PROOF, examine, proofs_by_tester, settle
from playproof.proofs.requirements import FILE, RequirementsFrozen, draft_requirements, format_requirements
from playproof.proofs.runner import ScenarioRunner
from playproof.proofs.status import ProofRefused, ProofsSettled, ProofStatus, RequirementStatus
from playproof.runs.writer import RunWriter
from playproof.scenario.shrinking import shrink
from playproof.suites.scenarios import game_setup, read_text_scenario

# The gate gives up on what is left once it has sent the same list back this many times running.
MOST_SENDINGS = 2
LONGEST_DIFF = 12_000
NO_PAGE = "There is no page on which to play its proof."


def freeze_requirements(run: RunWriter, request: BuildRequest, drafter: Judge) -> tuple[Feature, ...]:
    """The build's requirements: the task's own, or else drafted from a free prompt. Once logged they never change."""
    if frozen := run.recall(RequirementsFrozen):
        return frozen.requirements
    task = request.task
    requirements = task.requirements
    if request.submits_proofs and not task.name and not requirements:
        requirements = draft_requirements(drafter, task.prompt)
    if requirements:
        (run.path / FILE).write_text(format_requirements(requirements), encoding="utf-8")
        run.log(RequirementsFrozen(requirements=requirements))
    return requirements


@dataclass(frozen=True)
class ProofChecker:
    """The player of a build's proofs: as each is submitted, at the gate, and on the version that is handed over."""

    run: RunWriter
    request: BuildRequest
    settings: Settings
    snapshots: Snapshots
    judge: Judge
    requirements: tuple[Feature, ...]

    @property
    def to_prove(self) -> tuple[Feature, ...]:
        return self.requirements if self.request.submits_proofs else ()

    def submit(self, feature: Feature, scenario: str, snapshot: Snapshot) -> RequirementStatus:
        with self._scenario_runner(snapshot) as runner:
            [result] = examine(runner, self.judge, [feature], {feature.id: scenario}, self.request.seed)
        if result.status is ProofStatus.UNPROVED:
            self.run.log(ProofRefused(requirement=feature.id, scenario=scenario))
        else:
            self.run.log(Submitted(requirement=feature.id, scenario=scenario, snapshot=snapshot))
        return result

    def gate(self, snapshot: Snapshot) -> Feedback | None:
        """What to tell the agent of its unproved requirements. None if there is nothing to send back."""
        if not self.to_prove:
            return None
        proofs, texts = self._accepted(), self._offered()
        with self._scenario_runner(snapshot) as runner:
            found = examine(runner, self.judge, self.to_prove, texts, self.request.seed)
        unproved = [each for each in found if each.status is ProofStatus.UNPROVED]
        sending = SentBack(unproved=tuple(each.id for each in unproved))
        if not unproved or self.run.run.events(SentBack)[-MOST_SENDINGS:] == [sending] * MOST_SENDINGS:
            return None
        broken = next((proofs[each.id] for each in unproved if each.id in proofs), None)
        trace = self._trace(broken, snapshot) if broken else None
        self.run.log(sending)
        return Feedback(
            False, PROMPTS.render("unproved", unproved=unproved, trace=trace, refused=texts.keys() - proofs.keys())
        )

    def settle(self, snapshot: Snapshot, leads: Leads) -> None:
        """Logs the final status of every requirement."""
        if not self.requirements:
            return
        texts = self._offered()
        try:
            with self._scenario_runner(snapshot) as runner:
                if self.request.judge and not self.request.submits_proofs:
                    with suppress(CostLimitError):
                        texts = proofs_by_tester(runner, self.judge, self.requirements, self.request.seed, leads)
                settle(runner, self.judge, self.requirements, texts, self.request.seed)
        except NoGameError:
            bare = (
                RequirementStatus(
                    id=it.id, text=it.text, status=ProofStatus.UNPROVED, detail=NO_PAGE if it.id in texts else NO_PROOF
                )
                for it in self.requirements
            )
            self.run.log(ProofsSettled(requirements=tuple(bare)))

    def _accepted(self) -> dict[str, Submitted]:
        return {event.requirement: event for event in self.run.run.events(Submitted)}

    def _offered(self) -> dict[str, str]:
        """For each requirement, the last proof that was accepted, or else the last that was refused."""
        refused = {event.requirement: event.scenario for event in self.run.run.events(ProofRefused)}
        return refused | {name: proof.scenario for name, proof in self._accepted().items()}

    def _trace(self, proof: Submitted, now: Snapshot) -> dict[str, object] | None:
        """The fewest steps that show what has broken, and the change that broke it."""
        seed, taken = self.request.seed, self.snapshots.taken
        with self._scenario_runner(now) as bad, self._scenario_runner(proof.snapshot) as good:
            shrunk = shrink(bad.setup, read_text_scenario(proof.scenario), seed, good.setup)
        if not shrunk or not shrunk.passes_on_good:
            return None

        def fails(snapshot: Snapshot) -> bool:
            try:
                with self._scenario_runner(snapshot) as runner:
                    [result] = runner.results([ScenarioRequest(scenario=shrunk.scenario.text, seed=seed, seen=False)])
                return not result.holds
            except NoGameError:
                return True

        before, after = breaking_pair(taken[taken.index(proof.snapshot) :], fails)
        diff = changes(self.run.path / REPOSITORY, before.tree, after.tree, LONGEST_DIFF)
        return {"id": proof.requirement, "scenario": shrunk.scenario.text, "turn": after.turn, "diff": diff}

    @contextmanager
    def _scenario_runner(self, snapshot: Snapshot) -> Iterator[ScenarioRunner]:
        with TemporaryDirectory(prefix="playproof-") as scratch:
            self.snapshots.export(snapshot, folder := Path(scratch, "game"))
            setup = game_setup(locate_game(str(folder)), self.settings, self.request.task.suite, self.request.input)
            with ScenarioRunner(self.run, setup, snapshot.tree) as runner:
                yield runner
