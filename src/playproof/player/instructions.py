"""Reads the controls that a game lists on its screen, such as "shift + click: delete block"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from playproof.browser.keys import Button
from playproof.player.menus import find_words, says

MOST_GESTURES = 3
# Characters between a gesture and the word for what it does: " to ", ": ", or " on a block to ".
LONGEST_GAP = 24
MODIFIERS = {"shift": "shift", "ctrl": "ctrl", "control": "ctrl", "strg": "ctrl", "alt": "alt"}
BUTTONS = {
    Button.RIGHT: r"right[ -]?(?:click|mouse|button)|r-?click|rmb|mouse ?2|rechtsklick|clic droit|右键|右クリック",
    Button.MIDDLE: r"middle[ -]?(?:click|mouse|button)|mmb|中键",
    Button.LEFT: r"left[ -]?(?:click|mouse|button)|l-?click|lmb|mouse ?1|(?:links)?klick|click?|左键|点击|クリック",
}
# W, A, S and D walk, and "a" is a word.
KEY = r"(?<![a-z'\d])(?:[bce-rt-vx-z]|enter|backspace)(?![a-z'\d])"
GESTURE = re.compile(
    rf"(?:(?P<modifier>{'|'.join(MODIFIERS)})(?:[ +-]|and)*)?"
    rf"(?:{'|'.join(f'(?P<{button}>{words})' for button, words in BUTTONS.items())})|(?P<key>{KEY})"
)
# After the word for an action, this shows that its gesture comes next: "Break block: Q".
LEADS_ON = re.compile(r"(?: (?:a )?\w+)?(?:\s*[:\uff1a=]| with\b)")


@dataclass(frozen=True)
class Gesture:
    """A mouse button or a key, perhaps with a key that is held meanwhile."""

    pressed: Button | str
    modifier: str | None = None

    @property
    def held(self) -> tuple[Button | str, ...]:
        return (self.modifier, self.pressed) if self.modifier else (self.pressed,)

    @property
    def keys(self) -> str:
        """As a scenario's `hold` spells it."""
        return "+".join(f"mouse-{each}" if isinstance(each, Button) else each for each in self.held)

    def tapped(self) -> str:
        name = f"a {self.pressed} click" if isinstance(self.pressed, Button) else f"a press of {self.pressed.title()}"
        return f"{name} with {self.modifier.title()}" if self.modifier else name

    def kept_down(self) -> str:
        name = f"the {self.pressed} button" if isinstance(self.pressed, Button) else self.pressed.title()
        return f"holding {self.modifier.title()} and {name}" if self.modifier else f"holding {name}"


def listed_gestures(passages: Iterable[str], meaning: str) -> list[Gesture]:
    """The gestures that stand beside a word of this meaning, the likeliest first. Play shows which is right."""
    text = "\n".join(passages).lower()
    mentions = list(GESTURE.finditer(text))
    likely, possible = list[re.Match[str]](), list[re.Match[str]]()
    for word in find_words(meaning, text):
        before = [each for each in mentions if 0 <= word.start() - each.end() <= LONGEST_GAP][-1:]
        after = [each for each in mentions if 0 <= each.start() - word.end() <= LONGEST_GAP][:1]
        # The next entry of the list may be one that wipes the world.
        after = [each for each in after if not _is_harmful(text[each.end() :][:LONGEST_GAP], meaning)]
        if LEADS_ON.match(text, word.end()):
            likely += after
        else:
            likely += before
            possible += after
    return list(dict.fromkeys(map(_gesture, likely + possible)))[:MOST_GESTURES]


def _is_harmful(label: str, meaning: str) -> bool:
    first_words = " ".join(re.findall(r"\w+", label.split("\n")[0] or label)[:2])
    return says("afresh", first_words) or (says("avoid", first_words) and not says(meaning, first_words))


def _gesture(mention: re.Match[str]) -> Gesture:
    if mention["key"]:
        return Gesture(mention["key"])
    return Gesture(next(button for button in BUTTONS if mention[button.value]), MODIFIERS.get(mention["modifier"]))
