"""Reads the number that stands beside a label on the screen."""

import re

from playproof.browser.screen import Item
from playproof.player.spelling import UNREAD
from playproof.scenario.passages import LETTER, Words, spelt_out

SIGN = r"(?:(?<![\w)])[-−])?"
# As in "1.5k" and "2.5M". With no point, "100M" is as likely to be metres.
MULTIPLE = r"\d+(?:\.\d+)?[kK]\b|\d+\.\d+[MB]\b"
NUMBER = rf"\d+(?::[0-5]\d)+(?:\.\d+)?|{SIGN}(?:{MULTIPLE}|\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d+(?:\.\d+)?)"
MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9}
# A number with what may trail it: "3/5", "30s", "80%".
AMOUNT = re.compile(rf"({NUMBER})(?:\s*/\s*\d+)?(?:%|[a-z]{{1,2}}\b)?")
ALONE = re.compile(rf"[^\w]*?[x×]?\s*({NUMBER})(?:\s*/\s*\d+)?\s*\w?\W*")
COLON = r"(?<!\d)[:=]"
ICON = r"[\u2600-\u27bf\U0001f300-\U0001faff]\ufe0f?"
# What parts one reading from the next. A row of hearts or stars is a reading of its own.
BREAK = re.compile(rf"[;|·•\n]|,(?!\d{{3}})|{ICON}\s?(?={ICON})")
# Pixels between a label and a number that is written apart from it.
FARTHEST = 200


class AmbiguousNumberError(Exception):
    """A label stands between two numbers, and either may be its own. The message says which."""


def read_number(words: Words, label: str) -> float | None:
    """As in "Score: 1,200", "3 lives", or a label with its number to the right or below. A time is its seconds."""
    label = " ".join(label.split()).rstrip(":") or label
    spaced = r"\s+".join(map(re.escape, label.split()))
    word = rf"(?<!{LETTER}){spaced}(?!{LETTER})" if re.search(LETTER, label) else spaced
    items = spelt_out(words)
    labelled = [(found, item) for item in items for found in re.finditer(word, item.text, re.IGNORECASE)]
    for found, item in sorted(labelled, key=lambda pair: _rank(pair[0])):
        if re.match(rf"\W*{UNREAD}", item.text[found.end() :]):
            return None
        number = _in_line(found) or (len(item.text.strip()) <= len(label) + 3 and _apart(items, item))
        if number:
            return _value(number)
    return None


def _rank(label: re.Match[str]) -> tuple[bool, int]:
    """Puts "Score" before "High score", where the screen has both."""
    return bool(re.search(r"[^\W\d]{2}[ -]$", label.string[: label.start()])), len(label.string)


def _in_line(label: re.Match[str]) -> str | None:
    left, rest = BREAK.split(label.string[: label.start()])[-1], label.string[label.end() :]
    right = BREAK.split(rest)[0]
    after = re.match(rf"\W*?[x×]?\s*({NUMBER})", right)
    below = re.fullmatch(rf"[:=\s]*\n\s*{AMOUNT.pattern}[ \t]*(?:\n.*)?", rest, re.DOTALL)
    before = re.search(rf"{AMOUNT.pattern}\s*[x×]?\s*$", left)
    if re.match(r"\s*[:=]", right):
        return number[1] if (number := after or below) else None
    if after and before:
        return before[1] if _numbers_lead(left, label[0], right) else after[1]
    return number[1] if (number := after or before or below) else None


def _numbers_lead(left: str, label: str, right: str) -> bool:
    """For a label between two numbers: whether the line runs "3 lives 120 coins", and not "Lives 3 Coins 120"."""
    if re.search(rf"{COLON}\s*{AMOUNT.pattern}\s*$", left) or re.match(r"\s*[x×]", right):
        return False
    # The readings that have a colon are whole, and say nothing of the others.
    left = re.sub(rf".*{COLON}\s*{AMOUNT.pattern}", "", left)
    right = re.sub(rf"\S+\s*{COLON}.*", "", right)
    opening, closing = AMOUNT.split(left)[0], AMOUNT.split(right)[-1]
    opens_with_word, closes_with_word = (bool(re.search(r"[^\W\d]", end)) for end in (opening, closing))
    if opens_with_word != closes_with_word:
        return closes_with_word
    # As in "Level 2 Score 50 Paused", and in "You have 3 lives 120 coins".
    if label.istitle() or (label.islower() and opening != opening.lower()):
        return label.islower()
    line = " ".join(f"{left}{label}{right}".split())
    raise AmbiguousNumberError(f"In '{line}', the number on either side of '{label}' may be its own.")


def _apart(items: Words, label: Item) -> str | None:
    """The number of a label that is written by itself. In a row such as "3", "lives", "120", "coins", numbers lead."""
    row = sorted((item for item in items if abs(item.y - label.y) < label.height / 2), key=lambda item: item.x)
    numbers, labels = [ALONE.fullmatch(item.text) for item in row[::2]], row[1::2]
    in_pairs = len(row) % 2 == 0 and all(numbers) and not any(re.search(r"[\d:]", item.text) for item in labels)
    if in_pairs and len(labels) > 1 and label in labels and (number := numbers[labels.index(label)]):
        return number[1]
    return _nearest(items, label)


def _nearest(items: Words, label: Item) -> str | None:
    def gap(item: Item) -> float:
        across = max(abs(item.x - label.x) - (item.width + label.width) / 2, 0)
        down = max(abs(item.y - label.y) - (item.height + label.height) / 2, 0)
        # A number follows its label more often than it goes before it.
        follows = item.x > label.x if down == 0 else item.y > label.y
        return FARTHEST if across and down else (across + 3 * down + 1) * (1 if follows else 4)

    numbers = [(gap(item), found[1]) for item in items if (found := ALONE.fullmatch(item.text))]
    numbers += [(gap(item), "") for item in items if set(item.text) == {UNREAD}]
    nearest, number = min(numbers, default=(FARTHEST, ""))
    return number if nearest < FARTHEST else None


def _value(text: str) -> float:
    text = text.replace(",", "").replace("−", "-")
    if text[-1] in MULTIPLES:
        return round(float(text[:-1]) * MULTIPLES[text[-1]], 6)
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(text.split(":"))))
