"""The camera of a WebGL game, and the shape of the world before it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class CameraPose:
    """A camera, in the world's own axes and units, whichever way is up and whatever its handedness."""

    eye: Vector
    right: Vector
    up: Vector
    forward: Vector
    half_width: float
    """The tangent of half the horizontal field of view."""
    half_height: float

    @classmethod
    def from_numbers(cls, numbers: list[float]) -> Self:
        eye, right, up, forward = np.array(numbers[:12], dtype=np.float64).reshape(4, 3)
        return cls(eye, right, up, forward, *numbers[12:])


@dataclass(frozen=True, eq=False)
class DepthMap:
    """A small picture of distances. The middle pixel lies on the crosshair."""

    pose: CameraPose
    depth: NDArray[np.float32]
    """Along the view's axis. Infinite where nothing solid was drawn."""

    @cached_property
    def offsets(self) -> Vector:
        """From the eye to each point, in the world's axes. NaN where there is none."""
        rows, columns = self.depth.shape
        across = ((np.arange(columns) + 0.5) * 2 / columns - 1)[None, :, None] * self.pose.half_width
        upward = (1 - (np.arange(rows) + 0.5) * 2 / rows)[:, None, None] * self.pose.half_height
        rays = self.pose.forward + across * self.pose.right + upward * self.pose.up
        return np.asarray(rays * np.where(np.isfinite(self.depth), self.depth, np.nan)[..., None])

    @property
    def aimed(self) -> float:
        """The distance to what is under the crosshair."""
        row, column = (size // 2 for size in self.depth.shape)
        return float(np.median(self.depth[row - 1 : row + 2, column - 1 : column + 2]))
