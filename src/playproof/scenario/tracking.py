"""Follows things through a run of pictures.

In a scene that scrolls, two pictures cannot tell a brick from the next one, or a coin that left from one that came.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from playproof.player.pictures import changed
from playproof.scenario.motion import LARGEST, SAME_PLACE, SMALLEST, Move, Things, finders, pairs, patches
from playproof.scenario.watching import Watch

MOST_PICTURES, FEWEST_FRAMES_APART = 30, 2
# Pixels a frame: the most by which a thing is taken to change its speed.
FASTEST = 25
# Pixels. A thing that has others like it is not followed through a longer jump than this.
LARGEST_CELL = 64
# A patch that is in fewer pictures is a flicker at the edge of a colour.
FEWEST_SIGHTINGS = 3
# A scene scrolls, or is as hard to follow, if this share of it changes, or things have moved this many pixels apart.
BUSY_SHARE, BUSY_SPREAD = 0.1, 300


@dataclass
class Track:
    """The path of one thing through a run of pictures."""

    first: NDArray[np.float64]
    size: NDArray[np.float64]
    last: NDArray[np.float64]
    speed: NDArray[np.float64] | None = None
    """In pixels a frame, or None for a thing that has only just come into sight."""
    sightings: int = 1
    jumped: bool = False


def is_busy(before: bytes, after: bytes) -> bool:
    """Whether so much has moved that pairing the things of two pictures would be a guess."""
    differs = changed(before, after)
    if differs.mean() > BUSY_SHARE:
        return True
    old, new = patches(before, differs, None), patches(after, differs, None)
    gone = old.places[[index for index, _ in pairs(old, new)]]
    return len(gone) >= 3 and bool(np.ptp(gone, axis=0).max() > BUSY_SPREAD)


def drawn_moves(watch: Watch, looks: Collection[int] | None) -> list[Move] | None:
    """How far each thing of these looks went, by the game's own drawing. None if what moves is within its pictures."""
    sized = [trail for trail in watch.trails if SMALLEST <= trail.first.width * trail.first.height <= LARGEST]
    moved = [
        trail for trail in sized if math.dist((trail.first.x, trail.first.y), (trail.last.x, trail.last.y)) > SAME_PLACE
    ]
    if not moved or (looks is not None and not looks):
        return None
    ends = [(trail.first, trail.last) for trail in moved if looks is None or not trail.looks.isdisjoint(looks)]
    return [Move.between(np.array([a.x, a.y]), np.array([b.x, b.y]), np.array([a.width, a.height])) for a, b in ends]


def frames_to_follow(first: int, last: int) -> range:
    """The frames between two pictures at which more are needed."""
    apart = max(FEWEST_FRAMES_APART, math.ceil((last - first) / MOST_PICTURES))
    return range(first + 1, last, apart)


def tracked_moves(pictures: Sequence[tuple[int, bytes]], colour: str | None) -> list[Move]:
    """How far each thing went while it was in sight. The pictures are in order, each with its frame."""
    differs = changed(pictures[0][1], pictures[-1][1])
    tracks: list[Track] = []
    for find in finders(colour):
        frame, old = pictures[0][0], find(pictures[0][1], differs, colour)
        live = [Track(place, size, place, np.zeros(2)) for place, size in zip(old.places, old.sizes, strict=True)]
        tracks += live
        for later, jpeg in pictures[1:]:
            new = find(jpeg, differs, colour)
            live = _advance(live, old, new, later - frame)
            tracks += [track for track in live if track.speed is None]
            frame, old = later, new
    real = (track for track in tracks if track.jumped or track.sightings >= FEWEST_SIGHTINGS)
    moved = (track for track in real if np.linalg.norm(track.last - track.first) > SAME_PLACE)
    return [Move.between(track.first, track.last, track.size) for track in moved]


def _advance(live: Sequence[Track], old: Things, new: Things, frames: int) -> list[Track]:
    """The track of each new thing: that of the old thing which was heading for its place, or else a fresh one."""
    tracks = [Track(place, size, place) for place, size in zip(new.places, new.sizes, strict=True)]
    if not live or not tracks:
        return tracks
    speeds = np.array([np.zeros(2) if track.speed is None else track.speed for track in live])
    expected, alike = old.places + frames * speeds, old.like(new)
    misses = np.where(alike, np.linalg.norm(new.places[None] - expected[:, None], axis=2), np.inf)
    misses[alike & (np.linalg.norm(new.places[None] - old.places[:, None], axis=2) <= SAME_PLACE)] = 0  # It stopped.
    lost = set(range(len(live)))
    for index, other in enumerate(misses.argmin(axis=1)):
        if misses[:, other].argmin() == index and misses[index, other] <= FASTEST * frames:
            step = new.places[other] - live[index].last
            live[index].speed = step / frames if np.linalg.norm(step) > SAME_PLACE else np.zeros(2)
            live[index].last, tracks[other] = new.places[other], live[index]
            live[index].sightings += 1
            lost.remove(index)
    # A thing that stood still may be put somewhere else, as on a grid. One that was on its way out has been replaced.
    still = {index for index in lost if live[index].speed is not None and not speeds[index].any()}
    for index, other in pairs(old, new) if still else ():
        is_alone = alike[index].sum() == alike[:, other].sum() == 1
        if index in still and (is_alone or np.linalg.norm(new.places[other] - old.places[index]) <= LARGEST_CELL):
            live[index].last, live[index].jumped = new.places[other], True
            if tracks[other].speed is None:
                tracks[other] = live[index]
    return tracks
