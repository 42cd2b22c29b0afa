"""Draws the sprites of vehicles, fixtures and items from their parts, since Freedoom has none like them."""

import math
import struct
import zlib
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from playproof.play.assignment import ThingRole
from playproof.play.doom.missions.stock import Part, ThingTemplate

Floats = NDArray[np.float32]
# A sprite's frames: as it stands, once it has been worked, and wrecked.
LAMPS = {"A": "#ff3020", "B": "#30ff40", "C": "#101010"}
ROUND_ABOUT = {"post": 2, "wheel": 1, "drum": 0}
FACETS = 12
LOOKING_DOWN = math.radians(7)
PNG_HEADER = 33


def detail(template: ThingTemplate) -> int:
    """Pixels to a map unit."""
    return 2 if template.radius <= 20 else 1


@cache
def pictures(template: ThingTemplate) -> dict[str, bytes]:
    """PNGs, by the frame and rotation that end a sprite's name. A small thing looks the same from every side."""
    frames = "ABC" if template.role is ThingRole.FIXTURE else "A"
    is_small = template.height <= 20 or template.radius <= 10
    turns = {"0": 12} if is_small else {str(turn + 1): 45 * turn for turn in range(8)}
    drawn = {}
    for rotation, degrees in turns.items():
        part, shade = _trace(template, math.radians(degrees))
        for frame in frames:
            colours = [bytes.fromhex(each[4].replace("lamp", LAMPS[frame])[1:])[::-1] for each in template.parts]
            palette = np.array([list(colour) for colour in colours]) * (0.3 if frame == "C" else 1)
            colour = np.clip(palette[part] * shade[..., None], 0, 255)
            drawn[frame + rotation] = _png(np.dstack([colour, 255 * (part >= 0)]).astype(np.uint8))
    return drawn


def _trace(template: ThingTemplate, turn: float) -> tuple[NDArray[np.int64], Floats]:
    """The part that each pixel shows, or -1, and how brightly it is lit."""
    flat = np.array([math.cos(turn), math.sin(turn), 0])
    towards = flat * math.cos(LOOKING_DOWN) + [0, 0, math.sin(LOOKING_DOWN)]
    right = np.array([-flat[1], flat[0], 0])
    up = np.cross(towards, right)
    light = 0.55 * towards - 0.5 * right + 0.65 * up
    ends = np.array([(x, y, z) for _, xs, ys, zs, _ in template.parts for x in xs for y in ys for z in zs])
    half, pixel = math.ceil(np.abs(ends @ right).max()), 1 / detail(template)
    columns = np.arange(-half, half, pixel, dtype=np.float32) + pixel / 2
    rows = np.arange((ends @ up).max(), min((ends @ up).min(), 0), -pixel, dtype=np.float32)
    nearest = np.full((len(rows), len(columns)), -np.inf, np.float32)
    part, shade = np.full(nearest.shape, -1), np.zeros_like(nearest)
    for number, solid in enumerate(template.parts):
        normals, offsets = _planes(solid)
        facing = normals @ towards + 1e-6
        across, down = np.outer(normals @ right, columns), np.outer(normals @ up, rows)
        depths = (offsets[:, None, None] - across[:, None, :] - down[:, :, None]) / facing[:, None, None]
        front = depths[facing > 0].min(axis=0)
        hit = (front > depths[facing < 0].max(axis=0)) & (front > nearest)
        lit = 0.62 + 0.5 * normals[facing > 0] @ light
        nearest[hit], part[hit], shade[hit] = front[hit], number, lit[depths[facing > 0].argmin(axis=0)][hit]
    grain = np.random.default_rng(0).uniform(0.93, 1.07, shade.shape)
    return part, (shade * grain).astype(np.float32)


def _planes(part: Part) -> tuple[Floats, Floats]:
    """A solid is where `normal . point <= offset` for each of its planes."""
    shape, *spans, _ = part
    bounds = np.array(spans)
    centre, half = bounds.mean(axis=1), np.ptp(bounds, axis=1) / 2
    normals = np.vstack([np.eye(3), -np.eye(3)])
    reaches = np.tile(half, 2)
    if shape in ROUND_ABOUT:
        angles = np.arange(FACETS) * math.tau / FACETS
        ring = np.insert(np.column_stack([np.cos(angles), np.sin(angles)]), ROUND_ABOUT[shape], 0, axis=1)
        normals, reaches = np.vstack([normals, ring]), np.append(reaches, np.linalg.norm(ring * half, axis=1))
    return normals.astype(np.float32), (normals @ centre + reaches).astype(np.float32)


def _png(picture: NDArray[np.uint8]) -> bytes:
    """With the chunk that tells the engine where its feet are."""
    png = cv2.imencode(".png", picture)[1].tobytes()
    grab = b"grAb" + struct.pack(">ii", picture.shape[1] // 2, picture.shape[0])
    return png[:PNG_HEADER] + struct.pack(">I", 8) + grab + struct.pack(">I", zlib.crc32(grab)) + png[PNG_HEADER:]
