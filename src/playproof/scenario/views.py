"""Compares two pictures of a game, knowing where their words are."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from playproof.browser.tab import Tab
from playproof.player.controls import FEWEST_PIXELS
from playproof.player.pictures import Mask, changed, decode, grown
from playproof.scenario.passages import Words

Area = tuple[slice, slice]
"""Rows and columns of a picture."""

# Pixels about a text that its shadow, or the blocks of a JPEG, may take.
HALO = 16
# A thing differs from its ground by this much, and is at least this many pixels across. Less is a spark or a shimmer.
THING_CONTRAST, THING_SIZE = 24, 6


@dataclass(frozen=True)
class Screenshot:
    """A picture of the page, with the words that were on it."""

    jpeg: bytes
    words: Words = ()
    top: float = 0
    """How far the page was scrolled."""

    @classmethod
    def take(cls, tab: Tab, top: float | None = None) -> Self:
        """From the left edge, and from `top` if given: a key that only scrolls the page has not changed the game."""
        now = tab.view.scrolled()
        top = now if top is None else top
        tab.input.scroll(top)
        view = cls(tab.view.picture(), tab.view.words(), top)
        if top != now:
            tab.input.scroll(now)
        return view

    def writing(self, halo: int = HALO) -> Mask:
        """Where it has words or numbers. An emoji, or a sign such as @, is a game's sprite."""
        mask = np.zeros(decode(self.jpeg).shape[:2], bool)
        for item in (item for item in self.words if item.width and any(character.isalnum() for character in item.text)):
            across, down = item.width / 2 + halo, item.height / 2 + halo
            rows = slice(max(0, round(item.y - down)), max(0, round(item.y + down)))
            mask[rows, max(0, round(item.x - across)) : max(0, round(item.x + across))] = True
        return mask


@dataclass(frozen=True)
class PictureDifference:
    """How two views differ within an area."""

    before: Screenshot
    after: Screenshot
    area: Area

    @cached_property
    def pixels(self) -> Mask:
        return changed(self.before.jpeg, self.after.jpeg)[self.area]

    @cached_property
    def _outside_words(self) -> Mask:
        return ~(self.before.writing() | self.after.writing())[self.area]

    @property
    def is_more_than_words(self) -> bool:
        """Printing a word changes a picture too, and that does not count here."""
        return int((self.pixels & self._outside_words).sum()) >= FEWEST_PIXELS

    def thing(self, excused: Mask | None = None) -> tuple[int, int] | None:
        """The middle of the largest thing that has come, gone or moved, apart from any that touch `excused`."""
        strong = changed(self.before.jpeg, self.after.jpeg, THING_CONTRAST)[self.area] & self._outside_words
        _, labels, boxes, middles = cv2.connectedComponentsWithStats(strong.astype(np.uint8))
        sizes = boxes[:, cv2.CC_STAT_AREA] * (boxes[:, 2:4].min(axis=1) >= THING_SIZE)
        sizes[0] = 0
        if excused is not None:
            sizes[labels[grown(excused, THING_SIZE)]] = 0
        if sizes.max() < THING_SIZE**2:
            return None
        (x, y), (rows, columns) = middles[sizes.argmax()], self.area
        return round(x) + columns.start, round(y) + rows.start
