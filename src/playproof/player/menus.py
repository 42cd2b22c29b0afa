"""Ranks what a player might try on a screen, to get into the game."""

import re
import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files

import cv2
import numpy as np

from playproof.browser.display import HEIGHT, WIDTH
from playproof.browser.screen import CENTRE, Item, ItemKind, Screen
from playproof.player.hands import Hands
from playproof.player.pictures import edges

# A move's promise. From LIKELY up, its words say that it leads into play.
SURE, STRONG, LIKELY, UNKNOWN, LAST_RESORT = 12.0, 9.0, 5.0, 2.0, 0.0
LONGEST_LABEL = 40

KEY_WORDS = {
    "enter": r"enter|return|entrée|intro|回车",
    "space": r"space|spacebar|any key|leertaste|espace|espacio|пробел|空格|スペース|任意键",
    "ctrl": r"ctrl|strg",
}


@dataclass(frozen=True)
class MenuMove:
    """A click or a key. Two with the same name are the same move."""

    name: str
    promise: float = field(compare=False)
    target: Item | None = field(default=None, compare=False)
    key: str | None = field(default=None, compare=False)
    prompt: str = field(default="", compare=False)
    """The text that offers it."""

    def make(self, hands: Hands) -> None:
        if self.target:
            hands.click_on(self.target)
            if self.target.kind is ItemKind.FIELD:
                for letter in "player":
                    hands.press(letter, frames=1)
        elif self.key:
            hands.press(self.key)


@cache
def _pattern(meaning: str) -> re.Pattern[str]:
    words = tomllib.loads(files("playproof.player").joinpath("words.toml").read_text(encoding="utf-8"))[meaning]
    letter = "[a-zà-ÿа-я]"
    whole = [f"(?<!{letter}){re.escape(w)}(?!{letter})" if re.match(letter, w) else re.escape(w) for w in words]
    return re.compile("|".join(whole))


def says(meaning: str, text: str) -> bool:
    """Whether the text has a word of this meaning, as `words.toml` lists them. Names in camelCase are split."""
    return _pattern(meaning).search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()) is not None


def find_words(meaning: str, text: str) -> list[re.Match[str]]:
    """Each word of this meaning in a text that is in lower case."""
    return list(_pattern(meaning).finditer(text))


def is_loading(screen: Screen) -> bool:
    """A counter such as "Chunks loading: 0" belongs to play."""
    texts = (item.text for item in screen.items if item.kind is not ItemKind.CONTROL)
    return any(
        says("loading", text[:LONGEST_LABEL]) and (":" not in text or re.search(r"\.\.|…|%", text)) for text in texts
    )


def press(key: str, promise: float = UNKNOWN) -> MenuMove:
    return MenuMove(f"pressing {key.title()}", promise, key=key)


def click_at(x: float, y: float, name: str, promise: float = UNKNOWN) -> MenuMove:
    return MenuMove(name, promise, Item(ItemKind.CONTROL, "", "", x, y, 0, 0))


def moves_on(screen: Screen, *, resuming: bool = False) -> list[MenuMove]:
    """Everything on the screen that is worth trying, the most promising first."""
    moves = []
    for item in screen.items:
        promise = _promise(item, resuming)
        if promise is None:
            continue
        # Among equals, the large and central, and then the first.
        promise += 0.5 * min(item.width * item.height / 20_000, 1) - 0.5 * abs(item.x - CENTRE[0]) / WIDTH
        promise += 0.6 - 0.3 * min(abs(item.y) / HEIGHT, 1)
        if item.kind is not ItemKind.CONTROL and (key := _key_asked(item.text)):
            moves.append(replace(press(key, promise + 0.5), prompt=item.text))
        label = f"'{item.text[:LONGEST_LABEL]}'" if item.text else f"the control at {item.x:.0f}, {item.y:.0f}"
        verb = "filling in" if item.kind is ItemKind.FIELD else "clicking"
        moves.append(MenuMove(f"{verb} {label}", promise, item, prompt=item.text or label))
    return list(dict.fromkeys(sorted(moves, key=lambda move: -move.promise)))


def _promise(item: Item, resuming: bool) -> float | None:
    text, short = item.text, len(item.text) <= LONGEST_LABEL
    if item.kind is ItemKind.FIELD:
        return UNKNOWN + 1 if re.search("name|nick", f"{text} {item.name}", re.IGNORECASE) else None
    resumes, starts = says("resume", text), says("start", text)
    if short and says("avoid", text) and not (resumes or (starts and says("asks", text))):
        return None
    if item.kind is not ItemKind.CONTROL:
        if (resumes or starts) and says("asks", text):
            return STRONG - 1
        is_label = len(text) <= 20 and ":" not in text
        return LIKELY + 1 if is_label and (resumes or starts) and item.kind is ItemKind.PAINTED else None
    if resumes or starts:
        return (SURE if resumes == resuming else STRONG) if short else LIKELY + 1
    if says("avoid", item.name):
        return None
    if short and (says("start", item.name) or says("resume", item.name)):
        return LIKELY + 2
    if short and says("onward", text):
        return LIKELY
    return LAST_RESORT if short and says("back", text) else UNKNOWN


def _key_asked(text: str) -> str | None:
    text = text.lower()
    if named := next((key for key, words in KEY_WORDS.items() if re.search(words, text)), None):
        return named
    letter = re.search(r"press \W?([a-z0-9])\W? to (?:start|play|begin|continue|resume)", text)
    return letter[1] if letter else None


def painted_buttons(picture: bytes) -> list[MenuMove]:
    """Clicks on the shapes of buttons, for a menu that is only pixels. Those in the middle first, from the top."""
    outline = edges(picture, 40).astype(np.uint8)
    lines = cv2.morphologyEx(outline, cv2.MORPH_OPEN, np.ones((1, 70), np.uint8))
    _, _, boxes, _ = cv2.connectedComponentsWithStats(lines)
    bars = sorted((int(y + h / 2), int(x), int(w)) for x, y, w, h, _ in boxes[1:] if w < 0.7 * WIDTH and h < 14)
    found: list[tuple[int, int]] = []
    for top, left, width in bars:
        matching = (y for y, x, w in bars if 22 < y - top < 110 and abs(x - left) < 12 and abs(w - width) < 24)
        if bottom := next(matching, None):
            middle = (left + width // 2, (top + bottom) // 2)
            has_label = outline[top + 6 : bottom - 6, left + 10 : left + width - 10].mean() > 0.02
            if has_label and all(abs(middle[0] - x) > 30 or abs(middle[1] - y) > 15 for x, y in found):
                found.append(middle)
    places = sorted(((round(x, -1), round(y, -1)) for x, y in found), key=lambda at: (at[0] != CENTRE[0], *at[::-1]))
    return [click_at(x, y, f"clicking the button drawn at {x}, {y}") for x, y in places[:8]]
