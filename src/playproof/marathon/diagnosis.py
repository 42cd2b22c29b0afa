"""Tells the builder of a regression: the fewest steps that show it, and the change that brought it in."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from playproof.browser.game import Game
from playproof.build.events import Snapshot
from playproof.build.request import current_request
from playproof.build.snapshots import REPOSITORY, Snapshots
from playproof.build.snapshots.changes import breaking_pair, changes
from playproof.marathon.context import PROMPTS, MarathonContext
from playproof.marathon.events import Built, Diagnosed, Inspected, LaneBuilt, Regression
from playproof.marathon.versions import diff, page_in
from playproof.runs.writer import RunWriter
from playproof.sandbox.folder import Folder
from playproof.scenario.playback import PlaybackRequest
from playproof.scenario.runner import play_all
from playproof.scenario.shrinking import shrink
from playproof.suites.scenarios import read_text_scenario

# One change is the cause of most rounds' regressions, and each search plays the game many times.
MOST_TRACED = 2
LONGEST_DIFF = 16_000


@dataclass(frozen=True)
class Trace:
    """A regression, its shortest scenario, and the change that caused it, as far as those were found."""

    regression: Regression
    scenario: str | None
    where: str = ""
    diff: str = ""


def diagnose(context: MarathonContext, built: Built, inspected: Inspected) -> Diagnosed:
    kept = context.ledger.kept
    assert kept
    traces = [
        _trace(context, built, each) if each.scenario and place < MOST_TRACED else Trace(each, each.scenario)
        for place, each in enumerate(inspected.regressions)
    ]
    whole = "" if any(trace.diff for trace in traces) else diff(context.run, kept.version, built.version, LONGEST_DIFF)
    return Diagnosed(round=built.round, brief=PROMPTS.render("repair", traces=traces, whole=whole))


def _trace(context: MarathonContext, built: Built, regression: Regression) -> Trace:
    ledger = context.ledger
    assert ledger.kept and regression.scenario
    scenario = read_text_scenario(regression.scenario)
    seed = context.seed if scenario.seed is None else scenario.seed
    shrunk = shrink(context.setup_of(built.version), scenario, seed, good=context.setup_of(ledger.kept.version))
    if not shrunk or not shrunk.passes_on_good:
        return Trace(regression, regression.scenario)
    shortest = PlaybackRequest(shrunk.scenario, seed, picture=False)

    def fails(snapshots: Snapshots, snapshot: Snapshot) -> bool:
        with TemporaryDirectory() as scratch:
            snapshots.export(snapshot, folder := Path(scratch).resolve() / "game")
            page = page_in(folder)
            if not page:
                return True
            [playback] = play_all(context.setup_for(Game(folder, page)), [shortest])
            return not playback.holds

    lanes = [(lane, _snapshots(context, lane)) for lane in ledger.under_way if isinstance(lane, LaneBuilt)]
    lane, snapshots = next((pair for pair in lanes[:-1] if fails(pair[1], pair[1].taken[-1])), lanes[-1])
    if len(snapshots.taken) < 2:
        return Trace(regression, shrunk.scenario.text)
    good, bad = breaking_pair(snapshots.taken, lambda snapshot: fails(snapshots, snapshot))
    change = changes(context.run.path / lane.build / REPOSITORY, good.tree, bad.tree, LONGEST_DIFF)
    return Trace(regression, shrunk.scenario.text, f"turn {bad.turn} of {lane.title}", change)


def _snapshots(context: MarathonContext, lane: LaneBuilt) -> Snapshots:
    """The snapshots of a lane that has ended. They are only read."""
    run = context.run.run.child(lane.build)
    return Snapshots(RunWriter(run, None, 0), Folder(current_request(run).workspace(run)))
