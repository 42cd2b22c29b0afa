"""The clock of a tab, which moves only when it is told to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from playproof.browser.budget import WorkBudget
from playproof.browser.connection import PageConnection
from playproof.browser.view import CameraPose

FPS = 60


class NeedsWebGpuError(Exception):
    """The game draws with WebGPU, and this browser was not started for that."""


@dataclass(frozen=True)
class FrameCost:
    """What a frame cost the game, in milliseconds."""

    computing: float
    waiting: float
    """Time that it spent in a loop, watching the clock."""


class TabClock:
    """The frames of a game: it runs them, counts them, and keeps what the page reported of them."""

    def __init__(self, connection: PageConnection, *, shows_webgpu: bool) -> None:
        self._connection = connection
        self._shows_webgpu = shows_webgpu
        self.work: list[FrameCost] = []
        self.budget: WorkBudget | None = None
        """With one, asking for a frame raises OutOfBudgetError once it is spent."""
        self.picture_work = 0.0
        """The work of the latest picture of the whole game, in seconds on a standard machine."""
        self.draw_again: Callable[[int], None] | None = None
        """Brings back the game's last drawing, which was skipped so many frames ago."""
        self.context_menus = 0
        self.context_lost = False
        self.owes_paint = False
        """Whether a picture has lacked something because of `leave_unpainted`, since that was last called."""
        self.filming: tuple[range, Callable[[], None]] | None = None
        """Frames that are drawn as they are stepped through, and what to call after each."""
        self.forget_page()

    def forget_page(self) -> None:
        self.frame = 0
        self.activity = 0
        self.meshes: str | None = None
        """While this stays the same, no block has come or gone. None where that cannot be told."""
        self.pose: CameraPose | None = None

    def step(self, frames: int) -> list[CameraPose | None]:
        """Runs frames without drawing them, and gives the camera after each."""
        if self.filming and frames > 0:
            return self._step_and_film(frames, *self.filming)
        return self._step(frames)

    def _step_and_film(self, frames: int, wanted: range, shoot: Callable[[], None]) -> list[CameraPose | None]:
        poses: list[CameraPose | None] = []
        first = self.frame
        for frame in (each for each in wanted if first < each <= first + frames):
            poses += self._step(frame - 1 - self.frame)
            self.observe(show=True, once=True)
            poses.append(self.pose)
            shoot()
        return poses + self._step(first + frames - self.frame)

    def _step(self, frames: int) -> list[CameraPose | None]:
        poses: list[CameraPose | None] = []
        try:
            while (left := frames - len(poses)) > 0:
                if reply := self._connection.call("step", left, self._work_left()):
                    poses += self._absorb(reply)
                else:
                    poses += [None] * left
                    self.frame += left
        finally:
            self._connection.tape.append(len(poses))
        return poses

    def show(self) -> None:
        """Draws the next frame, for a person to see."""
        self.observe(show=True)

    def observe(self, **wanted: float | None) -> dict[str, Any]:
        """Runs the next frame, and gives what is wanted of it."""
        self._work_left()
        reply: dict[str, Any] = self._connection.call("observe", wanted) or {}
        frames = len(self._absorb(reply)) if reply else 0
        self._connection.tape.append(frames)
        if reply.get("undrawn") and self.draw_again:
            self.draw_again(reply["undrawn"])
        if reply and wanted.get("show") and not wanted.get("withoutWorld"):
            self.picture_work = reply["work"] / 1000
        return reply

    def set_rate(self, fps: float) -> None:
        """From here on, frames come as on a screen of this rate."""
        self._connection.record("set_rate", fps)
        self._connection.call("setRate", fps)

    def leave_unpainted(self, spans: Sequence[range]) -> None:
        """Spares this page's 2D canvases the painting of these frames. Look no sooner than 60 frames after a span."""
        self.owes_paint = False
        self._connection.call("leaveUnpainted", [(each.start - self.frame, each.stop - self.frame) for each in spans])

    def calibrate(self) -> float:
        """The milliseconds that a fixed loop takes in this page just now."""
        return float(self._connection.call("calibrate") or 0)

    def pay_in_full(self, on: bool) -> None:
        """While on, an engine is not spared the draws of frames that nobody sees, so `work` is all that it does."""
        self._connection.call("payInFull", on)

    def _work_left(self) -> float | None:
        """In milliseconds, as the page counts it."""
        return 1000 * self.budget.left() if self.budget else None

    def _absorb(self, reply: dict[str, Any]) -> list[CameraPose | None]:
        if reply["webgpu"] and not self._shows_webgpu:
            raise NeedsWebGpuError
        poses = [CameraPose.from_numbers(numbers) if numbers else None for numbers, _, _ in reply["frames"]]
        self.pose = poses[-1]
        self.frame += len(poses)
        self.work += [FrameCost(computing, waiting) for _, computing, waiting in reply["frames"]]
        self._connection.set_locked(reply["locked"])
        self.activity, self.meshes = reply["activity"], reply["meshes"]
        if self.budget:
            self.budget.spent += reply["work"] / 1000
        self.context_menus = max(self.context_menus, reply["contextMenus"])
        self.context_lost |= reply["contextLost"]
        self.owes_paint |= reply["owesPaint"]
        return poses
