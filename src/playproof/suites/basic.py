"""The suite for any browser game: it loads, starts, draws, answers to input, runs smoothly and throws nothing."""

from playproof.suites import advisories, awkward, page, rendering
from playproof.suites.suite import Check, Suite

SUITE = Suite(
    name="basic",
    checks=(
        Check("loads", page.loads, needs=()),
        Check("starts", page.starts, needs=()),
        Check("renders", rendering.renders),
        Check("controls", page.controls),
        Check("smooth", page.smooth),
        Check("no_errors", page.no_errors, needs=()),
    ),
    listed_first=("loads", "starts", "renders", "no_errors", "smooth"),
    start=page.start_by_search,
    advisories=(advisories.read_log,),
    awkward=(awkward.try_frame_rates, awkward.try_losing_focus, awkward.try_small_windows),
)
