"""Finds the lines of text in a picture with RapidOCR, and gives the chances of each character in them."""

import os
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.util import find_spec
from typing import Any

import cv2
import numpy as np

from playproof.player.pictures import Pixels

Chances = dict[str, float]
"""What one character may be, in capitals and without accents."""

# Lines are looked for in copies of about so many pixels, since the model misses a few at any one size.
SEARCHED_PIXELS = (600_000, 230_000)
MOST_ENLARGED = 3
MOST_LINES = 60
LINE_HEIGHT = 48
# In heights of a line: the widest gap within it, and how far it is followed beyond what was found.
WIDEST_GAP, FARTHEST_END = 1.0, 3
INK_TOLERANCE = 40
CERTAIN = 0.97
# Each way to show a line to the model: how much it is widened, and its margin above and below. The model learnt from
# print, and reads a coarse pixel font differently in each.
RENDERINGS = ((1.3, 0.2), (1.0, 0.0), (0.8, 0.1), (1.6, 0.05), (1.2, 0.4))


@dataclass(frozen=True)
class Box:
    left: int
    top: int
    right: int
    bottom: int

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)


@dataclass(frozen=True)
class Glyph:
    """One character of a line."""

    chances: Chances
    place: float
    """As a share of the line's width."""
    follows_space: bool
    is_small: bool = False


def has_ocr() -> bool:
    return bool(find_spec("rapidocr") and find_spec("onnxruntime"))


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Or ONNX Runtime reports to its makers.
    from rapidocr import RapidOCR

    engine = RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Det.limit_side_len": 32,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,  # There is a browser for each core.
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        }
    )
    engine.recognize_txt([np.zeros((LINE_HEIGHT, LINE_HEIGHT, 3), np.uint8)])  # This loads the model.
    return engine


def folded(text: str) -> str:
    """In capitals, without accents."""
    parts = unicodedata.normalize("NFKD", text)
    return unicodedata.normalize("NFC", "".join(part for part in parts if not "\u0300" <= part <= "\u036f")).upper()


@cache
def alphabet() -> tuple[str, ...]:
    """The character of each of the model's outputs. The first stands for none."""
    return ("", *(folded(character)[:1] for character in _engine().text_rec.postprocess_op.character[1:]))


def find_lines(pixels: Pixels) -> list[tuple[Box, list[Glyph]]]:
    edges = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).max(axis=2) > INK_TOLERANCE / 2
    left, top, width, height = cv2.boundingRect(edges.astype(np.uint8))
    if not width:
        return []
    margin = max(width, height) // 4
    left, top = max(left - margin, 0), max(top - margin, 0)
    used = pixels[top : top + height + 2 * margin, left : left + width + 2 * margin]
    boxes, taken = list[Box](), np.zeros(pixels.shape[:2], bool)
    for area in SEARCHED_PIXELS:
        scale = min((SEARCHED_PIXELS[0] / used[..., 0].size) ** 0.5, MOST_ENLARGED) * (area / SEARCHED_PIXELS[0]) ** 0.5
        manner = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
        found = _engine()(cv2.resize(used, None, fx=scale, fy=scale, interpolation=manner), use_rec=False).boxes
        for each in [] if found is None else found[:MOST_LINES]:
            corners = np.rint(each / scale + (left, top)).astype(int)
            box = Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
            if taken[box.area].mean() < 0.4:
                boxes.append(_followed(pixels, box))
                taken[boxes[-1].area] = True
    crops = [(box, pixels[box.area]) for box in _joined(boxes)]
    return [(box, _read_line(crop.tobytes(), crop.shape)) for box, crop in crops]


def _ground_of(crop: Pixels) -> Any:
    return np.median(np.concatenate([crop[0], crop[-1]]), axis=0)


def _followed(pixels: Pixels, box: Box) -> Box:
    """The box, with any ink of its colour that lies just beyond its ends. A lone digit is often missed."""
    band = pixels[box.top : box.bottom]
    own = band[:, box.left : box.right].reshape(-1, 3)
    contrast = np.linalg.norm(own - _ground_of(band[:, box.left : box.right]), axis=1)
    ink = np.median(own[contrast >= np.percentile(contrast, 93)], axis=0)
    is_ink = np.linalg.norm(band - ink, axis=2) < INK_TOLERANCE
    columns = np.flatnonzero(is_ink.any(axis=0) & ~is_ink[0] & ~is_ink[-1])
    runs = np.split(columns, np.flatnonzero(np.diff(columns) > WIDEST_GAP * box.height) + 1)
    strokes = np.concatenate([[], *(run for run in runs if len(run) and run[0] < box.right and run[-1] > box.left)])
    strokes = np.array([at for at in strokes.astype(int) if is_ink[:, at].mean() > 0.25] or [box.left + box.height])
    reach, margin = FARTHEST_END * box.height, box.height // 4
    left = int(strokes[0]) - margin if box.left - reach < strokes[0] < box.left else box.left
    right = int(strokes[-1]) + margin if box.right < strokes[-1] < box.right + reach else box.right
    return Box(max(left, 0), box.top, min(right, pixels.shape[1]), box.bottom)


def _joined(boxes: list[Box]) -> list[Box]:
    lines: list[Box] = []
    for box in sorted(boxes, key=lambda box: box.left):
        for index, line in enumerate(lines):
            top, bottom = min(line.top, box.top), max(line.bottom, box.bottom)
            if box.left < line.right and bottom - top < 1.6 * min(line.height, box.height):
                lines[index] = Box(line.left, top, max(line.right, box.right), bottom)
                break
        else:
            lines.append(box)
    return lines


@lru_cache(maxsize=512)
def _read_line(data: bytes, shape: tuple[int, ...]) -> list[Glyph]:
    """A line that is not certain is read in each rendering. Those that agree on its length have an equal say."""
    crop, readings = np.frombuffer(data, np.uint8).reshape(shape), []
    for rendering in RENDERINGS:
        readings.append(_glyphs(_rendered(crop, *rendering)))
        if readings[0] and all(max(glyph.chances.values()) >= CERTAIN for glyph in readings[0]):
            break
    lengths = Counter(map(len, readings))
    agreed = [each for each in readings if len(each) == max(lengths, key=lambda length: (lengths[length], length))]
    return [
        Glyph(
            {key: sum(each.chances.get(key, 0) for each in same) / len(same) for one in same for key in one.chances},
            same[0].place,
            any(each.follows_space for each in same),
            all(each.is_small for each in same),
        )
        for same in zip(*agreed, strict=True)
    ]


def _rendered(crop: Pixels, widened: float, margin: float) -> Any:
    above, beside = int(margin * len(crop)), len(crop) // 4
    image = cv2.copyMakeBorder(crop, above, above, beside, beside, cv2.BORDER_CONSTANT, value=_ground_of(crop))
    height, width = image.shape[:2]
    size = (max(int(widened * width * LINE_HEIGHT / height), LINE_HEIGHT), LINE_HEIGHT)
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if height > LINE_HEIGHT else cv2.INTER_CUBIC)


def _glyphs(image: Pixels) -> list[Glyph]:
    """The model gives chances for each narrow slice of the line. Neighbours that agree are one character."""
    [slices] = _engine().text_rec.session((image.transpose(2, 0, 1)[None] / 127.5 - 1).astype(np.float32))
    glyphs, before, spaced = list[Glyph](), "", False
    for index, scores in enumerate(slices):
        chances: Chances = defaultdict(float)
        for output in np.flatnonzero(scores > 1e-4):
            chances[alphabet()[output]] += float(scores[output])
        none, space = chances.pop("", 0), chances.pop(" ", 0)
        best = max(chances, key=chances.__getitem__) if none + space < 0.5 and chances else ""
        if best and best != before:
            shares = {key: chance / (1 - none - space) for key, chance in chances.items()}
            is_small = _engine().text_rec.postprocess_op.character[scores[1:].argmax() + 1].islower()
            glyphs.append(Glyph(shares, index / len(slices), spaced, is_small))
        before, spaced = best, not best and (spaced or space > 0.4)
    return glyphs
