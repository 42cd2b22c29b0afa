"""The marathon as a kind of run: starts one, takes one up again, or finishes it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from pydantic import JsonValue

from playproof.browser.game import Game, locate_game
from playproof.build.events import BuildBegan
from playproof.build.kind import BUILD, BuildOptions, build_request, keeps_snapshots, rubric_of_task, subject_of_task
from playproof.check.kind import CHECK
from playproof.check.runner import require_browser
from playproof.config.datafiles import validate
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.judge.kind import JudgeOptions, given_rubric, new_score, start_judge
from playproof.judge.panel import merge
from playproof.judge.request import ModelChoice
from playproof.judge.subject import subject_of_run
from playproof.lifecycle.kind import Brief, RunKind
from playproof.lifecycle.models import RunModels
from playproof.lifecycle.replaying import NewScore, miscounts
from playproof.marathon import report, running
from playproof.marathon.context import MarathonContext
from playproof.marathon.events import Built, MarathonResumed, PanelSat, Priced
from playproof.marathon.ledger import Ledger
from playproof.marathon.ratchet import plays_of
from playproof.marathon.request import KIND, MarathonOrder, MarathonRequest, Method
from playproof.marathon.result import MarathonResult
from playproof.marathon.stopping import StopRules
from playproof.marathon.summary import summary
from playproof.pages.page import REPORT
from playproof.proofs.asking import Judge
from playproof.proofs.runner import read_play
from playproof.runs.folder import Run
from playproof.runs.records import RunStatus
from playproof.runs.writer import Watcher
from playproof.sandbox.box import try_sandbox
from playproof.scenario.playback import PlaybackRequest
from playproof.scenario.runner import play_all
from playproof.suites.scenarios import game_setup


def start_marathon(options: MarathonOrder, settings: Settings, watcher: Watcher | None = None) -> MarathonResult:
    return _carry_out(marathon_request(options, settings), settings, watcher, None, running.run_marathon)


def resume_marathon(
    run: Run,
    flags: Settings,
    settings: Settings,
    watcher: Watcher | None = None,
    changes: Mapping[str, object] | None = None,
) -> MarathonResult:
    """`changes` are stop rules, and `attended`. They hold from here on, as do the limits in `flags`."""
    ledger = _idle(run, flags.base_url)
    if ledger.final:
        return finish_marathon(run, settings, watcher, flags.base_url)
    was = ledger.request
    changes = {**(changes or {}), "minutes": flags.minutes, "max_cost": flags.max_cost}
    given = {name: value for name, value in changes.items() if value is not None}
    attended = bool(given.pop("attended", was.method.attended))
    stop = validate(dict(was.stop) | given, StopRules, "The command line")

    def go_on(context: MarathonContext) -> None:
        context.run.log(MarathonResumed(stop=stop, attended=attended))
        running.run_marathon(context)

    request = _moved(was, flags.base_url).model_copy(update={"stop": stop})
    return _carry_out(request, settings, watcher, run, go_on, flags.max_tokens)


def finish_marathon(
    run: Run, settings: Settings, watcher: Watcher | None = None, base_url: str | None = None
) -> MarathonResult:
    ledger = _idle(run, base_url)
    if not ledger.rows:
        raise UsageError(f"{run.id} has no build to judge yet. `playproof resume {run.id}` goes on.")
    if ledger.final and run.ending().status is RunStatus.FINISHED:
        return marathon_status(run)
    return _carry_out(_moved(ledger.request, base_url), settings, watcher, run, running.finish_marathon)


def marathon_status(run: Run) -> MarathonResult:
    ledger = Ledger.read(run)
    return MarathonResult.of(ledger, MARATHON.write_report(run))


def _verify(run: Run, settings: Settings, allow_hosts: Sequence[str]) -> list[str]:
    """Adds the marks up again, and plays the scenarios that earned points on the build that stands."""
    ledger, marks = Ledger.read(run, with_inbox=False), {}
    for event in [*(phase for row in ledger.rows for phase in row.phases), ledger.final]:
        if isinstance(event, PanelSat):
            marks = merge(event.seats)
        elif isinstance(event, Priced):
            marks |= event.marks
    wrong = miscounts(run, {"rubric": ledger.review.score(ledger.rubric, marks)} if ledger.rows else {})
    if not ledger.kept or not ledger.kept.entry:
        return wrong
    build, ratchet = ledger.request.build, [each for each in ledger.ratchet if each.feature]
    setup = game_setup(Game(run.path / ledger.kept.game, ledger.kept.entry), settings, ledger.rubric.suite, build.input)
    requests = [
        PlaybackRequest(read_play(run.path, play), play.seed, picture=False)
        for play in plays_of(ratchet, build.seed, seen=False)
    ]
    played = zip(ratchet, play_all(setup, requests), strict=True)
    return wrong + [f"{each.id}: {playback.detail}" for each, playback in played if not playback.holds]


def marathon_request(options: MarathonOrder, settings: Settings) -> MarathonRequest:
    """Finds every mistake that can be found without a server."""
    rubric = given_rubric(options.rubric, options.requirements)
    prompt = options.prompt
    if options.start_from and not (prompt or options.task):
        if not rubric:
            raise UsageError("Say what the game should become: give a prompt, --task, --rubric or --requirements.")
        prompt = rubric.game
    wanted = BuildOptions(
        prompt, options.task, allow_network=options.allow_network, unconfined=options.unconfined, mounts=options.mounts
    )
    build = build_request(wanted, settings.model_copy(update={"minutes": options.lane_minutes, "max_cost": None}))
    if build.task.family:
        raise UsageError(
            f"{build.task.name} is scored by hidden trials, and a marathon by a rubric that its builders are shown. "
            "Give this task to `playproof build`."
        )
    rubric = rubric or rubric_of_task(build.task)
    # The marathon does its own proving, so a lane is held to the suite alone.
    task = build.task.model_copy(update={"suite": rubric.suite if rubric else build.task.suite, "requirements": ()})
    limits = {"minutes": options.minutes or settings.minutes, "max_cost": options.max_cost or settings.max_cost}
    judge_url = options.judge_url or (None if options.judge else build.base_url)
    return MarathonRequest(
        build=build.model_copy(update={"task": task}),
        game=_own_game(options.start_from) if options.start_from else None,
        rubric=rubric,
        judge=(judge := ModelChoice(model=options.judge or build.model, base_url=judge_url)),
        panel=tuple(judge.beside(name) for name in options.panel),
        method=Method(**{name: getattr(options, name) for name in Method.model_fields}),
        stop=StopRules(**{name: getattr(options, name) for name in StopRules.model_fields} | limits),
    )


def _own_game(given: str) -> str:
    if locate_game(given).folder is None:
        raise UsageError("--from needs the game's files, to improve a copy of them. Give its folder or its page.")
    return str(Path(given).expanduser().resolve())


def _idle(run: Run, base_url: str | None) -> Ledger:
    ledger = Ledger.read(run)
    if run.has_writer():
        raise UsageError(f"{run.id} is still running. `playproof marathon pause {run.id}` stops it after this round.")
    MARATHON.require_trusted(run, [base_url])
    return ledger


def _moved(request: MarathonRequest, base_url: str | None) -> MarathonRequest:
    """With a new address for the builder's server, and for each judge that shares it."""
    if not base_url:
        return request
    judge, *panel = (each.moved_with(request.build.builder, base_url) for each in (request.judge, *request.panel))
    build = request.build.model_copy(update={"base_url": base_url})
    return request.model_copy(update={"build": build, "judge": judge, "panel": tuple(panel)})


def _carry_out(
    request: MarathonRequest,
    settings: Settings,
    watcher: Watcher | None,
    run: Run | None,
    work: Callable[[MarathonContext], None],
    max_tokens: int | None = None,
) -> MarathonResult:
    build = request.build
    settings = settings.model_copy(update={"input": build.input, "seed": build.seed})
    with RunModels(settings, watcher, max_tokens) as models:
        client = models.open_builder(build, build.context)
        judges = models.open_judges([request.judge, *request.panel])
        decider = models.open_decider(build.decider, build.decider_url)
        if request.stop.max_cost or request.stop.max_cost_per_point:
            models.require_prices("--total-tokens")
        try_sandbox(build.walls)
        require_browser(settings)
        with MARATHON.open_run(subject_of_task(build.task), request, settings, watcher, run) as writer:
            judge, *panel = (Judge(each, writer, request.judging) for each in judges)
            builder = Judge(client, writer, build.sampling)
            work(MarathonContext(writer, request, settings, builder, decider, judge, tuple(panel)))
    return MarathonResult.of(Ledger.read(writer.run), writer.path / REPORT)


def _rescore(run: Run, settings: Settings) -> NewScore:
    return new_score(run, start_judge(JudgeOptions(subject_of_run(MARATHON, run)), settings))


def _reused_settings(run: Run) -> dict[str, JsonValue]:
    """The game that it began with is read only until the first build is kept."""
    return run.header.settings | {"game": None} if run.events(Built) else run.header.settings


MARATHON: RunKind[MarathonOrder, MarathonResult] = RunKind(
    KIND,
    start=start_marathon,
    summary=summary,
    page=report.page,
    resume=resume_marathon,
    finish=finish_marathon,
    verify=_verify,
    rescore=_rescore,
    judged=True,
    brief=lambda run: Brief(rubric=Ledger.read(run).rubric),
    began=BuildBegan,
    inside=(BUILD, CHECK),
    reused_settings=_reused_settings,
    keeps_workspace=keeps_snapshots,
    project_setting="game",
)
