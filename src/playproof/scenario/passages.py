"""Finds a phrase among the passages of text on the screen."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from playproof.browser.screen import Item

Words = Sequence[Item]
"""The passages in sight, each with its place."""

# A letter of a script that puts spaces between its words. Chinese, Japanese, Korean and Thai words may end anywhere.
LETTER = r"[^\W\d_\u0e00-\u0eff\u1100-\u11ff\u2e80-\ud7ff]"
# In heights of the text: the widest gap between two letters of a word, and between two words of a line.
LETTER_GAP, WORD_GAP = 0.6, 1.5
MOST_QUOTED = 300


def screen_says(words: Words) -> str:
    texts = dict.fromkeys(" ".join(item.text.split()) for item in spelt_out(words) if item.text)
    return " / ".join(texts)[:MOST_QUOTED] or "nothing"


def has_phrase(texts: Iterable[str], phrase: str) -> bool:
    """In any case of letters, and as whole words and numbers: "Score: 1" is not in "Score: 150"."""
    words = _plain(phrase).split()
    pattern = re.escape(words[0])
    for before, word in pairwise(words):
        pattern += (r"\s+" if before[-1].isdigit() and word[0].isdigit() else r"\s*") + re.escape(word)
    first, last = words[0][0], words[-1][-1]
    if first.isdigit():
        pattern = rf"(?<!\d)(?<!\d[.,:])(?<!(?<![\w)])[-−]){pattern}"
    elif re.match(LETTER, first):
        pattern = rf"(?<!{LETTER}){pattern}"
    if last.isdigit():
        pattern += r"(?![.,:]?\d)"
    elif re.match(LETTER, last):
        pattern += rf"(?!{LETTER})"
    return any(re.search(pattern, _plain(text)) for text in texts)


def readings(words: Words) -> list[str]:
    """Each line as a player reads it, however many pieces the game wrote it in, and each with the line below it."""
    lines = _joined(spelt_out(words), WORD_GAP, " ")
    stacked = [f"{upper.text} {lower.text}" for upper in lines for lower in lines if _is_below(lower, upper)]
    return [*(line.text for line in lines), *stacked]


def spelt_out(words: Words) -> list[Item]:
    """The passages, with the letters and digits that were written one at a time put together."""
    single = [item for item in words if len(item.text) == 1]
    return [*(item for item in words if len(item.text) != 1), *_joined(single, LETTER_GAP, "")]


def _joined(items: Words, widest: float, separator: str) -> list[Item]:
    lines: list[Item] = []
    for item in sorted(items, key=_left):
        if any(line.text.endswith(item.text) and _is_shadow(item, line) for line in lines):
            continue
        for index, line in enumerate(lines):
            height = max(line.height, item.height, 1)
            if abs(line.y - item.y) <= 0.6 * height and -0.2 <= (_left(item) - _right(line)) / height <= widest:
                left, right, text = _left(line), _right(item), f"{line.text}{separator}{item.text}"
                lines[index] = replace(item, text=text, x=(left + right) / 2, width=right - left, height=height)
                break
        else:
            lines.append(item)
    return lines


def _is_shadow(item: Item, line: Item) -> bool:
    """Games write a text twice, a little apart, for a shadow or an outline."""
    return abs(_right(item) - _right(line)) < min(item.width / 2, 8) and abs(item.y - line.y) < item.height / 2


def _is_below(lower: Item, upper: Item) -> bool:
    height = max(lower.height, upper.height)
    return 0.6 * height < lower.y - upper.y <= 2 * height and abs(lower.x - upper.x) < (lower.width + upper.width) / 2


def _left(item: Item) -> float:
    return item.x - item.width / 2


def _right(item: Item) -> float:
    return item.x + item.width / 2


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("\u2019", "'").casefold()
