"""Reads turning and movement from a WebGL game's camera."""

import math

import numpy as np

from playproof.browser.tab import Tab
from playproof.browser.view import CameraPose, Vector
from playproof.player.gauge import Offset, Rotation, wrapped

REST_FRAMES = 12
# Blocks. Below what the first frames of a fall cover.
REST_RANGE = 0.02
# Blocks. A view may breathe, or gravity may push against the floor, by this much. It is less than a jump.
MOST_SWAY = 0.25
# A sway stays within the same bounds for two stretches of this length, as a slow sinking does not.
SWAY_FRAMES = 150
# Once the sway is known, this long within it is rest. The top of a jump is over sooner.
KNOWN_SWAY_FRAMES = 36
# Blocks.
LONG_FALL = 3.0


class CameraGauge:
    """The gauge for a game whose camera can be read. It is exact."""

    source = "the camera"
    tolerance = 20.0

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self.block = 1.0
        """The size of a block in the world's units."""
        self.sway = 0.0
        """How many blocks the eye moves to and fro while the player stands still."""
        self.falling = False
        """Whether the latest wait for rest that had a camera to read saw a long fall, and no rest."""
        self.sky: Vector = np.array([0.0, 1.0, 0.0])
        if tab.view.pose and (abs(tab.view.pose.right[1]) > 0.3 or tab.view.pose.up[1] < -0.1):
            self.sky = _nearest_axis(tab.view.pose.up if abs(tab.view.pose.up).max() > 0.75 else -tab.view.pose.forward)

    def learn_sky(self, before: CameraPose, after: CameraPose) -> None:
        """A sideways turn is about the axis that is up."""
        axis = np.cross(before.right, after.right)
        if abs(axis).max() > 0.999 * np.linalg.norm(axis) > 1e-3:
            self.sky = _nearest_axis(axis if axis @ (before.up - 0.01 * before.forward) > 0 else -axis)

    def ground_axes(self, pose: CameraPose) -> tuple[Vector, Vector]:
        """Forward and right, along the ground."""
        rise = float(pose.forward @ self.sky)
        steep = abs(rise) > 0.99
        ahead = -math.copysign(1, rise) * pose.up if steep else pose.forward
        ahead = ahead - (ahead @ self.sky) * self.sky
        ahead /= np.linalg.norm(ahead)
        return ahead, np.cross(ahead, self.sky) * _handedness(pose)

    def facing(self, pose: CameraPose) -> Rotation:
        """From level, along one of the world's axes."""
        ahead, right = self.ground_axes(pose)
        north = -np.roll(abs(self.sky), 1)
        pitch = math.degrees(math.asin(np.clip(pose.forward @ self.sky, -1, 1)))
        return Rotation(math.degrees(math.atan2(-north @ right, north @ ahead)), pitch)

    def offset(self, since: CameraPose, now: CameraPose) -> Offset:
        ahead, right = self.ground_axes(since)
        moved = (now.eye - since.eye) / self.block
        return Offset(float(moved @ ahead), float(moved @ right), float(moved @ self.sky))

    def mark(self) -> CameraPose | None:
        return self._tab.view.pose

    def turned(self, since: CameraPose | None) -> Rotation | None:
        if not since or not self._tab.view.pose:
            return None
        before, after = self.facing(since), self.facing(self._tab.view.pose)
        return Rotation(wrapped(after.right - before.right), after.up - before.up)

    def follow(self, since: CameraPose | None, frames: int) -> list[Offset]:
        poses = self._tab.clock.step(frames)
        return [self.offset(since, pose) for pose in poses if pose] if since else []

    def come_to_rest(self, most_frames: int) -> bool:
        eyes: list[Vector] = []
        for _ in range(0, most_frames, REST_FRAMES):
            # A game may draw its world in only some frames.
            latest = [pose.eye / self.block for pose in self._tab.clock.step(REST_FRAMES) if pose]
            if not latest:
                break
            eyes += latest
            if (len(latest) >= REST_FRAMES // 3 and _range(latest) < REST_RANGE) or self._only_sways(eyes):
                self.falling = False
                return True
        if eyes:
            heights = np.array(eyes) @ self.sky
            self.falling = bool((np.maximum.accumulate(heights) - heights).max() > LONG_FALL)
        return False

    def _only_sways(self, eyes: list[Vector]) -> bool:
        if len(eyes) >= KNOWN_SWAY_FRAMES and _range(eyes[-KNOWN_SWAY_FRAMES:]) < self.sway + REST_RANGE:
            return True
        if len(eyes) < 2 * SWAY_FRAMES:
            return False
        both = eyes[-2 * SWAY_FRAMES :]
        sway, narrower = _range(both), min(_range(both[:SWAY_FRAMES]), _range(both[SWAY_FRAMES:]))
        if sway > MOST_SWAY or narrower < 0.7 * sway:
            return False
        self.sway = sway
        return True


def _range(eyes: list[Vector]) -> float:
    return float(np.ptp(eyes, axis=0).max())


def _handedness(pose: CameraPose) -> float:
    return math.copysign(1, np.cross(pose.forward, pose.up) @ pose.right)


def _nearest_axis(direction: Vector) -> Vector:
    return np.where(np.arange(3) == abs(direction).argmax(), np.sign(direction), 0.0)
