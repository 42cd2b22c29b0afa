"""Plays snapshots, each once for a suite and a seed, remembers how they did, and chooses the one to hand over."""

import shutil
import time
from dataclasses import dataclass
from pathlib import Path

from playproof.browser.game import NoGameError, locate_game
from playproof.build.events import Purpose, Snapshot, SnapshotChecked
from playproof.build.request import BuildRequest
from playproof.build.snapshots import Snapshots
from playproof.check.replaying import VARIES
from playproof.check.results import CheckRequest, CheckResult, Status
from playproof.check.runner import run_check
from playproof.config.settings import Settings
from playproof.runs.writer import RunWriter
from playproof.scenario.parser import SUFFIX, parse_scenario
from playproof.suites import DEFAULT_SUITE
from playproof.suites.table import ALL_CHECK_IDS

STAGE = "stage"
# How many of the latest versions that nobody has played are tried when the last one fails. Each costs a check.
LOOK_BACK = 3


@dataclass(frozen=True)
class SnapshotCheck:
    """The check of one snapshot, or why there was none."""

    check: str | None = None
    """The child run, relative to the build's folder."""
    result: CheckResult | None = None
    problem: str = ""
    """Why there was nothing to play."""


class Verifier:
    def __init__(self, run: RunWriter, request: BuildRequest, settings: Settings, snapshots: Snapshots) -> None:
        self._run = run
        self._settings = settings
        self._snapshots = snapshots
        self.scoring = CheckRequest(game="", suite=request.task.suite, seed=request.seed, input=request.input)
        blinded = {"suite": DEFAULT_SUITE, "seed": (request.seed + 1) % 2**31}
        self.shown = self.scoring.model_copy(update=blinded) if request.blind else self.scoring
        """What the agent's work is held to as it goes."""
        timeline = run.run.timeline(SnapshotChecked)
        self.history = [(entry.seconds, event) for entry, event in timeline if event.purpose is not Purpose.SCORE]
        self._played: dict[CheckRequest, SnapshotCheck] = {}
        for child in run.run.children():
            if result := CheckResult.read(child):
                asked = CheckRequest.model_validate(child.header.settings)
                played = SnapshotCheck(child.path.relative_to(run.path).as_posix(), result)
                self._played[asked.model_copy(update={"game": Path(asked.game).name})] = played

    def verify(self, snapshot: Snapshot, purpose: Purpose) -> SnapshotCheck:
        began = time.monotonic()
        played = self._play(snapshot, self.scoring if purpose is Purpose.SCORE else self.shown)
        verdicts = [verdict for verdict in (played.result.checks if played.result else ()) if verdict.id != VARIES]
        failing = [f"{v.id}: {v.detail}" for v in verdicts if v.status in (Status.FAIL, Status.BLOCKED)]
        verified = SnapshotChecked(
            purpose=purpose,
            snapshot=snapshot,
            check=played.check,
            passed=tuple(verdict.id for verdict in verdicts if verdict.status is Status.PASS),
            failing=tuple(failing) if played.result else (f"loads: {played.problem}",),
            seconds=round(time.monotonic() - began, 3),
        )
        self._run.log(verified)
        if purpose is not Purpose.SCORE:
            self.history.append((self._run.seconds, verified))
        return played

    def play_scenario(self, snapshot: Snapshot, text: str) -> SnapshotCheck:
        parse_scenario(text, "", "The scenario", ALL_CHECK_IDS)
        file = self._run.path / self._run.keep(text.encode(), SUFFIX)
        alone = {"skip": tuple(ALL_CHECK_IDS), "scenarios": (str(file),)}
        return self._play(snapshot, self.shown.model_copy(update=alone))

    def _play(self, snapshot: Snapshot, how: CheckRequest) -> SnapshotCheck:
        key = how.model_copy(update={"game": snapshot.tree})
        if key not in self._played:
            self._played[key] = self._check(snapshot, how)
        return self._played[key]

    def verdict_on(self, snapshot: Snapshot) -> SnapshotChecked | None:
        return next((verified for _, verified in self.history if verified.snapshot.tree == snapshot.tree), None)

    def best(self) -> SnapshotChecked | None:
        """The version that passed most checks, and of those the latest."""
        verdicts = (verified for _, verified in reversed(self.history))
        return max(verdicts, key=lambda verified: (len(verified.passed), verified.snapshot.turn), default=None)

    def _check(self, snapshot: Snapshot, how: CheckRequest) -> SnapshotCheck:
        if not snapshot.has_page:
            return SnapshotCheck(problem="There is no index.html.")
        stage = self._run.path / STAGE
        request = how.model_copy(update={"game": str(stage / snapshot.tree)})
        shutil.rmtree(stage, ignore_errors=True)
        try:
            self._snapshots.export(snapshot, stage / snapshot.tree)
            locate_game(request.game)
            with self._run.child("check", f"turn {snapshot.turn}", request) as child:
                result = run_check(child, request, self._settings)
            return SnapshotCheck(child.path.relative_to(self._run.path).as_posix(), result)
        except NoGameError as error:
            return SnapshotCheck(problem=str(error).replace(request.game, "The workspace"))
        finally:
            shutil.rmtree(stage, ignore_errors=True)


def restore_best(snapshots: Snapshots, verifier: Verifier) -> Snapshot:
    """Puts the best version in the workspace, and returns the version that is then there."""
    best = best_version(snapshots, verifier)
    last = snapshots.taken[-1]
    if best == last:
        return last
    snapshots.restore(best, last.turn)
    restored = snapshots.taken[-1]
    if restored.tree == best.tree:
        return best
    # The user's own edits stay, so this is a version that nobody has played.
    verifier.verify(restored, Purpose.HAND_OVER)
    if _passes(verifier, restored) <= _passes(verifier, last):
        snapshots.restore(last, last.turn)
    return snapshots.taken[-1]


def _passes(verifier: Verifier, snapshot: Snapshot) -> int:
    verdict = verifier.verdict_on(snapshot)
    return len(verdict.passed) if verdict else 0


def best_version(snapshots: Snapshots, verifier: Verifier) -> Snapshot:
    """The last version, unless an earlier one passes more. The project that the agent was given is one of those."""
    first, last = snapshots.taken[0], snapshots.taken[-1]
    for snapshot in [*reversed(snapshots.taken[-1 - LOOK_BACK :]), first]:
        if not verifier.verdict_on(snapshot) and (snapshot.has_page or snapshot is last):
            verifier.verify(snapshot, Purpose.HAND_OVER)
        if (verdict := verifier.verdict_on(snapshot)) and not verdict.failing:
            break
    best, final = verifier.best(), verifier.verdict_on(last)
    return best.snapshot if best and final and len(best.passed) > len(final.passed) else last
