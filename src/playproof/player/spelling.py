"""Chooses what a line of text says, from the chances that OCR gives each of its characters."""

import math
import re
import statistics
from collections.abc import Iterable
from itertools import pairwise

from playproof.player.ocr import Chances, Glyph, folded

UNREAD = "\ufffd"
"""Stands for each digit of a number that may have been misread, and for each letter of writing that was not read."""

# What a game's digits are taken for.
DIGIT_FOR = {"O": "0", "D": "0", "Q": "0", "I": "1", "L": "1", "|": "1", "Z": "2", "S": "5", "B": "8"}
LETTER_FOR = {"0": "O", "1": "I", "5": "S"}
# The share of a character's chance that its look-alike gets, and the share if the model all but rules that out.
LOOK_ALIKE, RULED_OUT = 0.3, 0.01
# Letters that may end a number. Any others there are likelier to be its last digits, misread.
UNITS = "M|K|X|D|P|G|MS|KM|KG|HP|XP|PX|PT|ST|ND|RD|TH|UP"
# What a star or a spark beside the letters is taken for.
SPECKS = "·•_`~^"
# The chance that a digit follows a letter, or a letter a digit, with nothing between them.
CHANGE = 0.03
# A word that is looked for is taken to be there if it is no less likely than this, against the likeliest reading.
LEAST_ODDS = 0.004
SURE_DIGIT, SURE_LETTER, FAINTEST = 0.7, 0.6, 1e-4
# A space is this many times the usual step from one character to the next.
SPACE_STEP = 1.35


def spell(glyphs: list[Glyph], sought: Iterable[str]) -> tuple[str, bool]:
    """The text, and whether it is sure. The `sought` words settle doubtful letters, but never digits."""
    glyphs = [glyph for glyph in glyphs if max(glyph.chances, key=glyph.chances.__getitem__) not in SPECKS]
    if not glyphs:
        return "", False
    chances = [dict(glyph.chances) for glyph in glyphs]
    spaces = _spaces(glyphs)
    for run in (run for phrase in sought for run in re.findall(r"[^\W\d_]+(?: +[^\W\d_]+)*", folded(phrase))):
        _favour(run, chances, spaces)
    kinds = [_as_letter_and_digit(each) for each in chances]
    chosen = [kind[is_digit] for kind, is_digit in zip(kinds, _digits(kinds, chances, spaces), strict=True)]
    text, sure = "", True
    for options, space, glyph in zip(chosen, spaces, glyphs, strict=True):
        best = max(options, key=options.__getitem__)
        total = sum(options.values())
        doubted = best.isdigit() and (options[best] < SURE_DIGIT * total or total < LOOK_ALIKE / 2)
        sure &= not doubted and (best.isdigit() or options[best] >= SURE_LETTER or not best.isalpha())
        if best == "S" and glyph.is_small and text[-1:].isdigit():
            best = "s"  # It stands for seconds. A capital there may be a 5.
        text += (" " if space else "") + (UNREAD if doubted else best)
    text = re.sub(r"\b(?:O{2,}|O(?=:\d)|(?<=\d:)O)\b", lambda zeros: "0" * len(zeros[0]), text)
    text = re.sub(
        rf"[\d{UNREAD}]*(?:{UNREAD}|(?<=\d)[$=#&@](?=\d))[\d{UNREAD}]*", lambda number: UNREAD * len(number[0]), text
    )
    text = re.sub(rf"\b\d+(?!(?:{UNITS})\b)[A-Z]{{1,2}}\b", lambda number: UNREAD * len(number[0]), text)
    return text.strip(), sure and UNREAD not in text


def _spaces(glyphs: list[Glyph]) -> list[bool]:
    """Whether a space goes before each glyph. The model finds spaces in wide fonts, and misses them in narrow ones."""
    steps = [after.place - before.place for before, after in pairwise(glyphs)]
    usual = statistics.median(steps) if steps else 0
    found = (
        step > (1.1 if glyph.follows_space else 2 * SPACE_STEP) * usual
        for glyph, step in zip(glyphs[1:], steps, strict=True)
    )
    return [False, *found]


def _favour(words: str, chances: list[Chances], spaces: list[bool]) -> None:
    letters = words.replace(" ", "")
    for start in range(len(chances) - len(letters) + 1) if len(letters) > 2 else ():
        options = [_as_letter_and_digit(each)[False] for each in chances[start : start + len(letters)]]
        best = (max(each.values()) for each in chances[start:])
        odds = math.prod(
            each.get(letter, FAINTEST) / most for each, letter, most in zip(options, letters, best, strict=False)
        )
        if odds >= LEAST_ODDS:
            chances[start : start + len(letters)] = [{letter: 1.0} for letter in letters]
            spaces[start + 1 : start + len(letters)] = [found[0] == " " for found in re.findall(r" *\S", words)[1:]]


def _as_letter_and_digit(chances: Chances) -> tuple[Chances, Chances]:
    """What a character may be if it stands in a word, and if it stands in a number."""
    letters, digits = {UNREAD: FAINTEST}, {"0": FAINTEST}
    for character, chance in chances.items():
        own, other, swaps = (digits, letters, LETTER_FOR) if character.isdigit() else (letters, digits, DIGIT_FOR)
        own[character] = own.get(character, 0) + chance
        if character in swaps and chance < 1:
            is_unit = character in ("S", "D") and chance > 0.95 and chances.get(swaps[character], 0) < RULED_OUT
            share = RULED_OUT if is_unit else LOOK_ALIKE
            other[swaps[character]] = other.get(swaps[character], 0) + share * chance
    return letters, digits


def _digits(kinds: list[tuple[Chances, Chances]], chances: list[Chances], spaces: list[bool]) -> list[bool]:
    """Which characters are digits, by the likeliest path through the line."""
    is_mark = [max(each, key=each.__getitem__) in ":.,/-+%!?()'" for each in chances]
    paths: list[tuple[float, list[bool]]] = [(0, [])]
    for index, kind in enumerate(kinds):
        apart = spaces[index] or is_mark[index] or not index or is_mark[index - 1]
        paths = [
            max(
                (
                    score + math.log(sum(kind[digit].values()) * (1 if apart or path[-1] == digit else CHANGE)),
                    [*path, digit],
                )
                for score, path in paths
            )
            for digit in (False, True)
        ]
    return max(paths)[1]
