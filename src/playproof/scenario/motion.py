"""Finds the things that have moved between two pictures of a flat game."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from playproof.player.pictures import Mask, Pixels, changed, decode, edges

# Each as the lowest and highest hue in degrees, saturation and value.
COLOURS = {
    "red": ((-20, 15), (0.4, 1), (0.35, 1)),
    "orange": ((12, 45), (0.4, 1), (0.65, 1)),
    "brown": ((10, 45), (0.3, 1), (0.2, 0.7)),
    "yellow": ((38, 70), (0.35, 1), (0.6, 1)),
    "green": ((70, 170), (0.3, 1), (0.25, 1)),
    "cyan": ((165, 205), (0.3, 1), (0.5, 1)),
    "blue": ((190, 255), (0.35, 1), (0.35, 1)),
    "purple": ((250, 310), (0.3, 1), (0.3, 1)),
    "pink": ((295, 355), (0.15, 1), (0.65, 1)),
    "white": ((-20, 360), (0, 0.15), (0.85, 1)),
    "grey": ((-20, 360), (0, 0.2), (0.25, 0.85)),
    "gray": ((-20, 360), (0, 0.2), (0.25, 0.85)),
    "black": ((-20, 360), (0, 1), (0, 0.2)),
}
# Of a colour's strongest channel. JPEG smears colour more than it does brightness.
SAME_COLOUR = 32
EDGE_CONTRAST = 24
# Pixels. Less is a stroke of a letter, and more is scenery.
SMALLEST, LARGEST = 30, 90_000
SAME_PLACE = 1.5
MOST_THINGS = 600


@dataclass(frozen=True)
class Move:
    """How far a thing went, in pixels."""

    right: float
    down: float
    began: tuple[slice, slice]
    """The rows and columns that it took up at first."""

    @classmethod
    def between(cls, first: NDArray[np.float64], last: NDArray[np.float64], size: NDArray[np.float64]) -> Self:
        (left, top), (right, bottom) = np.maximum(first - size / 2, 0).astype(int), (first + size / 2).astype(int)
        return cls(float(last[0] - first[0]), float(last[1] - first[1]), (slice(top, bottom), slice(left, right)))


@dataclass(frozen=True)
class Things:
    """Patches of one colour, a row each."""

    places: NDArray[np.float64]
    sizes: NDArray[np.float64]
    colours: NDArray[np.float64]
    slack: float
    """The share by which a thing's width or height may change."""

    def like(self, others: "Things") -> Mask:
        """For each of these and each of the others, whether they could be the same thing."""
        ours, theirs = self.sizes[:, None], others.sizes[None]
        same_size = (abs(ours - theirs) <= 2 + self.slack * np.maximum(ours, theirs)).all(axis=2)
        return np.asarray(same_size & (abs(self.colours[:, None] - others.colours[None]).max(axis=2) <= SAME_COLOUR))


def movements(before: bytes, after: bytes, colour: str | None = None) -> list[Move]:
    """For a scene in which little moves. `colour` is a name in `COLOURS`, or #rrggbb."""
    if not (differs := changed(before, after)).any():
        return []
    moves = []
    for find in finders(colour):
        old, new = find(before, differs, colour), find(after, differs, colour)
        moves += [Move.between(old.places[one], new.places[other], old.sizes[one]) for one, other in pairs(old, new)]
    return moves


def finders(colour: str | None) -> list[Callable[[bytes, Mask, str | None], Things]]:
    """The ways to find things. A sprite changes its shape as it goes, and is better followed as all of its colour."""
    return [patches, _blobs] if colour else [patches]


def pairs(old: Things, new: Things) -> Iterator[tuple[int, int]]:
    """For each old thing that has left its place, its row and that of the new thing which it most likely is."""
    alike = old.like(new)
    shifts = new.places[None] - old.places[:, None]
    lengths = np.linalg.norm(shifts, axis=2)
    stayed = alike & (lengths <= SAME_PLACE)
    gone, came = ~stayed.any(axis=1), ~stayed.any(axis=0)
    for index in np.flatnonzero(gone & (alike & came).any(axis=1)):
        kin, arrivals = gone & (alike & alike[index]).any(axis=1), alike[index] & came
        # The cells of a piece look alike, and move on to each other's places: one short shift explains them all.
        for other in sorted(np.flatnonzero(alike[index]), key=lambda other: lengths[index, other])[:12]:
            fits = alike & (abs(shifts - shifts[index, other]).max(axis=2) <= 2 * SAME_PLACE)
            if fits[kin].any(axis=1).all() and fits[:, arrivals].any(axis=0).all():
                break
        else:
            other = min(np.flatnonzero(arrivals), key=lambda other: lengths[index, other])
        yield int(index), int(other)


def patches(jpeg: bytes, differs: Mask, colour: str | None) -> Things:
    """An empty cell seems to move against the piece that passes over it, so the ground's colour is left out."""
    pixels, inside = decode(jpeg), ~edges(jpeg, EDGE_CONTRAST)
    if colour:
        return _things(pixels, inside & has_colour(pixels, colour), differs, 0.2)
    ground = cv2.medianBlur(np.ascontiguousarray(pixels[::8, ::8]), 25)
    ground = cv2.resize(ground, pixels.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    is_ground = _within(cv2.absdiff(pixels, ground), (0, 0, 0), (EDGE_CONTRAST,) * 3)
    return _things(pixels, inside & ~is_ground, differs, 0.2)


def _blobs(jpeg: bytes, differs: Mask, colour: str | None) -> Things:
    assert colour
    pixels = decode(jpeg)
    joined = cv2.morphologyEx(has_colour(pixels, colour).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
    return _things(np.zeros_like(pixels), np.asarray(joined > 0), differs, 0.4)


def _things(pixels: Pixels, mask: Mask, differs: Mask, slack: float) -> Things:
    # Most of a picture is no thing, so all the work is done within the mask's box.
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    box = (slice(top, top + max(height, 1)), slice(left, left + max(width, 1)))
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(mask[box].astype(np.uint8), connectivity=4)
    boxes[:, :2] += (left, top)
    rows, columns = np.nonzero(mask[box])
    flat, areas, shades = labels[rows, columns], boxes[:, cv2.CC_STAT_AREA], pixels[box][rows, columns]
    touched = np.bincount(flat[differs[box][rows, columns]], minlength=count) > 0
    fit = [label for label in range(1, count) if SMALLEST <= areas[label] <= LARGEST]
    kept = sorted(fit, key=lambda label: (not touched[label], -areas[label]))[:MOST_THINGS]
    sums = np.stack([np.bincount(flat, shades[:, channel], count) for channel in range(3)], axis=1)
    sizes = boxes[kept, 2:4].astype(float)
    # The middle of its box stays still when something passes in front of it, which its centre of mass would not.
    return Things(boxes[kept, :2] + sizes / 2, sizes, sums[kept] / areas[kept, None], slack)


def has_colour(pixels: Pixels, colour: str) -> Mask:
    if colour.startswith("#"):
        wanted = np.array(list(bytes.fromhex(colour[1:]))[::-1])
        return _within(pixels, wanted - SAME_COLOUR, wanted + SAME_COLOUR)
    # In bytes, a full turn of hue is 256. A range that begins below zero goes on at the top.
    shades, turn = cv2.cvtColor(pixels, cv2.COLOR_BGR2HSV_FULL), (256, 0, 0)
    lowest, highest = np.transpose(COLOURS[colour]) * (256 / 360, 255, 255)
    return _within(shades, lowest, highest) | _within(shades, lowest + turn, highest + turn)


def _within(image: cv2.typing.MatLike, lowest: ArrayLike, highest: ArrayLike) -> Mask:
    """Where all three channels are within their bounds."""
    return np.asarray(cv2.inRange(image, np.asarray(lowest, float), np.asarray(highest, float)) > 0)
