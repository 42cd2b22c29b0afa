"""Reads the meaning of a game's texts: its endings, its prompts, and its score, lives and level."""

import re
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from playproof.browser.screen import Item
from playproof.explore.scenes import Texts
from playproof.player.menus import find_words, says
from playproof.scenario.numbers import AmbiguousNumberError, read_number

LONGEST_LINE = 90
NONSENSE = re.compile(r"(?<![A-Za-z])(?:NaN|undefined)(?![A-Za-z])|\[object \w+\]")
# What makes a text advice or a tally, and no announcement: "Avoid spikes or it's game over", "Wins: 3".
ADVICE = re.compile(
    r"\b(?:to|or|if|when|until|before|don't|avoid|and it's|means)\b|=|^\w+:\s*\d|_|^[a-z]+(?:[A-Z-]\w+)*$"
)
# Texts in lower case that have the words of news, and tell of something less.
LESSER_NEWS = re.compile(
    r"""you\ (?:lose|lost|win|won)\ (?:by|(?:a|an|one|\$?\d+)\b(?!\s*[-:\u2013]\s*\d))  # a life, 10 gold
    | you\ were\ (?!eaten|killed|caught|defeated|destroyed|slain|crushed|eliminated|overrun|captured)
    | you\ fell\ asleep | ^(?:enemy|boss|monster)\ d | ^(?!mission|level|stage|you)\w+\ failed
    | ^(?:clear|complete)\ (?:all|every|the)  # an order
    | ^next\ \w+(?::|\ in\b) | (?:wins|solved|cleared|completed):?\ *\d+(?:/\d+)?$ | ^\d+\ wins  # a tally
    | ^(?:dead|victory)\ \w+$  # a name""",
    re.VERBOSE,
)
# With "@" for the label: a penalty ("-1 life"), a purchase ("Extra life: 500") or a goal ("Score 100 points to win").
NO_COUNTER = re.compile(
    r"(?<!\w)[-\u2212]\d+\s*@(?!:?\s*-?\d)|\b(?:extra|buy|bonus) @|@ \d+ (?:\w+ )?to\b", re.IGNORECASE
)
ICONS = re.compile(r"[:\s]*((\W)\ufe0f?(?:\s?\2\ufe0f?)*)")
EMPTY_ICONS = "♡☆○◇□▯░🖤🤍💔"


class News(StrEnum):
    """What a text announces."""

    LOSS = "lose"
    WIN = "win"
    ADVANCE = "advance"
    """A level has been finished, and more follow."""
    AGAIN = "again"
    """It offers another game, and so there has been some ending."""


@lru_cache(maxsize=10_000)
def news_in(text: str) -> News | None:
    first = re.split(r"[!.\n]+\s*(?=\S)|\s[-\u2013\u2014|]\s", text.strip(" \n*>-=!").replace("\u2019", "'"))[0]
    is_advice = ADVICE.search(first) or ADVICE.search(first.lower() + "!")
    if len(first) <= LONGEST_LINE / 2 and not is_advice and not LESSER_NEWS.search(first.lower()):
        if _announces(News.LOSS, first, 2):
            return News.LOSS
        if says("level", first) and _announces(News.ADVANCE, first, 3):
            return News.WIN if says("all", first) else News.ADVANCE
        if _announces(News.WIN, first, 2):
            return News.WIN
    return News.AGAIN if len(text) <= LONGEST_LINE and says("again", text) else None


def fresh_news(texts: Texts, usual: frozenset[str]) -> set[News]:
    """The `usual` phrases, such as those on a button beside the game, are no news."""
    return {news for text in texts if text.phrase not in usual and (news := news_in(text.item.text))}


def _announces(news: News, text: str, most_words: int) -> bool:
    """One word, such as "defeat", is news only in a text that has little else. With "!", it must be the whole text."""
    if any(found[0] == f"{text.lower()}!" for found in find_words(news, f"{text.lower()}!")):
        return True
    is_short = len(re.findall(r"[^\W\d]+", text)) <= most_words and not text.endswith(":")
    return any(is_short or " " in found[0] for found in find_words(news, text.lower()))


class Counter(StrEnum):
    SCORE = "score"
    LIVES = "lives"
    LEVEL = "level"


@dataclass(frozen=True)
class Reading:
    """One counter, as the screen shows it."""

    label: str
    value: float
    text: str
    """The text that has the label."""
    is_number: bool = True
    """It is not for a row of hearts, which is counted."""

    def expect(self, bound: str, value: float) -> str:
        """The line of a scenario that holds it to a bound, such as "at least"."""
        return f"expect number {quoted(self.label)} {bound} {value:.12g}"


Hud = dict[Counter, Reading]


def quoted(text: str) -> str:
    """For a scenario, whose texts have no quotation marks or breaks. The longest part stands for the whole."""
    return '"' + " ".join(max(re.split(r'["“”„\n#]', text), key=len).split()) + '"'


def read_hud(texts: Texts) -> Hud:
    """Of several labels for one counter, the one that `words.toml` lists first counts, and then the shortest text."""
    found: dict[Counter, tuple[tuple[int, int], Reading]] = {}
    for text in texts:
        for counter, label, rank in _labels(text.item.text):
            if counter in found and found[counter][0] <= (rank, len(text.phrase)):
                continue
            alone = len(text.item.text.strip()) <= len(label) + 3 and not any(map(str.isdigit, text.item.text))
            numbers = tuple(each.item for each in texts if len(each.phrase) < 3) if alone else ()
            if reading := _reading(label, text.item, numbers):
                found[counter] = ((rank, len(text.phrase)), reading)
    return {counter: reading for counter, (_, reading) in found.items()}


@lru_cache(maxsize=10_000)
def _labels(text: str) -> list[tuple[Counter, str, int]]:
    labels = []
    for counter in Counter if len(text) <= LONGEST_LINE else ():
        for rank, meaning in enumerate((counter.value, f"other_{counter}")):
            for found in find_words(meaning, text.lower()):
                if _is_label(text[: found.start()], text[found.end() :], is_usual=not rank):
                    labels.append((counter, text[found.start() : found.end()], rank))
    return labels


@lru_cache(maxsize=10_000)
def _reading(label: str, item: Item, numbers: tuple[Item, ...]) -> Reading | None:
    with suppress(AmbiguousNumberError):
        if (value := read_number((item, *numbers), label)) is not None:
            return Reading(label, value, item.text)
    icons = ICONS.match(item.text.partition(label)[2])
    if icons and not icons[2].isascii():
        return Reading(label, icons[1].count(icons[2]) * (icons[2] not in EMPTY_ICONS), item.text, is_number=False)
    return None


def _is_label(before: str, after: str, *, is_usual: bool) -> bool:
    """By the text on each side of a word. It is no label in a sentence, a record, a gain, or a price: "10 points"."""
    if NO_COUNTER.search(f"{before}@{after}"):
        return False
    own = re.split(r"[\d:|\n]", before)[-1] + " " + re.split(r"[\d:|\n]", after)[0]
    if len(re.findall(r"[^\W\d]+", own)) > 1 or says("record", before[-9:].rsplit(":")[-1]) or "+" in before + after:
        return False
    return is_usual or not before.strip()[-1:].isdigit() or ":" in after[:2]
