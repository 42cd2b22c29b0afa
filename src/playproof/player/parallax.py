"""Tells from pictures alone whether a part of the view has come nearer or gone farther.

In a sidestep, what is near slides across the picture faster than what is far.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from playproof.player.hands import Hands
from playproof.player.image_gauge import SIZE, small_grey
from playproof.player.pictures import Mask, grown

# Momentum and head bob have died away by then.
GLIDE_FRAMES = 30
# Pixels of the halved picture. Less of a slide than this cannot be measured.
LEAST_SLIDE = 1.5
FEWEST_PIXELS = 150
# The slope of brightness across the picture at which a slide shows.
TEXTURE = 12
# How much faster or slower a surface must slide to be at another distance. One block in three is 0.3.
OTHER_DISTANCE = 0.07
# A message or a flash slides by less than this share of what the world behind it did.
ON_THE_SCREEN = 0.2


@dataclass(frozen=True)
class Sidestep:
    """A view, and the same from a little to the left."""

    here: bytes
    aside: bytes


@dataclass(frozen=True)
class Shift:
    """The shares of a changed part of the view that came nearer, and that went farther."""

    nearer: float
    farther: float


def sidestep(hands: Hands) -> bytes:
    """Steps left, takes a picture, and steps back."""
    hands.press("a")
    hands.tab.clock.step(GLIDE_FRAMES)
    aside = hands.tab.view.stage_picture()
    hands.press("d")
    hands.tab.clock.step(GLIDE_FRAMES)
    return aside


def shift_between(before: Sidestep, after: Sidestep, different: Mask) -> Shift | None:
    """How the part that is `different` has moved in depth. None if the pictures do not show it."""
    part = np.asarray(cv2.resize(different.astype(np.uint8), SIZE, interpolation=cv2.INTER_NEAREST) > 0)
    (old, old_is_sure), (new, new_is_sure) = _slides(before), _slides(after)
    moved = abs(old) > LEAST_SLIDE
    ratio = new / np.where(moved, old, 1)
    rest = moved & old_is_sure & new_is_sure & ~grown(part, 10)
    inside = moved & new_is_sure & part
    # The two steps need not be of one length. What did not change gives the scale.
    if min(rest.sum(), inside.sum()) < FEWEST_PIXELS or (scale := np.median(ratio[rest])) < ON_THE_SCREEN:
        return None
    speeds = ratio[inside] / scale
    if (speeds < ON_THE_SCREEN).mean() > 0.4:
        return Shift(0.0, 0.0)
    farther = (speeds > ON_THE_SCREEN) & (speeds < 1 - OTHER_DISTANCE)
    return Shift(float((speeds > 1 + OTHER_DISTANCE).mean()), float(farther.mean()))


def _slides(step: Sidestep) -> tuple[NDArray[np.float32], Mask]:
    """How far each pixel slid sideways, and where the picture has the texture to tell."""
    here, aside = small_grey(step.here), small_grey(step.aside)
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    finder.setFinestScale(0)
    flow = np.asarray(finder.calc(here, aside, np.zeros((*here.shape, 2), np.float32)), np.float32)
    return flow[..., 0], np.asarray(abs(cv2.Sobel(here, cv2.CV_32F, 1, 0)) > TEXTURE)
