"""Lines of sight, from one eye to many points at once."""

import numpy as np

from playproof.play.doom.level.arrays import Array, cross, spread
from playproof.play.doom.level.layout import MapGeometry

EYE, GUN = 41, 36


def visible(layout: MapGeometry, floor: Array, ceiling: Array, eye: Array, points: Array) -> Array:
    """Each line is tried only against the points within the angle that it covers."""
    seen = np.ones(len(points), bool)
    if not len(points):
        return seen
    rays = points - eye
    start, end = layout.start - eye[:2], layout.end - eye[:2]
    low, high = np.minimum(rays[:, :2].min(axis=0), 0), np.maximum(rays[:, :2].max(axis=0), 0)
    inside = (np.maximum(start, end) >= low) & (np.minimum(start, end) <= high)
    lines = np.flatnonzero(inside[:, 0] & inside[:, 1])
    start, end = start[lines], end[lines]

    bearings = np.arctan2(rays[:, 1], rays[:, 0])
    order = np.argsort(bearings)
    twice_round = np.concatenate([bearings[order], bearings[order] + 2 * np.pi])
    turn = cross(start, end)
    one, other = np.arctan2(start[:, 1], start[:, 0]), np.arctan2(end[:, 1], end[:, 0])
    first, last = np.where(turn > 0, one, other), np.where(turn > 0, other, one)
    begin = np.searchsorted(twice_round, first)
    finish = np.searchsorted(twice_round, np.where(last < first, last + 2 * np.pi, last), side="right")
    line, place = spread(np.where(np.abs(turn) < 1e-6, 0, finish - begin))
    point = order[(begin[line] + place) % len(points)]

    with np.errstate(divide="ignore", invalid="ignore"):
        share = turn[line] / cross(rays[point], (end - start)[line])
        height = eye[2] + share * rays[point, 2]
    bottom, top = layout.opening(lines[line], floor, ceiling)
    seen[point[(share > 0) & (share < 1) & ((height <= bottom) | (height >= top))]] = False
    return seen
