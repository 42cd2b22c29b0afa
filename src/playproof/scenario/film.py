"""Takes pictures of a play that is over, by playing it again. So no verdict depends on whether it was filmed."""

from collections.abc import Sequence

from playproof.browser.clock import FPS
from playproof.browser.tab import Tab
from playproof.player import pictures
from playproof.player.findings import Shot
from playproof.scenario.performance import StepOutcome
from playproof.scenario.replaying import pictures_at
from playproof.scenario.steps import Form, Scenario

CLIP_PICTURES = 16
# Frames. Two pictures that are nearer than this tell the same.
APART = 4
# What ends a wait, such as reaching the goal, is seen this long before the screen says so.
RUN_UP = FPS // 4


def film(
    tab: Tab, scenario: Scenario, outcomes: Sequence[StepOutcome], *, story: bool, clip: bool
) -> tuple[tuple[Shot, ...], bytes | None]:
    """The story, which has the scenario's own screenshots in their places and stops short of the end, and the clip."""
    key = {step.line for step in scenario.key_input}
    keyed = [outcome for outcome in outcomes if outcome.step.line in key] or list(outcomes[:1])
    end = tab.clock.frame
    own = [(each.ended, shot) for each in outcomes if each.step.form is Form.SCREENSHOT for shot in each.shots]
    told: dict[int, str] = {}
    moments = _moments(keyed, outcomes) if story else []
    if story and (earlier := scenario.same_as_key) and any(step.expects_no_change for step in scenario.steps):
        moments += [(max(1, each.began), "Before an earlier input") for each in outcomes if each.step == earlier[0]]
    for frame, caption in moments:
        if all(abs(frame - other) >= APART for other in (*told, *(at for at, _ in own), end)):
            told[frame] = caption
    first = max(1, keyed[0].began - RUN_UP)
    reel = sorted({first + (end - first) * n // (CLIP_PICTURES - 1) for n in range(CLIP_PICTURES)}) if clip else []
    taken = pictures_at(tab, {*told, *reel})
    shots = sorted([*own, *((frame, Shot(told[frame], taken[frame])) for frame in told)], key=lambda pair: pair[0])
    return tuple(shot for _, shot in shots), pictures.clip([taken[frame] for frame in reel]) if reel else None


def _moments(keyed: Sequence[StepOutcome], outcomes: Sequence[StepOutcome]) -> list[tuple[int, str]]:
    """The most telling first."""
    began, claims = max(1, keyed[0].began), [each for each in outcomes if each.step.is_claim]
    last = (claims or outcomes)[-1].ended
    moments = [(began, "Before the key input"), *((each.ended, f"At line {each.step.line}") for each in claims[-3:])]
    moments += [(last - RUN_UP, "Just before the end"), (keyed[-1].ended, "After the key input")]
    if last - began > FPS:
        moments.append(((began + last) // 2, "On the way"))
    return [(frame, caption) for frame, caption in moments if began <= frame <= outcomes[-1].ended]
