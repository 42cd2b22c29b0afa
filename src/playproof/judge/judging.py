"""A judge run, from its copy of the game to its scores. Run again on the same run, it repeats nothing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from playproof.browser.game import Game, NoGameError, complete_copy, copy_game, locate_game
from playproof.config.settings import Settings
from playproof.judge.checking import SuiteResult, check_once
from playproof.judge.marking import mark_game
from playproof.judge.request import JudgeRequest
from playproof.judge.results import Comparison, GameKept, RubricChosen, RubricScore, VisualGrade, Winner
from playproof.judge.rubric import Rubric, choose_rubric, rubric_from
from playproof.judge.scoring import record_scores
from playproof.judge.tour import take_tours, with_milestones
from playproof.judge.visual import compare_looks, grade_looks
from playproof.proofs.asking import Judge
from playproof.proofs.evidence import ScenarioResult
from playproof.proofs.requirements import RequirementsFrozen, draft_requirements
from playproof.proofs.runner import ScenarioRunner
from playproof.runs.writer import RunWriter
from playproof.suites import DEFAULT_SUITE, SUITE_NAMES
from playproof.suites.scenarios import game_setup
from playproof.suites.table import SUITES, SuiteName


def run_judge(run: RunWriter, request: JudgeRequest, settings: Settings, judge: Judge, panel: Sequence[Judge]) -> None:
    if request.against:
        _compare(run, request, settings, judge)
    else:
        record_scores(run, request, _grade(run, request, settings, judge, panel), judge, panel)


def _grade(
    run: RunWriter, request: JudgeRequest, settings: Settings, judge: Judge, panel: Sequence[Judge]
) -> SuiteName:
    rubric = _chosen_rubric(run, request, judge)
    # A run's game is played under the suite that scored it, unless another is asked for.
    scored_by = request.origin.era.facts.get("suite") if request.origin and request.origin.era else None
    suite = rubric.suite if rubric else request.suite or (str(scored_by) if scored_by in SUITE_NAMES else None)
    if request.game is None:
        if request.seeds:
            run.once(VisualGrade, lambda: VisualGrade(grade=0, low=0, high=0, deviation=None, worlds=()))
        if rubric:
            run.once(RubricScore, lambda: RubricScore(score=0, marks={}, gate="The build left no game to play."))
        return suite or DEFAULT_SUITE

    setup = game_setup(_keep(run, Winner.GAME, request.game), settings, suite, request.input)
    checked = check_once(run, setup, Winner.GAME, request.seed, only_start=request.rubric is None)
    suite = checked.result.suite
    if request.rubric == "auto" and not rubric and (usual := SUITES[suite].rubric):
        rubric = choose_rubric(usual)
        run.log(RubricChosen(rubric=rubric))
    with ScenarioRunner(run, replace(setup, suite=suite), Winner.GAME) as runner:
        # The panel needs views of the game, even where they are not graded.
        tours = _views(runner, request, Winner.GAME, checked if request.rubric else None)
        if request.seeds:
            run.once(VisualGrade, lambda: grade_looks(judge, tours, voxel=SUITES[suite].of_blocks))
        if rubric:
            run.once(RubricScore, lambda: mark_game(runner, request, rubric, checked, tours, judge, panel))
        complete_copy(setup.game)
    return suite


def _compare(run: RunWriter, request: JudgeRequest, settings: Settings, judge: Judge) -> None:
    assert request.game and request.against
    setups = {
        side: game_setup(_keep(run, side, game), settings, request.suite, request.input)
        for side, game in ((Winner.GAME, request.game), (Winner.AGAINST, request.against))
    }
    # Both take the same tour, and any other suite's is chosen over the default suite's.
    suites = [
        request.suite or check_once(run, setup, side, request.seed, only_start=True).result.suite
        for side, setup in setups.items()
    ]
    suite = min(suites, key=lambda name: (name == DEFAULT_SUITE, name))
    tours = []
    for side, setup in setups.items():
        with ScenarioRunner(run, replace(setup, suite=suite), side) as runner:
            tours.append(_views(runner, request, side))
            complete_copy(setup.game)
    run.once(Comparison, lambda: compare_looks(judge, *tours))


def _views(
    runner: ScenarioRunner, request: JudgeRequest, side: Winner, checked: SuiteResult | None = None
) -> list[ScenarioResult]:
    """`checked` is the game's whole check, if it has had one."""
    tours, setup = take_tours(runner, _seeds(request)), runner.setup
    if not SUITES[setup.suite or DEFAULT_SUITE].milestone_ids:
        return tours
    return with_milestones(runner, tours, checked or check_once(runner.run, setup, f"{side}, explored", request.seed))


def _chosen_rubric(run: RunWriter, request: JudgeRequest, judge: Judge) -> Rubric | None:
    """None where there is to be none, or only the game itself can tell which."""
    if chosen := run.recall(RubricChosen):
        return chosen.rubric
    if isinstance(request.rubric, Rubric):
        rubric = request.rubric
    elif request.rubric and (prompt := request.prompt):
        frozen = run.once(
            RequirementsFrozen, lambda: RequirementsFrozen(requirements=draft_requirements(judge, prompt))
        )
        rubric = rubric_from(frozen.requirements)
    else:
        return None
    run.log(RubricChosen(rubric=rubric))
    return rubric


def _keep(run: RunWriter, side: Winner, given: str) -> Game:
    """A resumed run plays its copy. What only play asks for still comes from the game's folder, while that is there."""
    kept = run.recall(GameKept, side=side)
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
