"""Reads turning and movement from a WebGL game's camera."""

import math

import numpy as np

from playproof.browser.tab import Tab
from playproof.browser.view import Pose, Vector
from playproof.playtest.gauge import Offset, Turn, wrapped

REST_FRAMES = 12
# Blocks. Above a camera's idle sway, and below what the first frames of a fall cover.
REST_RANGE = 0.02


class CameraGauge:
    source = "the camera"
    tolerance = 20.0

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self.block = 1.0
        """The size of a block in the world's units."""
        self.sky: Vector = np.array([0.0, 1.0, 0.0])
        if tab.pose and (abs(tab.pose.right[1]) > 0.3 or tab.pose.up[1] < -0.1):
            self.sky = _nearest_axis(tab.pose.up if abs(tab.pose.up).max() > 0.75 else -tab.pose.forward)

    def learn_sky(self, before: Pose, after: Pose) -> None:
        """A sideways turn is about the axis that is up."""
        axis = np.cross(before.right, after.right)
        if abs(axis).max() > 0.999 * np.linalg.norm(axis) > 1e-3:
            self.sky = _nearest_axis(axis if axis @ (before.up - 0.01 * before.forward) > 0 else -axis)

    def ground_axes(self, pose: Pose) -> tuple[Vector, Vector]:
        """Forward and right, along the ground."""
        rise = float(pose.forward @ self.sky)
        steep = abs(rise) > 0.99
        ahead = -math.copysign(1, rise) * pose.up if steep else pose.forward
        ahead = ahead - (ahead @ self.sky) * self.sky
        ahead /= np.linalg.norm(ahead)
        return ahead, np.cross(ahead, self.sky) * _handedness(pose)

    def facing(self, pose: Pose) -> Turn:
        """From level, along one of the world's axes."""
        ahead, right = self.ground_axes(pose)
        north = -np.roll(abs(self.sky), 1)
        pitch = math.degrees(math.asin(np.clip(pose.forward @ self.sky, -1, 1)))
        return Turn(math.degrees(math.atan2(-north @ right, north @ ahead)), pitch)

    def offset(self, since: Pose, now: Pose) -> Offset:
        ahead, right = self.ground_axes(since)
        moved = (now.eye - since.eye) / self.block
        return Offset(float(moved @ ahead), float(moved @ right), float(moved @ self.sky))

    def mark(self) -> Pose | None:
        return self._tab.pose

    def turned(self, since: Pose | None) -> Turn | None:
        if not since or not self._tab.pose:
            return None
        before, after = self.facing(since), self.facing(self._tab.pose)
        return Turn(wrapped(after.right - before.right), after.up - before.up)

    def follow(self, since: Pose | None, frames: int) -> list[Offset]:
        poses = self._tab.step(frames)
        return [self.offset(since, pose) for pose in poses if pose] if since else []

    def come_to_rest(self, most_frames: int) -> bool:
        for _ in range(0, most_frames, REST_FRAMES):
            eyes = [pose.eye for pose in self._tab.step(REST_FRAMES) if pose]
            if not eyes:
                return False
            if len(eyes) == REST_FRAMES and np.ptp(eyes, axis=0).max() < REST_RANGE * self.block:
                return True
        return False


def _handedness(pose: Pose) -> float:
    return math.copysign(1, np.cross(pose.forward, pose.up) @ pose.right)


def _nearest_axis(direction: Vector) -> Vector:
    return np.where(np.arange(3) == abs(direction).argmax(), np.sign(direction), 0.0)
