"""The walk that gives a judge its views of a game."""

from collections.abc import Iterable, Sequence

from playproof.judge.checking import SuiteResult
from playproof.judge.wording import PROMPTS
from playproof.player.findings import CaptionedPicture
from playproof.proofs.evidence import ScenarioRequest, ScenarioResult
from playproof.proofs.result_summary import MOST_FRAMES, chosen_frames, frame_sheet
from playproof.proofs.runner import ScenarioRunner
from playproof.runs.writer import RunWriter
from playproof.suites import DEFAULT_SUITE
from playproof.suites.table import SUITES

VIEW = "View"
# Degrees. A game whose world ignores the seed is at least seen from other sides.
TURN_PER_SEED = 47
# The milestones that are worth a view, the most telling first. They may take up this many of a tour's places.
MOMENTS = {"progress": "on a later level", "win": "on winning", "score": "as the score rises", "lose": "on losing"}
MOST_MOMENTS = 3


def take_tours(runner: ScenarioRunner, seeds: Iterable[int]) -> list[ScenarioResult]:
    name = SUITES[runner.setup.suite or DEFAULT_SUITE].tour
    tours = {seed: PROMPTS.render(name, view=VIEW, heading=seed * TURN_PER_SEED) for seed in seeds}
    return runner.results([ScenarioRequest(scenario=text, seed=seed, fine=True) for seed, text in tours.items()])


def with_milestones(
    runner: ScenarioRunner, tours: Sequence[ScenarioResult], checked: SuiteResult
) -> list[ScenarioResult]:
    """The tours, with their last views replaced by the moments that the explorer reached. A fixed walk misses those."""
    files = {each.id: each.scenario for each in checked.result.milestones if each.reached}
    paths = {name: runner.run.path / checked.path / file for name in MOMENTS if (file := files.get(name))}
    names = list(paths)[:MOST_MOMENTS]
    # Half a second lets a screen that fades in be seen.
    plays = [
        ScenarioRequest(scenario=f"{paths[name].read_text('utf-8')}\nwait 0.5s\n", seed=None, fine=True)
        for name in names
    ]
    moments = [
        CaptionedPicture(caption=f"{VIEW} {MOMENTS[name]}", path=result.frames[-1].path)
        for name, result in zip(names, runner.results(plays), strict=True)
        if result.holds
    ]
    return [
        tour.model_copy(update={"frames": (*tour.frames[: MOST_FRAMES - len(moments)], *moments)})
        if moments and views_of(tour)
        else tour
        for tour in tours
    ]


def sheet_of(run: RunWriter, tour: ScenarioResult) -> tuple[str, str]:
    """One picture of the game's first screen and its views, and what each of those is."""
    shown = tour.model_copy(update={"frames": (tour.frames[0], *views_of(tour))})
    captions = (f"{number}: {frame.caption}" for number, frame in enumerate(chosen_frames(shown.frames), 1))
    return frame_sheet(run, shown) or "", "; ".join(captions)


def views_of(tour: ScenarioResult) -> tuple[CaptionedPicture, ...]:
    """Those of play itself. There are none if the game did not start."""
    return tuple(frame for frame in tour.frames if frame.caption.startswith(VIEW))
