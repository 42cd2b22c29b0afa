"""Scores a game by the trials of a family's instance, with one verdict for each rule."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from playproof.browser.display import input_mode
from playproof.browser.game import Game
from playproof.browser.session import InputMode
from playproof.check.entrant import game_entrant, place_of
from playproof.check.results import TRIALS, CheckRequest, Measured, Status, Verdict, trials_era
from playproof.families.instance import Instance
from playproof.families.reference import write_reference
from playproof.families.scoring import NOT_PLAYED, TRIAL_LIMITS, PlayedTrial, play_trials
from playproof.families.task import DrawnTask, FamilyTask
from playproof.pages.wording import plural
from playproof.player.findings import CaptionedPicture, Shot
from playproof.runs.records import Score
from playproof.runs.writer import RunWriter
from playproof.scenario.parser import SUFFIX
from playproof.scenario.playback import GameSetup, PlaybackRequest
from playproof.scenario.runner import GameRunner, play_all
from playproof.suites.scenarios import read_text_scenario

# Each picture of the reference game costs another play of its trial, so only the shortest get one.
MOST_REFERENCE_PICTURES = 8


def score_by_trials(run: RunWriter, request: CheckRequest, drawn: DrawnTask, setup: GameSetup) -> None:
    """Logs the verdicts and the score."""
    setup = replace(setup, limits=TRIAL_LIMITS, settings=setup.settings.model_copy(update={"seed": request.seed}))
    with GameRunner(setup) as runner:
        played = play_trials(drawn.instance, runner, doing=run.doing)
        answers = any(each.playback.outcomes for trials in played.values() for each in trials)
        opening = runner.play([PlaybackRequest(read_text_scenario("wait 1f"))])[0].sight.picture if answers else None
    failures = {rule: failure for rule in drawn.rules if (failure := _failure(played[rule]))}
    run.doing("playing the reference game")
    expected = _reference_pictures(drawn.instance, list(failures.values()) if request.clips else [], setup)
    statuses = {}
    for rule, words in drawn.rules.items():
        verdict = Verdict(id=rule, status=Status.PASS, detail=f"{plural(len(played[rule]), 'trial')} held.")
        if failure := failures.get(rule):
            verdict = _verdict_on(run, rule, failure, expected.get(failure.scenario.name))
        run.log(verdict.model_copy(update={"rule": words}))
        statuses[rule] = verdict.status
    _score(run, request, drawn.task, statuses, input_mode(setup.input), run.keep(opening, ".jpg") if opening else None)


def _failure(trials: Sequence[PlayedTrial]) -> PlayedTrial | None:
    """The first trial that failed, or else the first that could not be told."""
    unheld = [each for each in trials if not each.playback.holds]
    return min(unheld, key=lambda each: each.playback.holds is None, default=None)


def _verdict_on(run: RunWriter, rule: str, trial: PlayedTrial, expected: bytes | None) -> Verdict:
    scenario, playback = trial
    if playback is NOT_PLAYED:
        return Verdict(id=rule, status=Status.BLOCKED, detail=playback.detail)
    file = f"scenarios/{scenario.name}{SUFFIX}"
    (run.path / file).parent.mkdir(exist_ok=True)
    (run.path / file).write_text(scenario.text, encoding="utf-8")
    shots = [Shot("This game", shot.jpeg) for shot in playback.shots[:1]]
    if expected:
        shots.append(Shot("The reference game, after the same input", expected))
    threw = f" The game threw: {playback.sight.threw}." if playback.sight.threw else ""
    return Verdict(
        id=rule,
        status=Status.INCONCLUSIVE if playback.holds is None else Status.FAIL,
        detail=f"{scenario.name}: {playback.detail}{threw}",
        pictures=tuple(CaptionedPicture(caption=shot.caption, path=run.keep(shot.jpeg, ".jpg")) for shot in shots),
        scenario=file,
    )


def _reference_pictures(instance: Instance, failures: Sequence[PlayedTrial], setup: GameSetup) -> dict[str, bytes]:
    """By each trial's name, the reference game's screen at the line that failed."""
    cut = {
        scenario.name: replace(scenario, steps=scenario.steps[: len(playback.outcomes)])
        for scenario, playback in failures
        if playback.failure
    }
    if not (scenarios := sorted(cut.values(), key=lambda each: len(each.steps))[:MOST_REFERENCE_PICTURES]):
        return {}
    with TemporaryDirectory(prefix="playproof-") as folder:
        reference = Game(write_reference(instance, Path(folder)), "index.html")
        playbacks = play_all(replace(setup, game=reference), [PlaybackRequest(each) for each in scenarios])
    pictures = zip(scenarios, (each.sight.picture for each in playbacks), strict=True)
    return {scenario.name: picture for scenario, picture in pictures if picture}


def _score(
    run: RunWriter,
    request: CheckRequest,
    task: FamilyTask,
    statuses: dict[str, Status],
    mode: InputMode,
    picture: str | None,
) -> None:
    passed, unsure = (list(statuses.values()).count(status) for status in (Status.PASS, Status.INCONCLUSIVE))
    score, score_max = (round(100 * count / len(statuses), 1) for count in (passed, passed + unsure))
    era = trials_era(task, mode, request.allow_hosts)
    run.log(
        Measured(suite=TRIALS, input=mode, score=score, score_max=score_max, fingerprint=None, picture=picture, era=era)
    )
    run.score(
        Score(
            value=score,
            value_max=score_max,
            era=era,
            entrant=game_entrant(request.label, run.run.header.subject, place_of(request.game)),
            seed=request.seed,
            case=task.id,
            parts={rule: float(status is Status.PASS) for rule, status in statuses.items()},
        )
    )
