"""Compares screenshots, and finds edges in them."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]

# JPEG moves a value by less than this.
NOISE = 12
CLIP_SIZE = (640, 360)
CLIP_FRAME_MS = 350
LAST_FRAME_MS = 1200


@lru_cache(maxsize=8)
def decode(jpeg: bytes) -> Pixels:
    """The pixels are shared between callers, and cannot be written to."""
    pixels = np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), np.uint8)
    pixels.flags.writeable = False
    return pixels


def size_of(picture: bytes) -> tuple[int, int] | None:
    """Width and height. None if it is no picture."""
    pixels = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR) if picture else None
    return None if pixels is None else (pixels.shape[1], pixels.shape[0])


def _strongest(image: cv2.typing.MatLike) -> Pixels:
    blue, green, red = cv2.split(image)
    return np.asarray(cv2.max(cv2.max(blue, green), red), np.uint8)


def changed(before: bytes, after: bytes, by: int = NOISE) -> Mask:
    return _strongest(cv2.absdiff(decode(before), decode(after))) > by


def edges(jpeg: bytes, contrast: int) -> Mask:
    return _strongest(cv2.morphologyEx(decode(jpeg), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))) > contrast


def grown(mask: Mask, pixels: int) -> Mask:
    return np.asarray(cv2.dilate(mask.astype(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)) > 0)


def around_centre(mask: Mask, radius: int) -> Mask:
    row, column = (size // 2 for size in mask.shape)
    return mask[row - radius : row + radius, column - radius : column + radius]


def distances_picture(depth: NDArray[np.float32], farthest: float) -> bytes:
    """A JPEG of a depth map, in which what is nearer is lighter."""
    grey = (255 * (1 - np.clip(depth / farthest, 0, 1))).astype(np.uint8)
    return cv2.imencode(".jpg", cv2.resize(grey, None, fx=8, fy=8, interpolation=cv2.INTER_NEAREST))[1].tobytes()


def clip(pictures: Sequence[bytes], frame_ms: int = CLIP_FRAME_MS) -> bytes:
    """The pictures as an animated WebP."""
    animation = cv2.Animation()
    animation.frames = [cv2.resize(decode(picture), CLIP_SIZE, interpolation=cv2.INTER_AREA) for picture in pictures]
    animation.durations = [*[frame_ms] * (len(pictures) - 1), LAST_FRAME_MS]
    return bytes(cv2.imencodeanimation(".webp", animation, [cv2.IMWRITE_WEBP_QUALITY, 50])[1])
