"""Finds writing in a picture by its shapes, without reading it, for where no OCR is installed."""

from dataclasses import dataclass

import cv2
import numpy as np

from playproof.player.ocr import Box
from playproof.player.pictures import Mask, Pixels

# Pixels of a letter's height.
SHORTEST, TALLEST = 8, 300
# The brightnesses at which the picture is cut into shapes. A letter keeps its shape from one to the next.
LEVELS = range(20, 250, 20)
STEADY = 0.65
# A block or a ball fills nearly all of its outline. Most letters have a bay or a hole.
MOST_SOLID = 0.82
# A row of hearts or of invaders has one shape. Two letters differ in at least this share of their boxes.
DIFFERENT = 0.2
FEWEST_SHAPES = 3


@dataclass(frozen=True)
class Shape:
    """A patch of pixels that may be a letter."""

    left: int
    top: int
    pixels: Mask

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])

    @property
    def right(self) -> int:
        return self.left + int(self.pixels.shape[1])

    @property
    def is_like_a_letter(self) -> bool:
        points = cv2.findNonZero(self.pixels.astype(np.uint8))
        outline = cv2.fillConvexPoly(np.zeros(self.pixels.shape, np.uint8), cv2.convexHull(points), (1,))
        return bool(self.pixels.sum() <= MOST_SOLID * outline.sum())

    def follows(self, other: "Shape") -> bool:
        """Whether it could be the next letter in a line, on the same base."""
        low, high = sorted((self.height, other.height))
        drop = min(abs(self.top + self.height - other.top - other.height), abs(self.top - other.top))
        return high <= 1.6 * low and drop <= 1 + 0.08 * high and -0.15 * high <= self.left - other.right <= 0.9 * high


def find_lettering(pixels: Pixels, letters: int) -> Box | None:
    """A row of at least so many letters."""
    for channel in (cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), pixels[..., 2], pixels[..., 0]):
        for brightness in (channel, 255 - channel):
            for level in LEVELS:
                shapes = _shapes(np.asarray(brightness > level), np.asarray(brightness > level + LEVELS.step))
                for row in _rows(shapes):
                    if len(row) >= letters and _is_writing(row):
                        return Box(row[0].left, row[0].top, row[-1].right, row[0].top + row[0].height)
    return None


def _shapes(mask: Mask, core: Mask) -> list[Shape]:
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    widths, heights = boxes[:, cv2.CC_STAT_WIDTH], boxes[:, cv2.CC_STAT_HEIGHT]
    shapes = []
    for label in np.flatnonzero((heights >= SHORTEST) & (heights <= TALLEST) & (widths <= 2 * heights)):
        left, top, width, height, area = map(int, boxes[label])
        box = np.s_[top : top + height, left : left + width]
        own = labels[box] == label
        if label and core[box][own].sum() >= STEADY * area:
            shapes.append(Shape(left, top, own))
    return shapes


def _rows(shapes: list[Shape]) -> list[list[Shape]]:
    rows: list[list[Shape]] = []
    for shape in sorted(shapes, key=lambda shape: shape.left):
        if row := next((row for row in rows if shape.follows(row[-1])), None):
            row.append(shape)
        else:
            rows.append([shape])
    return rows


def _is_writing(row: list[Shape]) -> bool:
    letters = [shape for shape in row if shape.is_like_a_letter]
    distinct: list[Mask] = []
    for shape in letters:
        small = np.asarray(cv2.resize(shape.pixels.astype(np.float32), (10, 14), interpolation=cv2.INTER_AREA) > 0.5)
        if all((small != other).mean() >= DIFFERENT for other in distinct):
            distinct.append(small)
    return len(distinct) >= FEWEST_SHAPES and len(letters) >= 0.6 * len(row)
