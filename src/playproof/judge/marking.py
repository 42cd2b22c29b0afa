"""The rubric score: the boot gate, evidence from the suite, the tours and the play-tester, and then the panel."""

from collections.abc import Iterable, Sequence

from playproof.check.results import CheckResult, Status
from playproof.check.starts import leads_from
from playproof.judge.checking import SuiteResult
from playproof.judge.panel import mark_by_panel, merge
from playproof.judge.request import JudgeRequest
from playproof.judge.results import RubricScore
from playproof.judge.rubric import Rubric
from playproof.judge.tour import views_of
from playproof.player.findings import CaptionedPicture
from playproof.proofs.asking import Judge
from playproof.proofs.evidence import Evidence, ScenarioResult
from playproof.proofs.features import Feature, Shown
from playproof.proofs.proving import save_scenario
from playproof.proofs.runner import ScenarioRunner
from playproof.proofs.tester import playtest

MOST_TOURS = 3


def mark_game(
    runner: ScenarioRunner,
    request: JudgeRequest,
    rubric: Rubric,
    checked: SuiteResult,
    tours: Sequence[ScenarioResult],
    judge: Judge,
    panel: Sequence[Judge],
) -> RubricScore:
    if gate := gate_failure(rubric, checked.result):
        return RubricScore(score=0, marks={}, gate=gate, check=checked.path)
    passed = from_checks(rubric.features.values(), checked, request.seed)
    # The checks measure more surely than a model can, so no turn is spent on what they have shown.
    wanted = [each for name, each in rubric.features.items() if name not in {shown.feature for shown in passed}]
    leads = leads_from(runner.run.path / checked.path, checked.result)
    found = playtest(judge, runner, wanted, about=rubric.game, seed=request.seed, turns=request.turns, leads=leads)
    evidence = (*passed, *from_tours(wanted, tours), *found.evidence)
    seats = mark_by_panel(panel, rubric, evidence, request.seats)
    marks = merge(seats)
    proved = [each for each in (*passed, *found.evidence) if marks.get(each.feature) and each.trial.holds]
    for each in proved:
        save_scenario(runner.run, each.feature, rubric.features[each.feature].text, each.trial)
    return RubricScore(
        score=rubric.score(marks),
        marks=marks,
        seats=seats,
        evidence=evidence,
        absent=found.absent,
        scenarios={each.feature: each.trial.scenario for each in proved},
        check=checked.path,
    )


def gate_failure(rubric: Rubric, result: CheckResult) -> str | None:
    failed = (each for each in result.checks if each.id in rubric.gate and each.status in (Status.FAIL, Status.BLOCKED))
    return next((f"It fails `{verdict.id}`. {verdict.detail}" for verdict in failed), None)


def from_checks(features: Iterable[Feature], checked: SuiteResult, seed: int) -> list[Evidence]:
    """A check that took no picture of its own is shown with the game's."""
    passed = {verdict.id: verdict for verdict in checked.result.checks if verdict.status is Status.PASS}
    of_the_game = passed["renders"].pictures if "renders" in passed else ()
    evidence = []
    for feature in features:
        if verdict := passed.get(feature.check or ""):
            pictures = verdict.pictures or of_the_game
            result = ScenarioResult(
                seed=seed,
                scenario=f"start\nexpect check {verdict.id}\n",
                holds=True,
                detail=verdict.detail,
                frames=tuple(
                    CaptionedPicture(caption=each.caption, path=f"{checked.path}/{each.path}") for each in pictures
                ),
            )
            evidence.append(Evidence(feature=feature.id, trial=result, check=verdict.id))
    return evidence


def from_tours(features: Iterable[Feature], tours: Sequence[ScenarioResult]) -> list[Evidence]:
    looks = [feature for feature in features if feature.shown is Shown.LOOKS and not feature.check]
    # A game that ignores the seed gives the same views each time, and a judge need not pay to see them again.
    distinct: dict[object, ScenarioResult] = {}
    for tour in filter(views_of, tours[:MOST_TOURS]):
        distinct.setdefault(tour.frames, tour)
    return [Evidence(feature=each.id, trial=tour) for each in looks for tour in distinct.values()]
