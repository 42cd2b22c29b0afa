"""A judge run, from its copy of the game to its scores. Run again on the same run, it repeats nothing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from playproof.browser.game import Game, NoGameError, complete_copy, copy_game, locate_game
from playproof.check.playback.takes import GameSetup
from playproof.check.results import Suite
from playproof.config.settings import Settings
from playproof.judge.marking import mark_game
from playproof.judge.request import JudgeRequest
from playproof.judge.results import GameKept, RubricChosen, RubricScore, VisualGrade, Winner
from playproof.judge.rubric import Rubric, choose_rubric
from playproof.judge.scoring import record_scores
from playproof.judge.tour import take_tours
from playproof.judge.visual import compare_looks, grade_looks
from playproof.proofs.asking import Judge
from playproof.proofs.requirements import RequirementsFrozen, draft_requirements, rubric_from
from playproof.proofs.trials import TrialRunner
from playproof.runs.records import Event
from playproof.runs.writer import RunWriter

E = TypeVar("E", bound=Event)

BLOCK_GAMES = "minecraft"


def run_judge(run: RunWriter, request: JudgeRequest, settings: Settings, judge: Judge, panel: Sequence[Judge]) -> None:
    if request.against:
        _compare(run, request, settings, judge)
    else:
        record_scores(run, request, _grade(run, request, settings, judge, panel), judge, panel)


def _grade(run: RunWriter, request: JudgeRequest, settings: Settings, judge: Judge, panel: Sequence[Judge]) -> Suite:
    rubric = _chosen_rubric(run, request, judge)
    suite = rubric.suite if rubric else request.suite
    if request.game is None:
        if request.seeds:
            _log_once(run, VisualGrade(grade=0, low=0, high=0, deviation=None, worlds=()))
        if rubric:
            _log_once(run, RubricScore(score=0, marks={}, gate="The build left no game to play."))
        return suite or Suite.BASIC

    with TrialRunner(
        run, GameSetup(_keep(run, Winner.GAME, request.game), settings, suite, request.input), Winner.GAME
    ) as bench:
        checked = bench.check(request.seed, only_start=request.rubric is None)
        bench.venue = replace(bench.venue, suite=checked.result.suite)
        if request.rubric == "auto" and not rubric and checked.result.suite is Suite.VOXEL:
            rubric = _log_once(run, RubricChosen(rubric=choose_rubric(BLOCK_GAMES))).rubric
        # The panel needs views of the game, even where they are not graded.
        tours = take_tours(bench, _seeds(request))
        if request.seeds:
            _log_once(run, grade_looks(judge, tours, voxel=checked.result.suite is Suite.VOXEL))
        if rubric:
            _log_once(run, mark_game(bench, request, rubric, checked, tours, judge, panel))
        complete_copy(bench.venue.game)
    return checked.result.suite


def _compare(run: RunWriter, request: JudgeRequest, settings: Settings, judge: Judge) -> None:
    assert request.game and request.against
    benches = [
        TrialRunner(run, GameSetup(_keep(run, side, game), settings, request.suite, request.input), side)
        for side, game in ((Winner.GAME, request.game), (Winner.AGAINST, request.against))
    ]
    # Both take the same walk: that of a block game, if either is one.
    suites = {request.suite or bench.check(request.seed, only_start=True).result.suite for bench in benches}
    tours = []
    for bench in benches:
        with bench:
            bench.venue = replace(bench.venue, suite=Suite.VOXEL if Suite.VOXEL in suites else Suite.BASIC)
            tours.append(take_tours(bench, _seeds(request)))
            complete_copy(bench.venue.game)
    _log_once(run, compare_looks(judge, *tours))


def _chosen_rubric(run: RunWriter, request: JudgeRequest, judge: Judge) -> Rubric | None:
    """None where there is to be none, or only the game itself can tell which."""
    if chosen := run.run.events(RubricChosen):
        return chosen[0].rubric
    if isinstance(request.rubric, Rubric):
        return _log_once(run, RubricChosen(rubric=request.rubric)).rubric
    if request.rubric is None or not request.prompt:
        return None
    frozen = _log_once(run, RequirementsFrozen(requirements=draft_requirements(judge, request.prompt)))
    return _log_once(run, RubricChosen(rubric=rubric_from(frozen.requirements))).rubric


def _keep(run: RunWriter, side: Winner, given: str) -> Game:
    """A resumed run plays its copy. What only play asks for still comes from the game's folder, while that is there."""
    kept = next((each for each in run.run.events(GameKept) if each.side == side), None)
    if kept and "://" not in given:
        with suppress(NoGameError):
            if (found := locate_game(given)).entry == kept.entry:
                return replace(found, keep_in=run.path / side)
        return Game(run.path / side, kept.entry)
    game = copy_game(locate_game(given), run.path / side)
    if not kept:
        run.log(GameKept(side=side, entry=game.entry))
    return game


def _seeds(request: JudgeRequest) -> list[int]:
    return [(request.seed + n) % 2**31 for n in range(request.seeds or 1)]


def _log_once(run: RunWriter, event: E) -> E:
    if event not in run.run.events(type(event)):
        run.log(event)
    return event
