"""Plays a game through its suite and scenarios. This runs in the browser's own process, and sends what it finds."""

import time
from dataclasses import dataclass, replace

from playproof.browser.session import TabOptions, open_tab
from playproof.browser.tab import FPS, NeedsWebGpuError
from playproof.browser.window import PageSetup
from playproof.check.messages import Alive, CheckFinished, Chosen, Fingerprint, Playing, Recorded
from playproof.check.results import Advisory, CheckRequest, SelfReport, Status, Suite
from playproof.player.pictures import clip
from playproof.processes.job import Send
from playproof.scenario.performance import conclude
from playproof.scenario.steps import Scenario
from playproof.suites import page
from playproof.suites.advisories import read_log
from playproof.suites.awkward import try_awkward_conditions
from playproof.suites.context import CheckContext
from playproof.suites.fingerprint import fingerprint
from playproof.suites.spawn import SpawnTrial
from playproof.suites.staging import STATUS, sit_down, stage_scenario
from playproof.suites.suites import PLAYED

OWN_SUITE_FRAMES = 120 * FPS


@dataclass(frozen=True)
class Examination:
    stage: TabOptions
    request: CheckRequest
    scenarios: tuple[Scenario, ...] = ()


def examine(job: Examination, send: Send) -> None:
    try:
        _examine(job, send)
    except NeedsWebGpuError:
        send(Playing(None))
        _examine(replace(job, stage=replace(job.stage, webgpu=True)), send)


def _examine(job: Examination, send: Send) -> None:
    request = job.request
    with open_tab(job.stage, alive=lambda: send(Alive()), crashed=send) as tab:
        send(Playing("loads"))
        sitting = sit_down(tab, request.suite)
        send(Chosen(sitting.suite, None if request.suite else _reason(sitting)))
        if any(check.id not in request.skip for check in PLAYED[sitting.suite]):
            _play_suite(sitting, request, send)
        if request.query is not None:
            send(Playing("the game's own suite"))
            _collect_own_suite(sitting, request.query, send)
        for scenario in job.scenarios:
            send(Playing(scenario.name, is_scenario=True))
            setup = PageSetup(request.seed if scenario.seed is None else scenario.seed, job.stage.storage)
            performer, _ = stage_scenario(tab, sitting.suite, scenario, setup)
            finding = conclude(performer.perform(scenario.steps))
            send(CheckFinished(scenario.name, STATUS[finding.holds], finding, is_scenario=True))
        send(Playing(None))


def try_browser(stage: TabOptions, send: Send) -> None:
    with open_tab(stage) as tab:
        tab.open()
        tab.picture()


def _reason(sitting: CheckContext) -> str:
    if sitting.suite is Suite.VOXEL:
        return f"its code draws in 3D and has {', '.join(sitting.genre.voxel_signs)}"
    return "its code shows no sign of a first-person block game"


def _play_suite(sitting: CheckContext, request: CheckRequest, send: Send) -> None:
    window, trial = sitting.player.tab.window, SpawnTrial(sitting, send)
    asked = window.setup
    for check in PLAYED[sitting.suite]:
        if check.id in request.skip and check.id not in ("loads", "starts"):  # Nothing can be played without these two.
            continue
        send(Playing(check.id))
        send(trial.play(check))
        if check.id == "renders" and sitting.suite is Suite.VOXEL and not sitting.failed("renders"):
            _ = sitting.at_rest
            send(Fingerprint(fingerprint(sitting)))
    if not sitting.failed("loads") and not (late := page.loads(sitting)).holds:
        send(CheckFinished("loads", Status.FAIL, late))
    read_log(sitting)
    if request.awkward:
        send(Playing("awkward conditions"))
        try_awkward_conditions(sitting)
    for name, detail in sitting.advisories.items():
        send(Advisory(id=name, detail=detail))
    if len(sitting.player.album) > 3:
        send(Recorded(clip(sitting.player.album)))
    window.prepare(asked)


def _collect_own_suite(sitting: CheckContext, query: str, send: Send) -> None:
    tab = sitting.player.tab
    tab.open(query)
    while (found := tab.own_suite()) is None and tab.frame < OWN_SUITE_FRAMES:
        tab.step(FPS // 2)
        time.sleep(0.5)  # At life's pace, since a suite may race a frame that keeps the real clock.
    values = found or {}
    passed, failed, total = (n if isinstance(n := values.get(key), int) else None for key in ("pass", "fail", "total"))
    world_hash = str(values["world_hash"])[:64] if values.get("world_hash") is not None else None
    detail = f"{passed} of {total} of the game's own checks pass." if found else "`window.__suiteResult` was never set."
    if isinstance(failure := values.get("failure"), str):
        detail += f" The first to fail: {failure[:200]}"
    send(SelfReport(passed=passed, failed=failed, total=total, world_hash=world_hash, detail=detail))
    broken = [name for name, finding in sitting.findings.items() if finding.holds is False and finding.shots]
    if failed == 0 and broken:
        detail = f"The game's own suite passes through its test hook, while real input fails {', '.join(broken)}."
        send(Advisory(id="hook_disagrees", detail=detail))
