"""An earlier check that a game is held to, and the first frame at which the game looks different from that one's."""

from dataclasses import dataclass, replace
from typing import Self

from playproof.browser.game import locate_game
from playproof.check.kept_game import kept_game
from playproof.check.replaying import VARIES, allowed_hosts
from playproof.check.results import CheckRequest, CheckResult, FirstDifference, Status
from playproof.check.runner import read_scenarios
from playproof.check.starts import found_by_search
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.player.findings import CaptionedPicture
from playproof.runs.folder import Run
from playproof.runs.listing import find_run
from playproof.runs.writer import RunWriter
from playproof.scenario.difference import Comparison, compare_versions
from playproof.scenario.parser import read_scenario
from playproof.scenario.playback import GameSetup
from playproof.scenario.runner import GameStoppedError
from playproof.scenario.steps import Scenario
from playproof.suites.scenarios import read_text_scenario
from playproof.suites.table import ALL_CHECK_IDS

MOST_COMPARED = 3
# For a check with no scenario, in which nothing has got worse.
PLAIN_PLAY = "start\nhold right+d 1s\npress space\nhold up+w 1s\nclick\nhold left+a 1s\n"
NO_COPY = "It checked a URL, and keeps no copy of the game to compare frames with. For that, check a build."


@dataclass(frozen=True)
class Baseline:
    """A finished check, which later ones must be no worse than."""

    run: Run
    result: CheckResult

    @classmethod
    def read(cls, name: str, settings: Settings) -> Self:
        run = find_run(name, settings.runs)
        if result := CheckResult.read(run):
            return cls(run, result)
        raise UsageError(
            f"{run.path} is not a finished check, so it cannot be a baseline. `playproof runs` lists the runs."
        )

    @property
    def proofs(self) -> list[str]:
        """The scenario files that its search saved, for the next search to go on from."""
        found = found_by_search(self.run.path, self.result)
        return [str(self.run.path / each.scenario) for each in self.result.checks if each.scenario and each.id in found]

    def compare(self, run: RunWriter, request: CheckRequest, result: CheckResult, setup: GameSetup) -> None:
        """Logs the first difference in each play that has got worse, or with none, in the first play that has one."""
        if not (kept := kept_game(self.run)):
            run.log(FirstDifference(id=self.run.id, frame=None, detail=NO_COPY))
            return
        hosts = tuple(host for host in setup.allow_hosts if host in allowed_hosts(self.run))
        page = kept.folder if kept.entry.lower() == "index.html" else kept.folder / kept.entry
        old = replace(setup, game=locate_game(str(page)), allow_hosts=hosts)
        scenarios = read_scenarios(request)
        worse = self._worse(run, result, scenarios, setup)
        for scenario in (worse or scenarios or [read_text_scenario(PLAIN_PLAY, "plain play")])[:MOST_COMPARED]:
            run.doing(f"comparing with the baseline: {scenario.name}")
            try:
                found = compare_versions(old, setup, scenario, request.seed if scenario.seed is None else scenario.seed)
            except GameStoppedError as stop:
                found = Comparison(f"The frames could not be compared. {stop}")
            pictures = [CaptionedPicture(caption=it.caption, path=run.keep(it.jpeg, ".jpg")) for it in found.shots]
            run.log(FirstDifference(id=scenario.name, frame=found.frame, detail=found.detail, pictures=tuple(pictures)))
            if found.frame and not worse:
                return

    def _worse(
        self, run: RunWriter, result: CheckResult, scenarios: tuple[Scenario, ...], setup: GameSetup
    ) -> list[Scenario]:
        """The plays that passed in the baseline, and do not now. A check that failed has a scenario of its own."""
        passed = {(it.TYPE, it.id) for it in (*self.result.scenarios, *self.result.checks) if it.status is Status.PASS}
        worse = [
            scenario
            for scenario, verdict in zip(scenarios, result.scenarios, strict=False)
            if (verdict.TYPE, verdict.id) in passed and verdict.status in (Status.FAIL, Status.INCONCLUSIVE)
        ]
        return worse + [
            read_scenario(run.path / verdict.scenario, ALL_CHECK_IDS, window=setup.tab_options(0).window)
            for verdict in result.checks
            if verdict.status is Status.FAIL
            and (verdict.TYPE, verdict.id) in passed
            and verdict.scenario
            and verdict.id != VARIES
        ]
