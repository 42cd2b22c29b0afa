"""Judges a game or a run's build in a run of its own, and records a person's grade beside it."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from playproof.browser.display import input_mode
from playproof.browser.game import locate_game
from playproof.build.request import current_request
from playproof.build.task import Task
from playproof.check.entrant import place_of
from playproof.check.kind import subject_of
from playproof.check.results import Suite
from playproof.check.runner import require_browser
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.judge import scoring
from playproof.judge.judging import run_judge
from playproof.judge.request import KIND, SEATS, TESTER_TURNS, VIEW_SEEDS, JudgeRequest, ModelChoice, Origin
from playproof.judge.results import GameKept, HumanGrade, Judgement, JudgeUsage, JudgingBegan, Winner
from playproof.judge.rubric import Rubric, choose_rubric
from playproof.marathon.ledger import Ledger
from playproof.models.chat import Sampling
from playproof.operations.trust import require_trusted
from playproof.proofs.asking import Judge, open_judges
from playproof.proofs.requirements import RequirementsFrozen, read_requirements, rubric_from
from playproof.results.report.checks import kept_game
from playproof.results.report.page import write_report
from playproof.runs.folder import HEADER, Run
from playproof.runs.listing import find_run
from playproof.runs.records import Record, RunStatus
from playproof.runs.writer import RunWriter, Watcher, reopen_run, start_run

NO_RUBRIC = "none"
MOST_SEEDS = 20


@dataclass(frozen=True)
class JudgeOptions:
    game: str
    """A folder, a page or a URL; or a run, by its id or folder."""
    against: str | None = None
    rubric: str | None = None
    """A shipped rubric's name, a file, or "none". None goes by the task, the prompt, or else the game."""
    requirements: Path | None = None
    prompt: str | None = None
    panel: tuple[str, ...] = ()
    seats: int = SEATS
    seeds: int = VIEW_SEEDS
    turns: int = TESTER_TURNS
    suite: Suite | None = None


class JudgeResult(Record):
    """What `judge --json` prints. A person's grade stands in `visual` and `score` in place of the judge's."""

    run: Path
    visual: float | None
    visual_spread: tuple[float, float] | None
    score: float | None
    score_spread: tuple[float, float] | None
    marks: dict[str, int]
    gate: str | None
    winner: Winner | None
    wins: dict[Winner, int]
    judged: dict[str, float]
    """The judges' own grades."""
    human: tuple[HumanGrade, ...]
    used: JudgeUsage
    report: Path

    @classmethod
    def read(cls, run: Run) -> Self:
        found = Judgement.read(run)
        visual, rubric, comparison = found.visual, found.rubric, found.comparison
        judged = ({"visual": visual.grade} if visual else {}) | ({"rubric": rubric.score} if rubric else {})
        standing = judged | {grade.of: grade.value for grade in found.human}
        return cls(
            run=run.path,
            visual=standing.get("visual"),
            visual_spread=(visual.low, visual.high) if visual else None,
            score=standing.get("rubric"),
            score_spread=rubric.spread if rubric else None,
            marks=rubric.marks if rubric else {},
            gate=rubric.gate if rubric else None,
            winner=comparison.winner if comparison else None,
            wins={side: comparison.wins(side) for side in Winner} if comparison else {},
            judged=judged,
            human=found.human,
            used=found.used,
            report=write_report(run),
        )


@dataclass(frozen=True)
class Subject:
    """What is known of the thing to be judged."""

    name: str
    game: str | None
    origin: Origin | None = None
    rubric: Rubric | None = None
    prompt: str | None = None
    place: str | None = None


def start_judge(order: JudgeOptions, settings: Settings, watcher: Watcher | None = None) -> JudgeResult:
    if not settings.model:
        raise UsageError("Say which model judges: --model PROVIDER/NAME. It must be able to see pictures.")
    if not (1 <= order.seats <= SEATS and 0 <= order.seeds <= MOST_SEEDS and order.turns >= 0):
        raise UsageError(f"--seats runs from 1 to {SEATS}, --seeds from 0 to {MOST_SEEDS}, and --tester-turns from 0.")
    if order.rubric == NO_RUBRIC and not order.seeds:
        raise UsageError("With no rubric and no seeds there is nothing to judge. Leave out one of the two.")
    subject, other = _subject(order.game, settings), _subject(order.against, settings) if order.against else None
    for each in (each for each in (subject, other) if other and each and not each.game):
        raise UsageError(f"{each.name} left no game, so there is nothing to compare.")
    rubric: Rubric | Literal["auto"] | None = None
    if order.rubric != NO_RUBRIC and not other:
        rubric = given_rubric(order.rubric, order.requirements) or (None if order.prompt else subject.rubric) or "auto"
    judge = ModelChoice(model=settings.model, base_url=settings.base_url)
    request = JudgeRequest(
        game=subject.game,
        against=other.game if other else None,
        judge=judge,
        panel=tuple(judge.beside(name) for name in order.panel),
        seats=order.seats,
        rubric=rubric,
        prompt=order.prompt or subject.prompt,
        suite=order.suite,
        input=input_mode(settings.input),
        seed=settings.seed,
        seeds=order.seeds,
        turns=order.turns,
        sampling=Sampling.of(settings),
        label=settings.label,
        origin=subject.origin,
        place=subject.place,
    )
    return _carry_out(request, f"{subject.name} against {other.name}" if other else subject.name, settings, watcher)


def resume_judge(run: Run, flags: Settings, settings: Settings, watcher: Watcher | None = None) -> JudgeResult:
    request = JudgeRequest.model_validate(run.header.settings)
    if run.ending().status is RunStatus.FINISHED or not request.judge:
        return JudgeResult.read(run)
    judge, *panel = (each.moved_with(request.judge, flags.base_url) for each in (request.judge, *request.panel))
    request = request.model_copy(update={"judge": judge, "panel": tuple(panel)})
    return _carry_out(request, run.header.subject, settings, watcher, run, flags.max_tokens)


def rejudge(run: Run, settings: Settings, watcher: Watcher | None = None, rubric: str | None = None) -> JudgeResult:
    """A new judge run of the game that `run` kept: by `settings.model`, or else by the models that judged it before."""
    if run.header.kind != KIND:
        return start_judge(JudgeOptions(str(run.path), rubric=rubric), settings, watcher)
    was, subject = JudgeRequest.model_validate(run.header.settings), _subject_of(run)
    if was.against or not was.judge:
        raise UsageError(f"{run.id} holds no judge's score, so there is none to bring up to date.")
    judge = ModelChoice(model=settings.model, base_url=settings.base_url) if settings.model else was.judge
    changes = {
        "game": subject.game,
        "judge": judge.model_copy(update={"base_url": settings.base_url or judge.base_url}),
        "sampling": was.sampling.model_copy(update={"effort": settings.effort or was.sampling.effort}),
        "panel": () if settings.model else was.panel,
        "rubric": choose_rubric(rubric) if rubric else subject.rubric or was.rubric,
    }
    return _carry_out(was.model_copy(update=changes), run.header.subject, settings, watcher)


def record_grades(given: str, grades: list[HumanGrade], settings: Settings) -> JudgeResult:
    """In the judge run that is named, or else in a new one."""
    if not grades:
        raise UsageError("Give a grade: --visual from 0 to 10, or --score from 0 to 100.")
    for grade in (grade for grade in grades if not 0 <= grade.value <= scoring.OUT_OF[grade.of]):
        raise UsageError(f"{grade.value:g} is not a grade. It runs from 0 to {scoring.OUT_OF[grade.of]}.")
    run = _named_run(given, settings)
    writing: AbstractContextManager[RunWriter]
    if run and run.header.kind == KIND:
        request = JudgeRequest.model_validate(run.header.settings)
        if request.against or run.ending().status is not RunStatus.FINISHED:
            raise UsageError(f"{run.id} is not a finished judging of one game. Name the game's own run.")
        writing = reopen_run(run)
    else:
        subject = _subject(given, settings)
        known = {"label": settings.label, "seed": settings.seed, "input": input_mode(settings.input)}
        request = JudgeRequest(game=subject.game, judge=None, origin=subject.origin, place=subject.place, **known)
        writing = start_run(settings.runs, KIND, subject.name, request)
    with writing as writer:
        for grade in grades:
            scoring.record_human(writer, request, grade)
    return JudgeResult.read(writer.run)


def recount(run: Run) -> dict[str, float]:
    return scoring.recount(Judgement.read(run))


def given_rubric(rubric: str | None, requirements: Path | None) -> Rubric | None:
    if rubric and requirements:
        raise UsageError("Give --rubric or --requirements, not both: a rubric is made from the requirements.")
    if requirements:
        return rubric_from(read_requirements(requirements))
    return choose_rubric(rubric) if rubric else None


def rubric_of_task(task: Task) -> Rubric | None:
    if task.rubric:
        return choose_rubric(task.rubric)
    return rubric_from(task.requirements) if task.requirements else None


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
    doing = watcher.doing if watcher else None
    with open_judges([request.judge, *request.panel], settings.timeout, doing, max_tokens) as clients:
        require_browser(settings)
        writing = reopen_run(run, watcher) if run else start_run(settings.runs, KIND, subject, request, watcher)
        try:
            with writing as writer:
                run = writer.run
                writer.log(JudgingBegan(id=run.id))
                judge, *panel = (Judge(client, writer, request.sampling) for client in clients)
                run_judge(writer, request, settings, judge, panel or [judge])
        except BaseException:
            if run:
                write_report(run)
            raise
    return JudgeResult.read(writer.run)


def _named_run(given: str, settings: Settings) -> Run | None:
    if "://" in given or (Path(given).exists() and not Path(given, HEADER).is_file()):
        return None
    try:
        return find_run(given, settings.runs)
    except UsageError:
        if Path(given, HEADER).is_file():
            raise
        return None


def _subject(given: str, settings: Settings) -> Subject:
    if run := _named_run(given, settings):
        return _subject_of(run)
    game = locate_game(given)
    whole = str(Path(given).expanduser().resolve()) if game.folder else given
    return Subject(subject_of(given), whole, place=place_of(given))


def _subject_of(run: Run) -> Subject:
    require_trusted(run, keys={"game", "against"})
    kind, name = run.header.kind, run.header.subject
    if kind == KIND:
        was = JudgeRequest.model_validate(run.header.settings)
        kept = (run.path / Winner.GAME / each.entry for each in run.events(GameKept) if each.side == Winner.GAME)
        game = next((_as_given(page.parent, page.name) for page in kept if page.is_file()), was.game)
        return Subject(name, game, was.origin, Judgement.read(run).scale, was.prompt, was.place)
    if kind not in ("check", "build", "marathon") or not (scores := run.scores()):
        raise UsageError(f"{run.id} is a {kind} with no scored game. Judge a finished check, build or marathon.")
    origin = Origin(run=run.id, kind=kind, era=scores[-1].era, entrant=scores[-1].entrant, seed=scores[-1].seed)
    played = kept_game(run)
    game = _as_given(played.folder, played.entry) if played else None
    if kind == "marathon":
        return Subject(name, game, origin, Ledger.read(run).rubric)
    if kind == "check":
        return Subject(name, game or str(run.header.settings["game"]), origin)
    task, frozen = current_request(run).task, run.events(RequirementsFrozen)
    rubric = rubric_of_task(task) or (
        rubric_from(frozen[0].requirements) if frozen and frozen[0].requirements else None
    )
    return Subject(name, game, origin, rubric, task.prompt)


def _as_given(folder: Path, entry: str) -> str:
    return str(folder if entry.lower() == "index.html" else folder / entry)
