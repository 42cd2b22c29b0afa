"""Reads the number that stands beside a label on the screen."""

import re

from playproof.browser.screen import Item, Screen

NUMBER = r"(?:(?<![\w)])[-−])?\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+:[0-5]\d|(?:(?<![\w)])[-−])?\d+(?:\.\d+)?"
ALONE = re.compile(rf"[^\w]*?[x×]?\s*({NUMBER})(?:\s*/\s*\d+)?\s*\w?\W*")
# Pixels between a label and a number that is written apart from it.
FARTHEST = 200


def read_number(screen: Screen, label: str) -> float | None:
    """As in "Score: 1,200", "3 lives", or a label with its number to the right or below. A time is its seconds."""
    label = " ".join(label.split()).rstrip(":") or label
    word = rf"(?<![^\W\d]){re.escape(label)}(?![^\W\d])" if label.isascii() else re.escape(label)
    # "Score" is not "High score", where the screen has both.
    labelled = sorted(
        ((found, item) for item in screen.items for found in re.finditer(word, item.text, re.IGNORECASE)),
        key=lambda pair: (bool(re.search(r"[^\W\d][ -]$", pair[1].text[: pair[0].start()])), len(pair[1].text)),
    )
    for found, item in labelled:
        after = re.match(rf"[^\w,;|]*?[x×]?\s*({NUMBER})", item.text[found.end() :])
        before = re.search(rf"({NUMBER})\s*[x×]?\s*$", item.text[: found.start()])
        if number := after or before or (len(item.text) <= len(label) + 3 and _nearest(screen, item)):
            return _value(number[1])
    return None


def _nearest(screen: Screen, label: Item) -> re.Match[str] | None:
    def gap(item: Item) -> float:
        across = max(abs(item.x - label.x) - (item.width + label.width) / 2, 0)
        down = max(abs(item.y - label.y) - (item.height + label.height) / 2, 0)
        # A number follows its label more often than it goes before it.
        follows = item.x > label.x if down == 0 else item.y > label.y
        return FARTHEST if across and down else (across + 3 * down + 1) * (1 if follows else 4)

    numbers = [item for item in screen.items if ALONE.fullmatch(item.text) and gap(item) < FARTHEST]
    return ALONE.fullmatch(min(numbers, key=gap).text) if numbers else None


def _value(text: str) -> float:
    minutes, _, seconds = text.replace(",", "").replace("−", "-").rpartition(":")
    return 60 * float(minutes or 0) + float(seconds)
