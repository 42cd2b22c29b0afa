"""Tries each real part of Playproof on this machine."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from enum import StrEnum
from pathlib import Path

from playproof.browser.chromium import is_sandboxed
from playproof.browser.libraries import LibraryCache
from playproof.check.results import CheckRequest, Status
from playproof.check.runner import run_check
from playproof.checks.reference import write_game
from playproof.config.settings import Settings
from playproof.errors import HarnessError, UsageError
from playproof.machine import namespaces, system
from playproof.play.catalogue import open_level
from playproof.play.doom.level.wads import stock_maps
from playproof.play.episode import Episode
from playproof.play.request import EpisodeSetup
from playproof.runs.records import Record
from playproof.runs.writer import start_run
from playproof.sandbox.box import try_sandbox
from playproof.suites.table import SUITES

# Between them these need WebGL, pointer lock, the mouse, screenshots and the camera.
TRIED_CHECKS = ("loads", "starts", "renders", "look")
SMALL_LIBRARY = "simplex-noise@4.0.1"
AS_ROOT = (
    "As root, Chromium cannot use its own sandbox, and limits on other users do not show. "
    "Run Playproof, and `doctor --fix`, as an ordinary user."
)


class Health(StrEnum):
    """How well a part of Playproof works on this machine."""

    OK = "ok"
    WARNING = "warning"
    """Something works less well, or one kind of run does not."""
    MISSING = "missing"


class DoctorFinding(Record):
    """What came of trying one part."""

    id: str
    status: Health
    detail: str


def diagnose(settings: Settings) -> Iterator[DoctorFinding]:
    if settings.model:
        yield from _model(settings, settings.model)
    needed = system.plan()
    if needed.missing:
        mend = f"Run `playproof doctor --fix`, or: {needed.command}" if needed.command else "Install them."
        yield DoctorFinding(
            id="system", status=Health.WARNING, detail=f"Not installed: {', '.join(needed.missing)}. {mend}"
        )
    else:
        yield DoctorFinding(id="system", status=Health.OK, detail="Every system package is installed.")
    yield _try("runs", Health.MISSING, lambda: _runs_folder(settings.runs))
    browser = _try("browser", Health.MISSING, lambda: _browser(settings))
    yield browser
    sandbox = _try("sandbox", Health.MISSING if sys.platform == "linux" else Health.WARNING, _sandbox)
    yield sandbox
    if Health.MISSING in (browser.status, sandbox.status) and (denied := namespaces.find_denied(settings.chromium)):
        yield DoctorFinding(id="namespaces", status=Health.MISSING, detail=namespaces.explain(denied))
    elif not is_sandboxed():
        yield DoctorFinding(id="root", status=Health.WARNING, detail=AS_ROOT)
    yield _try("shooter", Health.WARNING, _shooter)
    yield _try("libraries", Health.WARNING, _registry)


def _try(part: str, failure: Health, trial: Callable[[], str]) -> DoctorFinding:
    try:
        return DoctorFinding(id=part, status=Health.OK, detail=trial())
    except (HarnessError, UsageError) as error:
        return DoctorFinding(id=part, status=failure, detail=str(error))


def _runs_folder(runs: Path) -> str:
    nearest = next(folder for folder in (runs.absolute(), *runs.absolute().parents) if folder.exists())
    try:
        with tempfile.TemporaryFile(dir=nearest):
            return f"Runs can be written in {runs.absolute()}."
    except OSError as error:
        raise UsageError(f"Cannot write in {nearest}: {error.strerror}. Choose another folder with --runs.") from None


def _browser(settings: Settings) -> str:
    with tempfile.TemporaryDirectory() as folder:
        skip = tuple(name for name in SUITES["voxel"].check_ids if name not in TRIED_CHECKS)
        request = CheckRequest(game=str(write_game(Path(folder, "game"))), suite="voxel", skip=skip)
        with start_run(Path(folder), "check", "doctor", request) as run:
            result = run_check(run, request, settings)
    if verdict := next((each for each in result.checks if each.status is not Status.PASS), None):
        raise HarnessError(
            f"The browser starts, but the reference game fails `{verdict.id}` in it: {verdict.detail} "
            "Name another Chromium with PLAYPROOF_CHROMIUM."
        )
    kind = "a real mouse and pointer lock" if result.input == "os" else "synthetic input and an emulated lock"
    return f"Chromium draws WebGL, and plays the reference game with {kind}."


def _sandbox() -> str:
    try_sandbox()
    return "A command ran inside bubblewrap."


def _shooter() -> str:
    setup = EpisodeSetup(level=stock_maps()[0])
    with Episode(open_level(setup), setup):
        return "ViZDoom starts a level."


def _registry() -> str:
    with tempfile.TemporaryDirectory() as empty:
        LibraryCache(Path(empty)).package(SMALL_LIBRARY)
    return "A library came from your npm registry, so games that use a CDN can be played."


def _model(settings: Settings, model: str) -> Iterator[DoctorFinding]:
    from playproof.models.probe import probe

    try:
        for finding in probe(model, settings.base_url, settings.timeout, effort=settings.effort):
            yield DoctorFinding(
                id=finding.topic, status=Health.OK if finding.ok else Health.WARNING, detail=finding.detail
            )
    except HarnessError as error:
        yield DoctorFinding(id="model", status=Health.MISSING, detail=str(error))
