"""What a scenario must show to join the ratchet, and the copy of the ratchet that a person can read and play."""

import re
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager

from playproof.check.replaying import VARIES
from playproof.check.results import CheckResult, Status, Verdict
from playproof.check.starts import found_by_search
from playproof.judge.rubric import Marks
from playproof.marathon.context import MarathonContext
from playproof.marathon.events import Inspected, Protection
from playproof.marathon.ledger import Ledger
from playproof.proofs.evidence import Evidence, Proof, ScenarioRequest
from playproof.proofs.features import Feature
from playproof.proofs.runner import ScenarioRunner, read_play
from playproof.proofs.tester import Vet
from playproof.scenario.parser import SUFFIX

FOLDER = "ratchet"
# How many of the ratchet's latest scenarios a search starts from. Each is first played with real input.
MOST_STARTS = 4
LINE_NUMBER = re.compile(r":\d+")

Against = Mapping[str, int | None]
"""For each feature, the round on whose build its scenario must fail."""


@contextmanager
def vetting(context: MarathonContext, runner: ScenarioRunner, against: Against) -> Iterator[Vet]:
    """Beyond being a proof, it must pass on a second seed, and fail on the earlier build for want of the feature."""
    rows, other_seed = context.ledger.rows, context.request.seeds[1]
    with ExitStack() as stack:
        earlier: dict[int, ScenarioRunner] = {}

        def vet(feature: Feature, proof: Proof) -> str | None:
            if not feature.shown.needs_input:
                return None
            play = ScenarioRequest(scenario=proof.trial.scenario, seed=other_seed, seen=False)
            if not (elsewhere := runner.results([play])[0]).holds:
                return f"It must pass in any world, and does not on seed {other_seed}. {elsewhere.detail}"
            number = against.get(feature.id)
            if number is None or not rows[number].inspection.boots:
                return None
            if number not in earlier:
                earlier[number] = stack.enter_context(context.scenario_runner(rows[number].version))
            return _shows_nothing_new(earlier[number], play.model_copy(update={"seed": context.seed}), number)

        yield vet


def _shows_nothing_new(earlier: ScenarioRunner, play: ScenarioRequest, number: int) -> str | None:
    [before] = earlier.results([play])
    if before.lines_held:
        return f"It also passes on the build of round {number}, so it shows nothing new. Show what has been added."
    key_line = min(step.line for step in read_play(earlier.run.path, play).key_input)
    if before.holds is None or (before.failed_at or key_line) < key_line:
        return (
            f"On the build of round {number} it does not get as far as to miss the feature. {before.detail} "
            "If that earlier step is part of the feature, mark its input `key:` too."
        )
    return None


def protect(
    ledger: Ledger, number: int, evidence: Iterable[Evidence], marks: Marks, against: Against
) -> tuple[Protection, ...]:
    """The scenarios that earned a mark for what takes input. A feature that is deepened gets one more."""
    features, earlier = ledger.rubric.features, {each.id: each.feature for each in ledger.protections}
    return tuple(
        Protection(
            id=f"{each.feature}.{count + 1}" if (count := list(earlier.values()).count(each.feature)) else each.feature,
            feature=each.feature,
            text=each.trial.scenario,
            round=number,
            against=against.get(each.feature),
        )
        for each in evidence
        if marks.get(each.feature) and features[each.feature].shown.needs_input and not each.check
    )


def plays_of(protections: Iterable[Protection], seed: int, *, seen: bool) -> list[ScenarioRequest]:
    """A person's recording is played on its own seed."""
    return [
        ScenarioRequest(scenario=each.text, seed=seed if each.feature else None, seen=seen, saved=each.saved)
        for each in protections
    ]


def new_faults(kept: Sequence[Mapping[str, Status]], result: CheckResult) -> list[Verdict]:
    """The failures that a round has brought in. `kept` has the checks of each round that was kept.

    A check counts if it has ever passed. A milestone counts too if it was only not reached or not promised, unless
    the round has mended a failure that may have hidden its fault. What a failure blocks is not listed after it.
    """
    held = {name for checks in kept for name, status in checks.items() if status is Status.PASS}
    before = kept[-1] if kept else {}
    failed_before = {name for name, status in before.items() if status is Status.FAIL} - {VARIES}
    failed = [each for each in result.checks if each.status is Status.FAIL]
    if before and failed_before <= {each.id for each in failed}:
        held |= {each.id for each in result.milestones} - failed_before
    held.discard(VARIES)
    blocked = [each for each in result.checks if each.status is Status.BLOCKED and each.id in held]
    return [each for each in failed if each.id in held] or blocked


def threw_before(context: MarathonContext, runner: ScenarioRunner, scenario: str) -> bool:
    """Whether the kept build throws the same error in this play, so that only the finding of it is new."""
    kept, play = context.ledger.kept, ScenarioRequest(scenario=scenario, seed=None, seen=False)
    assert kept
    with context.scenario_runner(kept.version) as earlier:
        before, now = (LINE_NUMBER.sub("", each.results([play])[0].threw) for each in (earlier, runner))
    return bool(now) and before == now


def search_starts(context: MarathonContext) -> list[str]:
    """The scenarios that a round's search goes on from: what earlier searches found, and the latest proofs."""
    ledger, found = context.ledger, dict[str, str]()
    inspections = [row.inspection for row in ledger.rows if row.is_kept]
    # A repair is held to the very plays that showed the round's faults.
    inspections += [each for each in ledger.under_way if isinstance(each, Inspected)]
    for checked in (context.checked(each) for each in inspections if each.check):
        found |= found_by_search(context.run.path / checked.path, checked.result)
    return [*found.values(), *[each.text for each in ledger.ratchet if each.feature][-MOST_STARTS:]]


def write_copy(ledger: Ledger) -> None:
    """The log is the ratchet. Nothing that is done to this folder changes it."""
    folder = ledger.run.path / FOLDER
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for each in ledger.ratchet:
        (folder / f"{each.id}{SUFFIX}").write_text(each.text, encoding="utf-8")
        for picture in each.saved:
            if "/" not in picture.caption:
                shutil.copyfile(ledger.run.path / picture.path, folder / picture.caption)
