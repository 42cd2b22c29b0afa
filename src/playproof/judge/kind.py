"""The judging of a game as a kind of run, in which a person's grade can be recorded too."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import JsonValue

from playproof.browser.display import input_mode
from playproof.check.kind import CHECK
from playproof.check.runner import require_browser
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.judge import report, scoring
from playproof.judge.judging import run_judge
from playproof.judge.request import KIND, SEATS, TESTER_TURNS, VIEW_SEEDS, JudgeRequest, ModelChoice
from playproof.judge.results import GameKept, HumanGrade, Judgement, JudgingBegan
from playproof.judge.rubric import Rubric, choose_rubric, rubric_from
from playproof.judge.subject import Subject, subject_of_run
from playproof.judge.summary import JudgeResult, summary
from playproof.lifecycle.kind import RunKind
from playproof.lifecycle.models import RunModels
from playproof.lifecycle.replaying import NewScore, miscounts
from playproof.models.chat import Sampling
from playproof.pages.page import REPORT
from playproof.proofs.asking import Judge
from playproof.proofs.requirements import read_requirements
from playproof.runs.folder import Run
from playproof.runs.records import RunStatus
from playproof.runs.writer import RunWriter, Watcher, reopen_run, start_run
from playproof.suites.table import SuiteName

NO_RUBRIC = "none"
MOST_SEEDS = 20


@dataclass(frozen=True)
class JudgeOptions:
    """What is asked of one judge run, beyond the settings."""

    game: Subject
    against: Subject | None = None
    rubric: str | None = None
    """A shipped rubric's name, a file, or "none". None goes by the task, the prompt, or else the game."""
    requirements: Path | None = None
    prompt: str | None = None
    panel: tuple[str, ...] = ()
    seats: int = SEATS
    seeds: int = VIEW_SEEDS
    turns: int = TESTER_TURNS
    suite: SuiteName | None = None


def start_judge(options: JudgeOptions, settings: Settings, watcher: Watcher | None = None) -> JudgeResult:
    if not settings.model:
        raise UsageError("Say which model judges: --model PROVIDER/NAME. It must be able to see pictures.")
    if not (1 <= options.seats <= SEATS and 0 <= options.seeds <= MOST_SEEDS and options.turns >= 0):
        raise UsageError(f"--seats runs from 1 to {SEATS}, --seeds from 0 to {MOST_SEEDS}, and --tester-turns from 0.")
    if options.rubric == NO_RUBRIC and not options.seeds:
        raise UsageError("With no rubric and no seeds there is nothing to judge. Leave out one of the two.")
    subject, other = options.game, options.against
    if other and not (subject.game and other.game):
        raise UsageError(
            f"{other.name if subject.game else subject.name} left no game, so there is nothing to compare."
        )
    rubric: Rubric | Literal["auto"] | None = None
    if options.rubric != NO_RUBRIC and not other:
        rubric = (
            given_rubric(options.rubric, options.requirements) or (None if options.prompt else subject.rubric) or "auto"
        )
    judge = ModelChoice(model=settings.model, base_url=settings.base_url)
    request = JudgeRequest(
        game=subject.game,
        against=other.game if other else None,
        judge=judge,
        panel=tuple(judge.beside(name) for name in options.panel),
        seats=options.seats,
        rubric=rubric,
        prompt=options.prompt or subject.prompt,
        suite=options.suite,
        input=input_mode(settings.input),
        seed=settings.seed,
        seeds=options.seeds,
        turns=options.turns,
        sampling=Sampling.of(settings),
        label=settings.label,
        origin=subject.origin,
        place=subject.place,
    )
    return _carry_out(request, f"{subject.name} against {other.name}" if other else subject.name, settings, watcher)


def resume_judge(run: Run, flags: Settings, settings: Settings, watcher: Watcher | None = None) -> JudgeResult:
    request = JudgeRequest.model_validate(run.header.settings)
    if run.ending().status is RunStatus.FINISHED or not request.judge:
        return JudgeResult.read(run, JUDGE.write_report(run))
    judge, *panel = (each.moved_with(request.judge, flags.base_url) for each in (request.judge, *request.panel))
    request = request.model_copy(update={"judge": judge, "panel": tuple(panel)})
    return _carry_out(request, run.header.subject, settings, watcher, run, flags.max_tokens)


def new_score(run: Run, judged: JudgeResult) -> NewScore:
    """What a second judging gives for the metric that `run` was last scored on."""
    value = judged.visual if run.scores()[-1].metric == "visual" else judged.score
    return NewScore(value, detail=f"The new score is in {judged.run.name}.")


def _rescore(run: Run, settings: Settings) -> NewScore:
    """Judges the game again in a new run: by `settings.model`, or else by the models that judged it before."""
    was, subject = JudgeRequest.model_validate(run.header.settings), subject_of_run(JUDGE, run)
    if was.against or not was.judge:
        raise UsageError(f"{run.id} holds no judge's score, so there is none to bring up to date.")
    judge = ModelChoice(model=settings.model, base_url=settings.base_url) if settings.model else was.judge
    changes = {
        "game": subject.game,
        "judge": judge.model_copy(update={"base_url": settings.base_url or judge.base_url}),
        "sampling": was.sampling.model_copy(update={"effort": settings.effort or was.sampling.effort}),
        "panel": () if settings.model else was.panel,
        "rubric": subject.rubric or was.rubric,
    }
    return new_score(run, _carry_out(was.model_copy(update=changes), run.header.subject, settings, None))


def record_grades(graded: Run | Subject, grades: list[HumanGrade], settings: Settings) -> JudgeResult:
    """In the judge run that is given, or for a game in a new one."""
    if not grades:
        raise UsageError("Give a grade: --visual from 0 to 10, or --score from 0 to 100.")
    for grade in grades:
        if not 0 <= grade.value <= scoring.OUT_OF[grade.of]:
            raise UsageError(f"{grade.value:g} is not a grade. It runs from 0 to {scoring.OUT_OF[grade.of]}.")
    writing: AbstractContextManager[RunWriter]
    if isinstance(graded, Run):
        request = JudgeRequest.model_validate(graded.header.settings)
        if request.against or graded.ending().status is not RunStatus.FINISHED:
            raise UsageError(f"{graded.id} is not a finished judging of one game. Name the game's own run.")
        writing = reopen_run(graded)
    else:
        known = {"label": settings.label, "seed": settings.seed, "input": input_mode(settings.input)}
        request = JudgeRequest(game=graded.game, judge=None, origin=graded.origin, place=graded.place, **known)
        writing = start_run(settings.runs, KIND, graded.name, request)
    with writing as writer:
        for grade in grades:
            scoring.record_human(writer, request, grade)
    return JudgeResult.read(writer.run, JUDGE.write_report(writer.run))


def given_rubric(rubric: str | None, requirements: Path | None) -> Rubric | None:
    if rubric and requirements:
        raise UsageError("Give --rubric or --requirements, not both: a rubric is made from the requirements.")
    if requirements:
        return rubric_from(read_requirements(requirements))
    return choose_rubric(rubric) if rubric else None


def _carry_out(
    request: JudgeRequest,
    subject: str,
    settings: Settings,
    watcher: Watcher | None,
    run: Run | None = None,
    max_tokens: int | None = None,
) -> JudgeResult:
    assert request.judge
    settings = settings.model_copy(update={"input": request.input})
    with RunModels(settings, watcher, max_tokens) as models:
        clients = models.open_judges([request.judge, *request.panel])
        require_browser(settings)
        with JUDGE.open_run(subject, request, settings, watcher, run) as writer:
            judge, *panel = (Judge(client, writer, request.sampling) for client in clients)
            run_judge(writer, request, settings, judge, panel or [judge])
    return JudgeResult.read(writer.run, writer.path / REPORT)


def _verify(run: Run, settings: Settings, allow_hosts: Sequence[str]) -> list[str]:
    return miscounts(run, scoring.recount(Judgement.read(run)))


def _reused_settings(run: Run) -> dict[str, JsonValue]:
    """A game that was a folder is taken from the run's own copy, if that is there."""
    settings = run.header.settings | {"origin": None}
    for side in ("game", "against"):
        given = str(settings.get(side))
        kept = any((run.path / side / each.entry).is_file() for each in run.events(GameKept) if each.side == side)
        if kept and "://" not in given and not Path(given).is_file():
            settings[side] = None
    return settings


JUDGE: RunKind[JudgeOptions, JudgeResult] = RunKind(
    KIND,
    start=start_judge,
    summary=summary,
    page=report.page,
    resume=resume_judge,
    verify=_verify,
    rescore=_rescore,
    judged=True,
    began=JudgingBegan,
    inside=(CHECK,),
    reused_settings=_reused_settings,
)
