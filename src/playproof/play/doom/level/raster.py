"""A fine grid over the map: which sector each cell is in, and which lines a player standing there would touch."""

import numpy as np

from playproof.play.doom.level.arrays import Array, cross, norm, spread
from playproof.play.doom.level.layout import MapGeometry

# Maps are mostly drawn on a grid of 8, so cells' centres fall clear of the places where the player just fits.
CELL = 8
RADIUS = 16
# A map 32,000 units square. The largest of Freedoom's needs a tenth of this.
MOST_CELLS = 16_000_000
# Keeps a cell's centre from lying exactly on a line.
NUDGE = np.array([0.007, 0.013])
LONGEST_PIECE = 64


class Raster:
    def __init__(self, layout: MapGeometry) -> None:
        self._layout = layout
        points = np.concatenate([layout.start, layout.end])
        border = 8 * CELL
        self.origin = points.min(axis=0) // CELL * CELL - border
        self.columns, self.rows = (int(size) for size in (points.max(axis=0) + border - self.origin) // CELL + 1)
        if self.columns * self.rows > MOST_CELLS:
            raise ValueError(f"it covers more than the limit of {MOST_CELLS * CELL**2:,} square units")
        self.sector = self._fill()
        """Of each square, row by row. -1 outside the map."""

    def square(self, points: Array) -> Array:
        """The number of the square that each point is in. The border takes all that lies beyond it."""
        place = np.clip((points - self.origin) // CELL, 0, (self.columns - 1, self.rows - 1)).astype(int)
        squares: Array = place[..., 1] * self.columns + place[..., 0]
        return squares

    def centre(self, squares: Array) -> Array:
        centres: Array = (np.stack([squares % self.columns, squares // self.columns], axis=-1) + 0.5) * CELL
        centres += self.origin + NUDGE
        return centres

    def within(self, low: Array, high: Array) -> tuple[Array, Array]:
        """The squares whose centres lie in some boxes: each one's box, and its number."""
        limit = (self.columns - 1, self.rows - 1)
        first = np.clip(np.ceil((low - self.origin) / CELL - 0.5), 0, limit).astype(int)
        size = np.clip(np.floor((high - self.origin) / CELL - 0.5), 0, limit).astype(int) - first + 1
        box, place = spread(size.prod(axis=1))
        row, column = np.divmod(place, size[box, 0])
        return box, (first[box, 1] + row) * self.columns + first[box, 0] + column

    def touching(self, lines: Array) -> tuple[Array, Array]:
        """Pairs of a line and a square from which the player's box overlaps it. A pair may come twice."""
        start, along = self._layout.start[lines], self._layout.end[lines] - self._layout.start[lines]
        pieces = np.ceil(norm(along) / LONGEST_PIECE).astype(int)
        line, place = spread(pieces)
        step = along[line] / pieces[line, None]
        first = start[line] + step * place[:, None]
        last = first + step
        piece, squares = self.within(np.minimum(first, last) - RADIUS, np.maximum(first, last) + RADIUS)
        reach = RADIUS * np.abs(step).sum(axis=1)
        near = np.abs(cross(step[piece], self.centre(squares) - first[piece])) <= reach[piece]
        return lines[line[piece[near]]], squares[near]

    def _fill(self) -> Array:
        """Marks where each row crosses a line with the sector east of it, and carries that on along the row."""
        layout = self._layout
        start, end = ((points - self.origin - NUDGE) / CELL - 0.5 for points in (layout.start, layout.end))
        low = np.ceil(np.minimum(start[:, 1], end[:, 1])).astype(int)
        line, place = spread(np.ceil(np.maximum(start[:, 1], end[:, 1])).astype(int) - low)
        row, along = low[line] + place, (end - start)[line]
        x = start[line, 0] + (row - start[line, 1]) * along[:, 0] / along[:, 1]
        east = np.where(along[:, 1] > 0, layout.front[line], layout.back[line])
        order = np.argsort(row * self.columns + x, kind="stable")
        # An unclosed sector must not run on into the border.
        edges = np.arange(self.rows) * self.columns + self.columns - 4
        marks = np.concatenate([[0], (row * self.columns + np.ceil(x).astype(int))[order], edges])
        values = np.concatenate([[-1], east[order], np.full(self.rows, -1)]).astype(np.int16)
        order = np.argsort(marks, kind="stable")
        return np.repeat(values[order], np.diff(marks[order], append=self.rows * self.columns))
