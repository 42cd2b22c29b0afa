"""Reads turning and movement from the way the picture moves, for games with no WebGL camera."""

import math
from collections.abc import Callable
from dataclasses import astuple, dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from playproof.browser.display import HEIGHT, WIDTH
from playproof.browser.tab import Tab
from playproof.player.gauge import Offset, Rotation
from playproof.player.pictures import NOISE, Pixels, decode

SIZE = (WIDTH // 2, HEIGHT // 2)
# A picture gives directions, but not sizes. These two usual values turn pixels into rough degrees and blocks.
FOCAL_PIXELS = SIZE[1] / 2 / math.tan(math.radians(35))
USUAL_DEPTH = 4.0
FRAMES_A_PICTURE = 6
FEWEST_POINTS = 8
GRID = 20
FAINTEST_CORNER = 2e-5
SKY = 0.3
# Clouds, water and creatures move by themselves, and a HUD never does, so the view has moved when this share has.
MOVING_SHARE = 0.3
# The mean cosine between each point's motion and what one movement of the eye would give it.
AGREEMENT = 0.7
# Blocks, roughly. A view that is no farther than this from where it was a second ago is only swaying.
MOST_SWAY = 0.25
# The share of a picture with nothing to follow in it that a hand or a cloud may change.
STIRRING_SHARE = 0.1

_steps = np.radians(np.arange(0, 360, 10))
DIRECTIONS = np.array(
    [
        (math.sin(around) * math.cos(rise), math.sin(rise), math.cos(around) * math.cos(rise))
        for rise in np.radians(np.arange(-90, 91, 15))
        for around in _steps
    ]
)


@dataclass(frozen=True)
class Flow:
    """The points that moved, in tangents from the middle of the view, with y up. None moved if the view is still."""

    places: NDArray[np.float64]
    motions: NDArray[np.float64]

    @property
    def still(self) -> bool:
        return len(self.places) == 0


def small_grey(jpeg: bytes) -> Pixels:
    grey = cv2.cvtColor(decode(jpeg), cv2.COLOR_BGR2GRAY)
    return np.asarray(cv2.resize(grey, SIZE, interpolation=cv2.INTER_AREA), np.uint8)


def _corners(picture: Pixels) -> NDArray[np.float32]:
    """The best corner in each square of a grid, because a line of text has more corners than a beach."""
    rows, columns = SIZE[1] // GRID, SIZE[0] // GRID
    strength = np.asarray(cv2.cornerMinEigenVal(picture, 7)).reshape(rows, GRID, columns, GRID).swapaxes(1, 2)
    squares = strength.reshape(rows, columns, -1)
    row, column = np.nonzero(squares.max(axis=2) > FAINTEST_CORNER)
    down, across = np.divmod(squares.argmax(axis=2)[row, column], GRID)
    return np.stack([column * GRID + across, row * GRID + down], axis=1).astype(np.float32)


def flow_between(before: Pixels, after: Pixels) -> Flow | None:
    """None if the pictures have too little in them, or in common, to tell."""
    corners = _corners(before)
    if len(corners) < FEWEST_POINTS:
        return None
    there, found, _ = cv2.calcOpticalFlowPyrLK(before, after, corners, corners.copy(), winSize=(21, 21), maxLevel=4)
    back, returned, _ = cv2.calcOpticalFlowPyrLK(after, before, there, there.copy(), winSize=(21, 21), maxLevel=4)
    start, end = (np.asarray(points, np.float64).reshape(-1, 2) for points in (corners, there))
    tracked = np.logical_and(found, returned).ravel() & (np.linalg.norm(back.reshape(-1, 2) - start, axis=1) < 1.5)
    moving = tracked & (np.linalg.norm(end - start, axis=1) > 0.4)
    fixed = tracked & ~moving
    below_sky = start[:, 1] > SKY * SIZE[1]
    if (tracked & below_sky).sum() >= 2 * FEWEST_POINTS:
        moving, fixed = moving & below_sky, fixed & below_sky
    if moving.sum() < MOVING_SHARE * (moving | fixed).sum():
        moving[:] = False
    if max(moving.sum(), fixed.sum()) < FEWEST_POINTS:
        return None
    to_tangents = np.array([1, -1]) / FOCAL_PIXELS
    return Flow((start[moving] - np.array(SIZE) / 2) * to_tangents, (end - start)[moving] * to_tangents)


def _movement(flow: Flow, pitch: float) -> Offset | None:
    """The movement of the eye that best explains the flow: points stream away from where it is heading."""
    if flow.still:
        return Offset()
    expected = flow.places[None] * DIRECTIONS[:, None, 2:] - DIRECTIONS[:, None, :2]
    lengths, speeds = np.linalg.norm(expected, axis=2) + 1e-9, np.linalg.norm(flow.motions, axis=1)
    agreement = ((expected * flow.motions).sum(axis=2) / lengths / speeds).mean(axis=1)
    best = agreement.argmax()
    if agreement[best] < AGREEMENT:
        return None
    right, up, forward = DIRECTIONS[best] * float(np.quantile(speeds / lengths[best], 0.7)) * USUAL_DEPTH
    sin, cos = math.sin(math.radians(pitch)), math.cos(math.radians(pitch))
    return Offset(forward * cos - up * sin, right, forward * sin + up * cos)


class ImageGauge:
    """The gauge that needs only pictures. Its directions are good, and its sizes are rough."""

    source = "image motion"
    tolerance = 40.0

    def __init__(self, tab: Tab, pitch: Callable[[], float] = lambda: 0.0) -> None:
        """`pitch` gives the view's angle above level, which a picture does not show."""
        self._pitch = pitch
        self._tab = tab
        self._sways = False
        self._last: tuple[int, int, Pixels] | None = None
        """The latest picture, and the frame and the length of the tape at which it was taken."""
        self._path: tuple[Pixels, Pixels, Offset] | None = None
        """The start of the path being followed, its latest picture, and how far it has come."""

    def mark(self) -> Pixels:
        if not self._last or self._last[:2] != (self._tab.clock.frame, len(self._tab.tape)):
            small = small_grey(self._tab.view.stage_picture())
            self._last = (self._tab.clock.frame, len(self._tab.tape), small)
        return self._last[2]

    def turned(self, since: Pixels) -> Rotation | None:
        flow = flow_between(since, self.mark())
        if flow is None or flow.still:
            return Rotation() if flow else None
        right, up = np.degrees(np.median(np.arctan(flow.places) - np.arctan(flow.places + flow.motions), axis=0))
        return Rotation(right, up)

    def follow(self, since: Pixels, frames: int) -> list[Offset]:
        _, last, so_far = self._path if self._path and self._path[0] is since else (since, since, Offset())
        path = []
        for _ in range(0, frames, FRAMES_A_PICTURE):
            self._tab.clock.step(FRAMES_A_PICTURE - 1)
            now = self.mark()
            flow, whole = flow_between(last, now), flow_between(since, now)
            if whole and whole.still:  # Back where it began, whatever the errors on the way add up to.
                so_far = Offset()
                path.append(so_far)
            elif flow and (moved := _movement(flow, self._pitch())):
                so_far = Offset(*np.add(astuple(so_far), astuple(moved)))
                path.append(so_far)
            last = now
        self._path = (since, last, so_far)
        return path

    def come_to_rest(self, most_frames: int) -> bool:
        waited, wait, earlier = 0, 20, None
        while waited < most_frames:
            self._tab.clock.step(wait)
            before = self.mark()
            self._tab.clock.step(FRAMES_A_PICTURE)
            after = self.mark()
            flow = flow_between(before, after)
            if flow.still if flow else (cv2.absdiff(before, after) > NOISE).mean() < STIRRING_SHARE:
                return True
            long_enough = wait >= (40 if self._sways else 80)
            if earlier is not None and long_enough and _stays(flow) and _stays(flow_between(earlier, after)):
                self._sways = True
                return True
            waited, wait, earlier = waited + wait, wait * 2, after
        return False


def _stays(flow: Flow | None) -> bool:
    """Whether the eye has gone nowhere, though the view sways, or rain or water moves in it."""
    if flow is None:
        return False
    return flow.still or float(np.median(np.linalg.norm(flow.motions, axis=1))) * USUAL_DEPTH < MOST_SWAY
