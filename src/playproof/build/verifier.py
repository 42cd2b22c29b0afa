"""Plays snapshots, each once for a suite and a seed, remembers how they did, and chooses the one to hand over."""

import shutil
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from playproof.browser.game import NoGameError, locate_game
from playproof.build.events import Purpose, Snapshot, SnapshotChecked, Submitted
from playproof.build.request import BuildRequest
from playproof.build.snapshots import Snapshots
from playproof.check.replaying import VARIES
from playproof.check.results import CheckRequest, CheckResult, Status, Verdict
from playproof.check.runner import run_check
from playproof.check.starts import found_by_search, leads_from
from playproof.config.settings import Settings
from playproof.pages.pictures import file_within
from playproof.proofs.leads import NO_LEADS, Leads
from playproof.runs.writer import RunWriter
from playproof.scenario.parser import SUFFIX, parse_scenario
from playproof.suites.table import ALL_CHECK_IDS, SUITES

STAGE = "stage"
# How many of the latest versions that nobody has played are tried when the last one fails. Each costs a check.
LOOK_BACK = 3
# How many of the builder's latest scenarios a search starts from. Each is first played with real input.
MOST_OWN_STARTS = 4
# What a blind agent is held to. It tells nothing of the checks that only the other suites have.
BLIND_SUITE = "basic"
# This check tries the usual keys, which a family's prompt may say must do nothing.
NOT_FOR_FAMILIES = ("controls",)


@dataclass(frozen=True)
class SnapshotCheck:
    """The check of one snapshot, or why there was none."""

    check: str | None = None
    """The child run, relative to the build's folder."""
    result: CheckResult | None = None
    problem: str = ""
    """Why there was nothing to play."""
    found: dict[str, str] = field(default_factory=dict)
    """The scenarios that its search saved, by the ids of their checks."""

    @property
    def faults(self) -> list[Verdict]:
        verdicts = self.result.checks if self.result else ()
        return [each for each in verdicts if each.status in (Status.FAIL, Status.BLOCKED) and each.id != VARIES]


class Verifier:
    def __init__(
        self,
        run: RunWriter,
        request: BuildRequest,
        settings: Settings,
        snapshots: Snapshots,
        starts: Sequence[str] = (),
    ) -> None:
        """`starts` are the texts of scenarios that every search of the build goes on from."""
        self._run = run
        self._settings = settings
        self._snapshots = snapshots
        plain = CheckRequest(game="", suite=request.task.suite, seed=request.seed, input=request.input)
        if request.task.family:
            plain = plain.model_copy(update={"skip": NOT_FOR_FAMILIES})
        self.scoring = self._starting_from(plain, starts)
        """It has none of the builder's own scenarios, so that a score depends on the game and not on who built it."""
        blinded = {"suite": BLIND_SUITE, "seed": (request.seed + 1) % 2**31, "starts": ()}
        self.shown = self.scoring.model_copy(update=blinded) if request.blind else self.scoring
        """What the agent's work is held to as it goes."""
        if family := request.task.family:
            # Only the score comes from the trials, and the builder hears nothing of the check that gives it.
            self.scoring = CheckRequest(game="", task=family, seed=request.seed, input=request.input, clips=True)
        timeline = run.run.timeline(SnapshotChecked)
        self.history = [(entry.seconds, event) for entry, event in timeline if event.purpose is not Purpose.SCORE]
        self._played: dict[CheckRequest, SnapshotCheck] = {}
        for child in run.run.children():
            if result := CheckResult.read(child):
                asked = CheckRequest.model_validate(child.header.settings)
                self._played[asked.model_copy(update={"game": Path(asked.game).name})] = self._read(child.path, result)

    def verify(self, snapshot: Snapshot, purpose: Purpose) -> SnapshotCheck:
        began = time.monotonic()
        played = self._play_for(purpose, snapshot)
        result = played.result
        milestones = {each.id for each in result.milestones} if result else set()
        verdicts = [each for each in (result.checks if result else ()) if each.id not in {VARIES, *milestones}]
        # A trial is quoted only in the check that played it.
        failing = [f"{each.id}: {each.status if each.rule else each.detail}" for each in played.faults]
        verified = SnapshotChecked(
            purpose=purpose,
            snapshot=snapshot,
            check=played.check,
            passed=tuple(verdict.id for verdict in verdicts if verdict.status is Status.PASS),
            failing=tuple(failing) if result else (f"loads: {played.problem}",),
            failed_milestones=sum(each.id in milestones for each in played.faults),
            seconds=round(time.monotonic() - began, 3),
        )
        self._run.log(verified)
        if purpose is not Purpose.SCORE:
            self.history.append((self._run.seconds, verified))
        return played

    def play_scenario(self, snapshot: Snapshot, text: str) -> SnapshotCheck:
        parse_scenario(text, "", "The scenario", ALL_CHECK_IDS)
        alone = {"skip": tuple(ALL_CHECK_IDS), "scenarios": (self._keep(text),), "starts": ()}
        return self._play(snapshot, self.shown.model_copy(update=alone))

    def leads(self, scored: SnapshotCheck) -> Leads:
        """What the AI play-tester starts from."""
        found = leads_from(self._run.path / scored.check, scored.result) if scored.check and scored.result else NO_LEADS
        return found.with_builders(*self._own_scenarios())

    def _play_for(self, purpose: Purpose, snapshot: Snapshot) -> SnapshotCheck:
        if purpose is Purpose.SCORE:
            return self._play(snapshot, self.scoring)
        starts = [*self._found_earlier(snapshot), *self._own_scenarios()]
        played = self._play(snapshot, self._starting_from(self.shown, starts))
        is_known = self.shown.model_copy(update={"game": snapshot.tree}) in self._played
        if played.faults or not (purpose is Purpose.GATE or is_known):
            return played
        # The search that gives the score goes another way, and the agent must hear of any fault that it will meet.
        plain = self._play(snapshot, self.shown)
        return plain if plain.faults else played

    def _found_earlier(self, snapshot: Snapshot) -> Iterable[str]:
        """The latest scenario of each milestone and fault in other versions. A fault that remains shows again."""
        others = (played for asked, played in self._played.items() if asked.game != snapshot.tree)
        return {name: text for played in others for name, text in played.found.items()}.values()

    def _own_scenarios(self) -> list[str]:
        """The latest of the builder's scenarios that have passed, with its proofs last."""
        paths = (
            Path(asked.scenarios[0])
            for asked, played in self._played.items()
            if asked.scenarios and played.result and played.result.scenarios[0].status is Status.PASS
        )
        files = (file_within(self._run.path, f"{path.parent.name}/{path.name}") for path in paths)
        proofs = {event.requirement: event.scenario for event in self._run.run.events(Submitted)}
        texts = [*(file.read_text("utf-8") for file in files if file), *proofs.values()]
        return list(dict.fromkeys(texts))[-MOST_OWN_STARTS:]

    def _starting_from(self, how: CheckRequest, texts: Iterable[str]) -> CheckRequest:
        if not how.suite or not SUITES[how.suite].milestone_ids:
            return how
        files = (self._keep(text) for text in texts)
        return how.model_copy(update={"starts": tuple(dict.fromkeys([*how.starts, *files]))})

    def _keep(self, scenario: str) -> str:
        return str(self._run.path / self._run.keep(scenario.encode(), SUFFIX))

    def _read(self, check: Path, result: CheckResult) -> SnapshotCheck:
        return SnapshotCheck(check.relative_to(self._run.path).as_posix(), result, found=found_by_search(check, result))

    def _play(self, snapshot: Snapshot, how: CheckRequest) -> SnapshotCheck:
        key = how.model_copy(update={"game": snapshot.tree})
        if key not in self._played:
            self._played[key] = self._check(snapshot, how)
        return self._played[key]

    def verdict_on(self, snapshot: Snapshot) -> SnapshotChecked | None:
        return next((each for _, each in reversed(self.history) if each.snapshot.tree == snapshot.tree), None)

    def best(self) -> SnapshotChecked | None:
        """The version that passed most checks, and of those the latest."""
        verdicts = reversed({verified.snapshot.tree: verified for _, verified in self.history}.values())
        return max(verdicts, key=lambda verified: (verified.merit, verified.snapshot.turn), default=None)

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
            return self._read(child.path, result)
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
    return verdict.merit if verdict else 0


def best_version(snapshots: Snapshots, verifier: Verifier) -> Snapshot:
    """The last version, unless an earlier one passes more. The project that the agent was given is one of those."""
    first, last = snapshots.taken[0], snapshots.taken[-1]
    for snapshot in [*reversed(snapshots.taken[-1 - LOOK_BACK :]), first]:
        if not verifier.verdict_on(snapshot) and (snapshot.has_page or snapshot is last):
            verifier.verify(snapshot, Purpose.HAND_OVER)
        if (verdict := verifier.verdict_on(snapshot)) and not verdict.failing:
            break
    best, final = verifier.best(), verifier.verdict_on(last)
    return best.snapshot if best and final and best.merit > final.merit else last
