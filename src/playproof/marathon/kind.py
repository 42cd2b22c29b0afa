"""Starts a marathon, takes one up again or finishes it, once all that it needs is known to work."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from pathlib import Path

from playproof.agent.events import one_line
from playproof.browser.game import Game, locate_game
from playproof.build.cost import require_prices
from playproof.build.events import BuildBegan, BuildHalted
from playproof.build.kind import BuildOptions, build_request
from playproof.check.playback.batch import play_all
from playproof.check.playback.takes import GameSetup, PlaybackRequest
from playproof.check.runner import require_browser
from playproof.config.datafiles import validate
from playproof.config.settings import Settings
from playproof.decisions.deciders import open_decider
from playproof.errors import UsageError
from playproof.judge.kind import given_rubric, rubric_of_task
from playproof.judge.panel import merge
from playproof.judge.request import ModelChoice
from playproof.marathon import running
from playproof.marathon.context import MarathonContext
from playproof.marathon.events import MarathonResumed, PanelSat, Priced
from playproof.marathon.ledger import Ledger
from playproof.marathon.ratchet import plays_of
from playproof.marathon.request import KIND, MarathonOrder, MarathonRequest, Method
from playproof.marathon.result import MarathonResult
from playproof.marathon.stopping import StopRules
from playproof.models.connect import open_model
from playproof.models.context_size import require_chosen_context
from playproof.operations.trust import require_trusted
from playproof.proofs.asking import Judge, open_judges
from playproof.proofs.trials import read_play
from playproof.results.report.page import write_report
from playproof.runs.folder import Run
from playproof.runs.records import RunStatus
from playproof.runs.writer import Watcher, reopen_run, start_run
from playproof.sandbox.box import try_sandbox


def start_marathon(order: MarathonOrder, settings: Settings, watcher: Watcher | None = None) -> MarathonResult:
    return _carry_out(marathon_request(order, settings), settings, watcher, None, running.run_marathon)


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

    def go_on(course: MarathonContext) -> None:
        course.run.log(MarathonResumed(stop=stop, attended=attended))
        running.run_marathon(course)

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
    return MarathonResult.of(ledger, write_report(run))


def recount(run: Run) -> dict[str, float]:
    """The score, worked out again from the seats' and the pricer's own marks."""
    ledger, marks = Ledger.read(run, with_inbox=False), {}
    for event in [*(phase for row in ledger.rows for phase in row.phases), ledger.final]:
        if isinstance(event, PanelSat):
            marks = merge(event.seats)
        elif isinstance(event, Priced):
            marks |= event.marks
    return {"rubric": ledger.word.score(ledger.rubric, marks)} if ledger.rows else {}


def replay_ratchet(run: Run, settings: Settings) -> list[str]:
    """Plays the scenarios that earned points on the build that stands, and says why any fails. Logs nothing."""
    ledger = Ledger.read(run, with_inbox=False)
    if not ledger.kept or not ledger.kept.entry:
        return []
    build, ratchet = ledger.request.build, [each for each in ledger.ratchet if each.feature]
    venue = GameSetup(Game(run.path / ledger.kept.game, ledger.kept.entry), settings, ledger.rubric.suite, build.input)
    takes = [
        PlaybackRequest(read_play(run.path, play), play.seed, picture=False)
        for play in plays_of(ratchet, build.seed, seen=False)
    ]
    played = zip(ratchet, play_all(venue, takes), strict=True)
    return [f"{each.id}: {playback.detail}" for each, playback in played if not playback.holds]


def marathon_request(order: MarathonOrder, settings: Settings) -> MarathonRequest:
    """Finds every mistake that can be found without a server."""
    rubric = given_rubric(order.rubric, order.requirements)
    prompt = order.prompt
    if order.start_from and not (prompt or order.task):
        if not rubric:
            raise UsageError("Say what the game should become: give a prompt, --task, --rubric or --requirements.")
        prompt = rubric.game
    wanted = BuildOptions(
        prompt, order.task, allow_network=order.allow_network, unconfined=order.unconfined, mounts=order.mounts
    )
    build = build_request(wanted, settings.model_copy(update={"minutes": order.lane_minutes, "max_cost": None}))
    rubric = rubric or rubric_of_task(build.task)
    # The marathon does its own proving, so a lane is held to the suite alone.
    task = build.task.model_copy(update={"suite": rubric.suite if rubric else build.task.suite, "requirements": ()})
    limits = {"minutes": order.minutes or settings.minutes, "max_cost": order.max_cost or settings.max_cost}
    judge_url = order.judge_url or (None if order.judge else build.base_url)
    return MarathonRequest(
        build=build.model_copy(update={"task": task}),
        game=_own_game(order.start_from) if order.start_from else None,
        rubric=rubric,
        judge=(judge := ModelChoice(model=order.judge or build.model, base_url=judge_url)),
        panel=tuple(judge.beside(name) for name in order.panel),
        method=Method(**{name: getattr(order, name) for name in Method.model_fields}),
        stop=StopRules(**{name: getattr(order, name) for name in StopRules.model_fields} | limits),
    )


def _own_game(given: str) -> str:
    if locate_game(given).folder is None:
        raise UsageError("--from needs the game's files, to improve a copy of them. Give its folder or its page.")
    return str(Path(given).expanduser().resolve())


def _idle(run: Run, base_url: str | None) -> Ledger:
    ledger = Ledger.read(run)
    if run.has_writer():
        raise UsageError(f"{run.id} is still running. `playproof marathon pause {run.id}` stops it after this round.")
    require_trusted(run, [base_url])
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
    build, doing = request.build, watcher.doing if watcher else None
    settings = settings.model_copy(update={"input": build.input, "seed": build.seed})
    with ExitStack() as stack:
        client = stack.enter_context(open_model(build.model, build.base_url, settings.timeout, doing, max_tokens))
        require_chosen_context(client, build.context)
        judges = stack.enter_context(open_judges([request.judge, *request.panel], settings.timeout, doing, max_tokens))
        decider = stack.enter_context(closing(open_decider(build.decider, build.decider_url)))
        if request.stop.max_cost or request.stop.max_cost_per_point:
            require_prices([client, *judges], decider, "--total-tokens")
        try_sandbox(build.walls)
        require_browser(settings)
        subject = build.task.name or one_line(build.task.prompt.partition("\n")[0], 60)
        writing = reopen_run(run, watcher) if run else start_run(settings.runs, KIND, subject, request, watcher)
        try:
            with writing as writer:
                run = writer.run
                writer.log(BuildBegan(id=run.id))
                judge, *panel = (Judge(each, writer, request.judging) for each in judges)
                builder = Judge(client, writer, build.sampling)
                try:
                    work(MarathonContext(writer, request, settings, builder, decider, judge, tuple(panel)))
                except BaseException:
                    writer.log(BuildHalted(id=run.id))
                    raise
        finally:
            report = write_report(run) if run else Path()
    return MarathonResult.of(Ledger.read(writer.run), report)
