"""Reads all the text on the screen: exactly where the page wrote it, and by OCR where it is only a picture."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from playproof.browser.screen import Item, ItemKind
from playproof.browser.tab import Tab
from playproof.player.lettering import find_lettering
from playproof.player.ocr import Box, Glyph, find_lines, has_ocr
from playproof.player.pictures import Pixels, decode
from playproof.player.spelling import UNREAD, spell

# Pixels about a text that has been read, in which any letters are its own.
MARGIN = 4


def read_screen(tab: Tab, sought: Sequence[str] = (), *, redraw: bool = True) -> tuple[Item, ...]:
    """Every text in the next frame. Those from OCR are `PICTURED`, in capitals, and may not be `sure`.

    Doubtful letters are read as those of the `sought` phrases. `redraw` is as for a picture.
    """
    picture = tab.view.picture(redraw=redraw, lossless=True)
    words = tab.view.words()
    return (*words, *pictured_texts(picture, words, sought))


def pictured_texts(picture: bytes, known: Sequence[Item], sought: Sequence[str] = ()) -> list[Item]:
    """The texts in a picture besides the `known` ones. With no OCR installed, writing is found but is all `UNREAD`."""
    if not has_ocr():
        longest = max((len(word) for phrase in sought for word in phrase.split()), default=4)
        row = find_lettering(_without(picture, known), 4 if longest >= 4 else 3)
        return [_item(row, UNREAD * 8, sure=False)] if row else []
    items = (_item(box, *spell(glyphs, sought)) for box, glyphs in _lines(picture, tuple(known)) if glyphs)
    return [item for item in items if _is_writing(item)]


@lru_cache(maxsize=16)
def _lines(picture: bytes, known: tuple[Item, ...]) -> list[tuple[Box, list[Glyph]]]:
    return find_lines(_without(picture, known))


def _without(picture: bytes, known: Sequence[Item]) -> Pixels:
    """The picture with these texts painted over."""
    pixels = decode(picture).copy()
    for item in (item for item in known if any(character.isalnum() for character in item.text)):
        across, down = item.width / 2 + MARGIN, item.height / 2 + MARGIN
        top, bottom, left, right = (
            max(round(edge), 0) for edge in (item.y - down, item.y + down, item.x - across, item.x + across)
        )
        if (patch := pixels[top:bottom, left:right]).size:
            patch[:] = np.median(np.concatenate([patch[0], patch[-1]]), axis=0)
    return pixels


def _item(box: Box, text: str, sure: bool) -> Item:
    x, y = (box.left + box.right) / 2, (box.top + box.bottom) / 2
    return Item(ItemKind.PICTURED, text, "", x, y, box.right - box.left, box.height, sure)


def _is_writing(item: Item) -> bool:
    """OCR also reads a lone sprite as a sign, and a row of invaders as one letter over and over."""
    letters = [character for character in item.text if character.isalpha()]
    if any(character.isdigit() or character == UNREAD for character in item.text):
        return True
    if len(letters) >= 5 and len(set(letters)) <= 2:
        return False
    return len(letters) >= (1 if item.sure else 2)
