"""Writes what the browser's process finds into the run, and works out the score."""

from playproof.browser.session import InputMode
from playproof.check.entrant import game_entrant, place_of
from playproof.check.results import CheckRequest, CheckResult, Measured, ScenarioVerdict, Status, Verdict, check_era
from playproof.check.worker import CheckFinished, ClipMade, Fingerprint, OtherWorld, Playing, SuiteChosen
from playproof.explore.evidence import Suspected
from playproof.player.findings import CaptionedPicture, Finding
from playproof.processes.job import Limit
from playproof.runs.records import Event, Score
from playproof.runs.writer import RunWriter
from playproof.scenario.notes import GameNotes
from playproof.scenario.runner import GameStoppedError
from playproof.scenario.steps import Scenario
from playproof.suites import DEFAULT_SUITE
from playproof.suites.table import ALL_CHECK_IDS, SUITES

# A milestone that no play reached may be the search's shortcoming, so it costs a quarter of what a fault does.
UNREACHED_CREDIT = 0.75


class Scoresheet:
    """Turns the browser's messages into the run's events."""

    def __init__(self, run: RunWriter, request: CheckRequest, scenarios: tuple[Scenario, ...]) -> None:
        self._run, self._request, self._scenarios = run, request, scenarios
        self._chosen: SuiteChosen | None = None
        self._playing = Playing("loads")
        self._statuses: dict[str, Status] = {}
        self._performed: set[str] = set()
        self._fingerprint: str | None = None
        self._clip: str | None = None
        self._suspected: str | None = None
        self._seed = request.seed

    def take(self, message: object) -> None:
        match message:
            case Playing(name):
                self._playing, self._suspected = message, None
                self._run.doing(f"playing: {name}")
            case Suspected(scenario):
                self._suspected = scenario
            case SuiteChosen():
                self._chosen = self._chosen or message
            case CheckFinished():
                self._log(message)
            case Fingerprint(value):
                self._fingerprint = value
            case OtherWorld(seed):
                self._seed = seed
            case ClipMade(clip):
                self._clip = self._run.keep(clip, ".webp")
            case Event():
                self._run.log(message)

    def cut_short(self, stop: GameStoppedError) -> None:
        """A game that froze or crashed fails the check that it happened in."""
        name, detail = self._playing.name, str(stop)
        if self._playing.is_scenario or name in ALL_CHECK_IDS:
            self._log(CheckFinished(name, Finding(False, detail, scenario=self._suspected), self._playing.is_scenario))
        if "no_errors" not in self._statuses and stop.cause is not Limit.TIME:
            self._log(CheckFinished("no_errors", Finding(False, detail)))

    def close(self, mode: InputMode, notes: GameNotes) -> CheckResult:
        request = self._request
        reason = None if request.suite else "it stopped before its code was read"
        chosen = self._chosen or SuiteChosen(request.suite or DEFAULT_SUITE, reason)
        suite = SUITES[chosen.suite]
        unlisted = {*request.skip, *(suite.milestone_ids - self._statuses.keys())}
        scored = [name for name in suite.check_ids if name not in unlisted]
        never = Finding(False, "The game had stopped before this could be played.", blocked=True)
        for name in scored:
            if name not in self._statuses:
                self._log(CheckFinished(name, never))
        for scenario in self._scenarios:
            if scenario.name not in self._performed:
                self._log(CheckFinished(scenario.name, never, is_scenario=True))
        statuses = [self._statuses[name] for name in scored]
        passed, unsure = statuses.count(Status.PASS), statuses.count(Status.INCONCLUSIVE)
        unreached = sum(self._statuses[name] is Status.INCONCLUSIVE for name in suite.milestone_ids - unlisted)
        earned = passed + UNREACHED_CREDIT * unreached
        score, score_max = (round(100 * count / (len(scored) or 1), 1) for count in (earned, passed + unsure))
        era = check_era(
            chosen.suite,
            mode,
            request.skip,
            request.allow_hosts,
            notes.digest if notes.query or notes.storage else None,
            request.window,
            request.fps,
            request.explore,
        )
        self._run.log(
            Measured(
                suite=chosen.suite,
                suite_reason=chosen.reason,
                input=mode,
                score=score,
                score_max=score_max,
                fingerprint=self._fingerprint,
                clip=self._clip,
                era=era,
            )
        )
        if scored:
            entrant = game_entrant(request.label, self._run.run.header.subject, place_of(request.game))
            parts = {check: float(self._statuses[check] is Status.PASS) for check in scored}
            self._run.score(
                Score(value=score, value_max=score_max, era=era, entrant=entrant, seed=request.seed, parts=parts)
            )
        result = CheckResult.read(self._run.run)
        assert result
        return result

    def _log(self, outcome: CheckFinished) -> None:
        finding, status = outcome.finding, Status.of(outcome.finding)
        if outcome.is_scenario:
            self._performed.add(outcome.name)
        elif outcome.name in self._request.skip or not finding.applies:
            return
        else:
            self._statuses[outcome.name] = status
        shown_again = (status is Status.FAIL or finding.scenario) and not outcome.is_scenario
        self._run.log(
            (ScenarioVerdict if outcome.is_scenario else Verdict)(
                id=outcome.name,
                status=status,
                detail=finding.detail,
                pictures=tuple(
                    CaptionedPicture(caption=s.caption, path=self._run.keep(s.jpeg, ".jpg")) for s in finding.shots
                ),
                scenario=self._write_scenario(outcome.name, finding) if shown_again else None,
                clip=(finding.clip and self._run.keep(finding.clip, ".webp")) or None,
            )
        )

    def _write_scenario(self, check: str, finding: Finding) -> str:
        opening = [] if check in ("loads", "starts") else ["start"]
        lines = [f"# {' '.join(finding.detail.split())}", f"seed {self._seed}", *opening]
        name = f"scenarios/{check}.scenario"
        (self._run.path / "scenarios").mkdir(exist_ok=True)
        steps = [*lines, *(finding.steps or [f"expect check {check}"]), ""]
        text = "\n".join([lines[0], finding.scenario] if finding.scenario else steps)
        (self._run.path / name).write_text(text, encoding="utf-8")
        return name
