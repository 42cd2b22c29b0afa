"""Compares two pictures of a game, knowing where their words are."""

from dataclasses import dataclass
from typing import Self

from playproof.browser.screen import Screen
from playproof.browser.tab import Tab
from playproof.playtest.controls import FEWEST_PIXELS
from playproof.playtest.pictures import Mask, changed

# Pixels about a text that its shadow, or the blocks of a JPEG, may take.
HALO = 16


@dataclass(frozen=True)
class View:
    jpeg: bytes
    screen: Screen
    top: float = 0
    """How far the page was scrolled."""

    @classmethod
    def take(cls, tab: Tab, top: float | None = None) -> Self:
        """From `top`, if that is given: a key that only scrolls the page has not changed the game."""
        now = tab.scrolled()
        if top is None or top == now:
            return cls(tab.picture(), tab.screen(), now)
        tab.scroll(top)
        view = cls(tab.picture(), tab.screen(), top)
        tab.scroll(now)
        return view

    def against(self, other: "View", area: tuple[slice, slice]) -> tuple[Mask, bool]:
        """Where they differ in an area, and whether that is all in text: printing a word changes a picture too."""
        differs = changed(self.jpeg, other.jpeg)
        rest = differs.copy()
        for item in (item for view in (self, other) for item in view.screen.items if item.text):
            across, down = item.width / 2 + HALO, item.height / 2 + HALO
            rows = slice(max(0, round(item.y - down)), max(0, round(item.y + down)))
            rest[rows, max(0, round(item.x - across)) : max(0, round(item.x + across))] = False
        return differs[area], bool(differs[area].any() and rest[area].sum() < FEWEST_PIXELS)
