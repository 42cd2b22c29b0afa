"""Plays a game through its suite and scenarios. This is an order for a `GameRunner`, and sends what it finds."""

import time
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus

from playproof.browser.budget import OutOfBudgetError
from playproof.browser.clock import FPS
from playproof.browser.tape import Tape
from playproof.browser.window import PageSetup
from playproof.check.page_log import page_log
from playproof.check.results import Advisory, CheckRequest, SelfReport
from playproof.explore.explorer import DEFAULT_SECONDS, SearchRequest
from playproof.player.findings import Finding
from playproof.player.genre import Genre
from playproof.player.pictures import clip
from playproof.processes.job import Send
from playproof.scenario.performance import conclude
from playproof.scenario.steps import Scenario
from playproof.scenario.worker import BrowserWorker
from playproof.suites import page
from playproof.suites.awkward import opens_own_pages
from playproof.suites.budgets import FINGERPRINT, ONE_CHECK, SuiteBudget
from playproof.suites.opening import context_of, open_context
from playproof.suites.suite import Check, CheckContext
from playproof.suites.table import ALL_CHECK_IDS, SUITES, choose_suite

OWN_SUITE_FRAMES = 120 * FPS
# Nothing can be played without these, so they are played even when they are left out of the score.
ALWAYS_PLAYED = ("loads", "starts")


# The messages that it sends to the process that writes the run.
@dataclass(frozen=True)
class Playing:
    """What is being played from now on."""

    name: str
    """The check or scenario under way."""
    is_scenario: bool = False


@dataclass(frozen=True)
class SuiteChosen:
    """The suite that the game is checked with."""

    suite: str
    reason: str | None
    """None if the request named it."""


@dataclass(frozen=True)
class OtherWorld:
    """The checks from here on are played with this seed."""

    seed: int


@dataclass(frozen=True)
class InPlay:
    """The way into play has been found, and the awkward conditions can be tried in any browser."""

    suite: str
    genre: Genre
    seed: int
    tape: Tape


@dataclass(frozen=True)
class CheckFinished:
    """A check or a scenario has been played."""

    name: str
    finding: Finding
    is_scenario: bool = False


@dataclass(frozen=True)
class Fingerprint:
    """The short name of the game's world, if it could be read."""

    value: str | None


@dataclass(frozen=True)
class ClipMade:
    """An animated WebP of the play."""

    clip: bytes


def play_check(
    worker: BrowserWorker, request: CheckRequest, scenarios: tuple[Scenario, ...], starts: tuple[Scenario, ...]
) -> None:
    """The search goes on from the ends of `scenarios` and of `starts`."""
    send = worker.send
    only_scenarios = bool(scenarios) and request.query is None and set(request.skip) >= set(ALL_CHECK_IDS)
    if not only_scenarios:
        send(Playing("loads"))
        tab = worker.tab(request.seed)
        budget = SuiteBudget(tab)
        context = open_context(tab, request.suite)
        if not context.suite.has_budget:
            budget.lift()
        seconds = DEFAULT_SECONDS if request.explore is None else 60 * request.explore
        context.explorer.request = SearchRequest(seconds, (*scenarios, *starts), request.clips, send)
        worker.suite = context.suite.name
        send(SuiteChosen(worker.suite, None if request.suite else choose_suite(context.genre)[1]))
        if any(name not in request.skip for name in context.suite.check_ids):
            _play_suite(context, request, budget, send)
            send(page_log(tab, None))
        budget.lift()
        if request.query is not None:
            send(Playing("the game's own suite"))
            _collect_own_suite(context, request.query, send)
    for scenario in scenarios:
        send(Playing(scenario.name, is_scenario=True))
        performer = worker.open(request.seed if scenario.seed is None else scenario.seed, scenario)
        if only_scenarios and worker.suite:
            send(SuiteChosen(worker.suite, None))
        send(CheckFinished(scenario.name, conclude(performer.perform(scenario.steps)), is_scenario=True))
        send(page_log(performer.player.tab, scenario.name))


def try_awkward_conditions(worker: BrowserWorker, start: InPlay) -> list[Advisory]:
    tab = worker.tab(start.seed)
    tab.window.prepare(PageSetup(start.seed, worker.setup.notes.stored))
    context = context_of(tab, SUITES[start.suite], start.genre, HTTPStatus.OK, {})
    context.in_play = start.tape
    for advise in context.suite.awkward:
        advise(context)
    return [Advisory(id=name, detail=detail) for name, detail in context.advisories.items()]


def take_first_picture(worker: BrowserWorker) -> None:
    tab = worker.tab(seed=0)
    tab.open()
    tab.view.picture()


def _play_suite(context: CheckContext, request: CheckRequest, budget: SuiteBudget, send: Send) -> None:
    suite, window = context.suite, context.player.tab.window
    asked, apart = window.setup, opens_own_pages(suite.awkward)
    for check in suite.checks:
        if check.id not in request.skip or check.id in ALWAYS_PLAYED:
            _play_check(context, check, budget, send)
        if check.id == "starts" and request.awkward and apart and not context.failed("starts"):
            send(InPlay(suite.name, context.genre, window.setup.seed, context.in_play))
    if not context.failed("loads") and not (late := page.loads(context)).holds:
        send(CheckFinished("loads", late))
    advisers = suite.advisories
    if request.awkward and not apart and not context.failed("starts"):
        send(Playing("awkward conditions"))
        advisers += suite.awkward
    budget.allow(context, None, most=ONE_CHECK)
    for advise in advisers:
        with suppress(OutOfBudgetError):
            advise(context)
    for name, detail in context.advisories.items():
        send(Advisory(id=name, detail=detail))
    if len(context.player.album) > 3:
        send(ClipMade(clip(context.player.album)))
    window.prepare(asked)


def _play_check(context: CheckContext, check: Check, budget: SuiteBudget, send: Send) -> None:
    suite, window = context.suite, context.player.tab.window
    seed = window.setup.seed
    send(Playing(check.id))
    finding = budget.play(context, check)
    if window.setup.seed != seed:
        send(OtherWorld(window.setup.seed))
    send(CheckFinished(check.id, finding))
    if suite.fingerprint and check.id == "renders" and not context.failed("renders"):
        budget.allow(context, check, most=FINGERPRINT)
        try:
            send(Fingerprint(suite.fingerprint(context)))
        except OutOfBudgetError:
            budget.let_go()


def _collect_own_suite(context: CheckContext, query: str, send: Send) -> None:
    tab = context.player.tab
    tab.open(query)
    while (found := tab.own_suite()) is None and tab.clock.frame < OWN_SUITE_FRAMES:
        tab.clock.step(FPS // 2)
        time.sleep(0.5)  # At life's pace, since a suite may race a frame that keeps the real clock.
    values = found or {}
    passed, failed, total = (n if isinstance(n := values.get(key), int) else None for key in ("pass", "fail", "total"))
    world_hash = str(values["world_hash"])[:64] if values.get("world_hash") is not None else None
    detail = f"{passed} of {total} of the game's own checks pass." if found else "`window.__suiteResult` was never set."
    if isinstance(failure := values.get("failure"), str):
        detail += f" The first to fail: {failure[:200]}"
    send(SelfReport(passed=passed, failed=failed, total=total, world_hash=world_hash, detail=detail))
    broken = [name for name, finding in context.findings.items() if finding.holds is False and finding.shots]
    if failed == 0 and broken:
        detail = f"The game's own suite passes through its test hook, while real input fails {', '.join(broken)}."
        send(Advisory(id="hook_disagrees", detail=detail))
