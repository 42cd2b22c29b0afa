"""The checks of each suite in the order in which they are played, and what each one needs."""

from collections.abc import Callable
from dataclasses import dataclass

from playproof.check.results import Suite
from playproof.player.findings import Finding
from playproof.suites import editing, moving, page, rendering, seeing
from playproof.suites.context import CheckContext


@dataclass(frozen=True)
class Check:
    id: str
    run: Callable[[CheckContext], Finding]
    needs: tuple[str, ...] = ("starts",)
    """It is blocked when one of these has failed."""


IN_THE_WORLD = ("starts", "renders")

OPENING = (Check("loads", page.loads, ()), Check("starts", page.starts, ()), Check("renders", rendering.renders))
SMOOTH = Check("smooth", page.smooth)
NO_ERRORS = Check("no_errors", page.no_errors, ())

# What leaves the world as it was comes first, and Esc, from which there may be no way back, comes last.
PLAYED = {
    Suite.VOXEL: (
        *OPENING,
        Check("look", moving.look, IN_THE_WORLD),
        Check("hud", seeing.hud),
        Check("ground", moving.ground, IN_THE_WORLD),
        Check("hotbar", seeing.hotbar),
        Check("walk", moving.walk, IN_THE_WORLD),
        Check("jump", moving.jump, IN_THE_WORLD),
        SMOOTH,
        Check("break", editing.break_, IN_THE_WORLD),
        Check("place", editing.place, IN_THE_WORLD),
        Check("resume", moving.resume, IN_THE_WORLD),
        NO_ERRORS,
    ),
    Suite.BASIC: (*OPENING, Check("controls", page.controls), SMOOTH, NO_ERRORS),
}

CHECKS = {check.id: check for suite in PLAYED.values() for check in suite}
