"""A player in a first-person world, who can turn to face a way, walk, jump and come to rest."""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from playproof.browser.clock import FPS
from playproof.browser.display import HEIGHT, WIDTH
from playproof.browser.keys import Button
from playproof.browser.screen import CENTRE
from playproof.browser.tab import Tab
from playproof.browser.tape import Tape
from playproof.browser.view import CameraPose, DepthMap
from playproof.player.camera_gauge import CameraGauge
from playproof.player.gauge import Gauge, Offset, Rotation, wrapped
from playproof.player.hands import Hands
from playproof.player.image_gauge import ImageGauge, flow_between

# Games that guard against spikes clamp or drop a larger movement of the mouse.
MOST_PIXELS = 140
NUDGE_PIXELS = 40
EDGE_PIXELS = 150
# Blocks. It covers the corners of the view out to the farthest distance that an edit is compared at.
NEARBY = 14.0
# A dragged view may follow the pointer only while the button is down.
MOST_DRAG_PIXELS, DRAG_FRAMES = 340, 20
# A fall from a high spawn, or a sink to the sea bed, takes this long.
REST_FRAMES = 15 * FPS
# A player who has once failed to come to rest is not waited for so long again.
RESTLESS_FRAMES = 2 * FPS
JUMP_FRAMES = 3 * FPS
# Blocks. Head bob is less, and a jump under leaves is no fair trial.
JUMP_RISE = 0.3
LANDED = 0.12


@dataclass(frozen=True)
class Mouse:
    """How the mouse turns the view: degrees right for a pixel right, and up for a pixel up. 0 if it does not."""

    across: float = 0.0
    upward: float = 0.0
    drag: Button | None = None
    """The button to hold, in a game without pointer lock."""


@dataclass(frozen=True)
class JumpMeasurement:
    """What one press of Space did. `rise` is in blocks."""

    rise: float
    gradual: bool
    """It climbed over several frames, as a respawn does not."""
    landed: bool

    @property
    def is_jump(self) -> bool:
        return self.rise >= JUMP_RISE and self.gradual and self.landed


class FirstPersonPlayer(Hands):
    """A player who learns how the game's mouse and camera work, and moves by them."""

    def __init__(self, tab: Tab) -> None:
        super().__init__(tab)
        self.has_played = False
        """Whether to choose "Continue" over "New game"."""
        self.met_painted_menu = False
        self.opening: Tape = []
        """What leads from a fresh page to the first moment in the world."""
        self.passages: list[str] = []
        """The text of the screens that the player has read, where a game lists its controls."""
        self.forget_world()

    def forget_world(self) -> None:
        """Drops what was learnt of the view and the mouse, for a game that has been opened afresh."""
        self._reckoned = Rotation()
        self._image = ImageGauge(self.tab, lambda: self._reckoned.up)
        self._restless = self._view_lags = False
        for learnt in ("gauge", "mouse"):
            vars(self).pop(learnt, None)

    def read_screen(self) -> None:
        if (passage := "\n".join(item.text for item in self.tab.view.words())) not in self.passages:
            self.passages.append(passage)

    @property
    def is_falling(self) -> bool:
        """Whether the latest wait for rest ended in a fall."""
        return self._restless and self.camera is not None and self.camera.falling

    @cached_property
    def gauge(self) -> Gauge[Any]:
        """The camera, unless there is none, or the picture shows a movement that it does not."""
        camera, image = CameraGauge(self.tab), self._image
        if self.tab.view.pose and (self.responds(camera) or not self.responds(image)):
            return camera
        return image

    @property
    def camera(self) -> CameraGauge | None:
        return self.gauge if isinstance(self.gauge, CameraGauge) else None

    def responds(self, gauge: Gauge[Any]) -> bool:
        """The mouse first, since it leaves the player where they were."""
        return (self.tab.input.locked and self._turns(gauge)) or self.walks(gauge)

    def _turns(self, gauge: Gauge[Any]) -> bool:
        turns = []
        for dx in (2, NUDGE_PIXELS, -NUDGE_PIXELS):
            start = gauge.mark()
            self.move_mouse(dx, 0, None)
            turns.append((gauge.turned(start) or Rotation()).right)
        return turns[1] * turns[2] < -0.04

    def walks(self, gauge: Gauge[Any]) -> bool:
        """Whether keys move a view that does not move along the ground by itself."""
        drift = gauge.follow(gauge.mark(), 6)
        if drift and drift[-1].up < -0.05 and gauge.come_to_rest(3 * FPS):  # Some games cannot be steered in a fall.
            drift = []
        usual = 3 * drift[-1].distance if drift else 0.0
        for there, back in ("ws", "da"):
            paths = [self._walk(gauge, key, 6) for key in (there, back)]
            if any(path and path[-1].distance > usual + 0.01 for path in paths):
                return True
        return False

    @cached_property
    def mouse(self) -> Mouse:
        for drag in (None,) if self.tab.input.locked else (None, Button.LEFT, Button.RIGHT):
            self.move_mouse(2, 0, drag)  # Games drop the first movement after the lock.
            across, upward = self._gain(1, 0, drag), self._gain(0, -1, drag)
            if across or upward:
                return Mouse(across, upward, drag)
        return Mouse()

    def _gain(self, x: int, y: int, drag: Button | None) -> float:
        """Goes out and back, each way round, in case the view is at the end of its travel."""
        for sign in (1, -1):
            start = self.gauge.mark()
            self.move_mouse(sign * x * NUDGE_PIXELS, sign * y * NUDGE_PIXELS, drag)
            if x and self.camera and start and self.tab.view.pose:
                self.camera.learn_sky(start, self.tab.view.pose)
            turn = self.gauge.turned(start) or Rotation()
            self.move_mouse(-sign * x * NUDGE_PIXELS, -sign * y * NUDGE_PIXELS, drag)
            if abs(angle := turn.right if x else turn.up) > 0.2:
                return sign * angle / NUDGE_PIXELS
        return 0.0

    def move_mouse(self, dx: float, dy: float, drag: Button | None) -> None:
        """Moves in strokes as a hand does, and waits for a view that lags behind."""
        strokes = int(max(abs(dx), abs(dy)) // (MOST_DRAG_PIXELS if drag else MOST_PIXELS)) + 1
        for stroke in range(strokes):
            x, y = (round(total * (stroke + 1) / strokes) - round(total * stroke / strokes) for total in (dx, dy))
            if drag:
                self.tab.input.move_to(*CENTRE)
            with self.holding(drag) if drag else nullcontext():
                self.tab.input.move_by(x, y)
                if drag or stroke < strokes - 1:
                    self.tab.clock.step(DRAG_FRAMES if drag else 1)
        if drag:
            self.tab.input.move_to(*CENTRE)
        if "mouse" in vars(self) and not self._view_lags and not _differ(*self.tab.clock.step(2), unknown=True):
            return
        for _ in range(15):
            at_once, first, _, _, last = self.tab.clock.step(5)
            self._view_lags |= _differ(at_once, last, unknown=True)
            if not _differ(first, last, unknown=False):
                break

    @property
    def facing(self) -> Rotation:
        """By the camera, or else reckoned from the mouse's movements since play began."""
        return self.camera.facing(self.tab.view.pose) if self.camera and self.tab.view.pose else self._reckoned

    def face(self, heading: float | None = None, pitch: float | None = None) -> None:
        """Turns as near as the game allows, even one whose mouse is inverted."""
        mouse = self.mouse
        for _ in range(3):
            now = self.facing
            right = wrapped(heading - now.right) if heading is not None and mouse.across else 0.0
            up = pitch - now.up if pitch is not None and mouse.upward else 0.0
            if max(abs(right), abs(up)) < 2:
                return
            dx = right / mouse.across if right else 0.0
            dy = -up / mouse.upward if up else 0.0
            if not self.tab.input.locked and not mouse.drag:  # A free pointer stays in the window, with room to spare.
                x, y = self.tab.input.pointer
                dx = min(max(x + dx, EDGE_PIXELS), WIDTH - EDGE_PIXELS) - x
                dy = min(max(y + dy, EDGE_PIXELS / 3), HEIGHT - EDGE_PIXELS / 3) - y
            self._turn_by(dx, dy)

    def look(self, right: float, up: float) -> Rotation | None:
        """Moves the mouse that way, by as much as should turn the view so many degrees, and gives what it did."""
        mouse, usual = self.mouse, 0.12
        start = self.gauge.mark()
        self._turn_by(right / (abs(mouse.across) or usual), -up / (abs(mouse.upward) or usual))
        return self.gauge.turned(start)

    def _turn_by(self, dx: float, dy: float) -> None:
        mouse, now, (x, y) = self.mouse, self.facing, self.tab.input.pointer
        self.move_mouse(dx, dy, mouse.drag)
        if not self.tab.input.locked and not mouse.drag:
            dx, dy = self.tab.input.pointer[0] - x, self.tab.input.pointer[1] - y
        self._reckoned = Rotation(wrapped(now.right + dx * mouse.across), now.up - dy * mouse.upward)

    def trust_the_picture(self) -> bool:
        """Gives up a camera that stands still while the picture shows a walk. True if it did."""
        if not self.camera or self.walks(self.camera) or not self.walks(self._image):
            return False
        self._reckoned, self.gauge = self.facing, self._image
        return True

    def nearby(self) -> DepthMap | None:
        """The distances of what is within a few steps, if there is a camera."""
        return self.tab.view.depth_map(NEARBY * self.camera.block) if self.camera else None

    def find_the_world(self) -> None:
        """A camera can be read only while something is drawn, and at the edge of a small world that may be nothing."""
        for _ in range(4):
            if self.camera and not self.tab.view.pose:
                self.face(self.facing.right + 90, -30)

    def rest(self, most_frames: int = REST_FRAMES) -> bool:
        self.find_the_world()
        rested = self.gauge.come_to_rest(min(most_frames, RESTLESS_FRAMES) if self._restless else most_frames)
        if not rested and not self._restless and most_frames >= REST_FRAMES:
            rested = self._give_up_drifting_camera()
            self._restless = True
        self._restless &= not rested
        return rested

    def _give_up_drifting_camera(self) -> bool:
        """Gives up a camera that moves while the depths and the picture stand still. True if it did."""
        if not self.camera or self.camera.falling or not (before := self.tab.view.depth_map()):
            return False
        solid, start = np.isfinite(before.depth), self._image.mark()
        for frames in (11, 23):
            self.tab.clock.step(frames)
            flow, after = flow_between(start, self._image.mark()), self.tab.view.depth_map()
            if not flow or not flow.still or not after or solid.mean() < 0.1:
                return False
            if np.isclose(before.depth, after.depth, rtol=0.002)[solid].mean() < 0.6:
                return False
        self._reckoned, self.gauge = self.facing, self._image
        return True

    def walk(self, key: str, frames: int) -> list[Offset]:
        """The path while a key is held."""
        return self._walk(self.gauge, key, frames)

    def _walk(self, gauge: Gauge[Any], key: str, frames: int) -> list[Offset]:
        start = gauge.mark()
        with self.holding(key):
            return gauge.follow(start, frames)

    def jump(self, held_frames: int = 10) -> JumpMeasurement | None:
        """Presses Space from rest, and follows the player down again. None if the view cannot be followed."""
        start = self.gauge.mark()
        with self.holding("space"):
            path = self.gauge.follow(start, held_frames)
        for _ in range(0, JUMP_FRAMES, 12):
            path += self.gauge.follow(start, 12)
            if path and (jump := measure_jump(path)).landed:
                return jump
        return measure_jump(path) if path else None


def _differ(one: CameraPose | None, other: CameraPose | None, *, unknown: bool) -> bool:
    """Whether two cameras face different ways. Without both, the answer is `unknown`."""
    return bool(abs(one.forward - other.forward).max() >= 2e-4) if one and other else unknown


def measure_jump(path: list[Offset]) -> JumpMeasurement:
    heights = [0.0, *(offset.up for offset in path)]
    rise = max(heights)
    top = heights.index(rise)
    gradual = any(0.1 * rise < height < 0.98 * rise for height in heights[:top])
    return JumpMeasurement(rise, gradual, landed=min(heights[top:]) < max(LANDED, 0.2 * rise))
