"""Reads the cells of a game whose canvas is a board, and finds where to click on them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from playproof.browser.screen import Item, Sprite
from playproof.browser.tab import Tab
from playproof.player.findings import Finding, Shot
from playproof.player.pictures import Pixels, decode
from playproof.scenario.gestures import GestureError
from playproof.scenario.passages import has_phrase, readings, screen_says
from playproof.scenario.steps import Form, Step

# Of red, green and blue. JPEG moves a flat colour by less than this.
COLOUR_TOLERANCE = 24
# The share of a cell's middle that a colour must cover to be what the cell shows.
LEAST_SHARE = 0.15


@dataclass(frozen=True)
class BoardView:
    """One picture of the game, which all the expectations about that moment share."""

    tab: Tab
    jpeg: bytes
    moment: tuple[int, int]
    """The frame, and the length of the tape."""

    @cached_property
    def stage(self) -> tuple[float, float, float, float] | None:
        return self.tab.view.screen().stage

    @cached_property
    def words(self) -> tuple[Item, ...]:
        return self.tab.view.words()


class Board:
    """The largest canvas of a game, divided into the columns and rows that a `board` step gives."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._size: tuple[int, int] | None = None
        self._colours: dict[str, str] = {}
        self._view: BoardView | None = None

    def define(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if step.form is Form.BOARD:
                self._size = int(step.values["COLUMN"]), int(step.values["ROW"])
            elif step.form is Form.NAME and step.values["COLOUR"].startswith("#"):
                self._colours[step.values["TEXT"].casefold()] = step.values["COLOUR"]

    def middle_of(self, step: Step) -> tuple[float, float]:
        cell = self._cell(step, self._tab.view.screen().stage)
        return cell.x, cell.y

    def check(self, step: Step) -> Finding:
        """The first expectation about a moment takes a frame, and gives the game no more time than that."""
        tab = self._tab
        if not self._view or self._view.moment != (tab.clock.frame, len(tab.tape)):
            self._view = BoardView(tab, tab.view.picture(), (tab.clock.frame, len(tab.tape)))
        view, wanted = self._view, step.values["TEXT"]
        try:
            cell = self._cell(step, view.stage)
        except GestureError as error:
            return error.finding
        if step.form is Form.CELL_SAYS:
            words = [item for item in view.words if cell.gap_to(Sprite(0, item.x, item.y, 0, 0)) < 0]
            holds, detail = has_phrase(readings(words), wanted), f"The cell says: {screen_says(words)}"
        elif wanted.casefold() not in self._colours:
            return Finding(None, f'\'{wanted}\' has no exact colour. Give it one, as in name "{wanted}" "#ff8800".')
        else:
            shown = self._thing_in(cell, view.jpeg)
            holds = shown == wanted.casefold()
            detail = f"The cell shows '{shown}'." if shown else "The cell shows none of the named colours."
        return Finding(holds, detail, () if holds else (Shot("The board", view.jpeg),))

    def _cell(self, step: Step, stage: tuple[float, float, float, float] | None) -> Sprite:
        column, row = int(step.values["COLUMN"]), int(step.values["ROW"])
        if not self._size or column > self._size[0] or row > self._size[1]:
            raise GestureError("There is no such cell. Give the columns and rows first, as in `board 8 6`.", sure=False)
        if not stage:
            raise GestureError("There is no canvas in sight that is large enough to be the board.")
        left, top, width, height = stage
        width, height = width / self._size[0], height / self._size[1]
        cell = Sprite(0, left + (column - 0.5) * width, top + (row - 0.5) * height, width, height)
        window = self._tab.window.shape
        if not (0 <= cell.x < window.width and 0 <= cell.y < window.height):
            raise GestureError("That cell of the board is outside the window.")
        return cell

    def _thing_in(self, cell: Sprite, jpeg: bytes) -> str | None:
        """The name whose colour covers most of the cell's middle, which is half as wide and high as the cell."""
        left, top = max(round(cell.x - cell.width / 4), 0), max(round(cell.y - cell.height / 4), 0)
        middle = decode(jpeg)[top : top + round(cell.height / 2) + 1, left : left + round(cell.width / 2) + 1]
        shares = {name: _share_of(colour, middle) for name, colour in self._colours.items()}
        most = max(shares, key=shares.__getitem__)
        return most if shares[most] >= LEAST_SHARE else None


def _share_of(colour: str, pixels: Pixels) -> float:
    exact = np.array(list(bytes.fromhex(colour[1:]))[::-1], float)
    near = cv2.inRange(pixels, exact - COLOUR_TOLERANCE, exact + COLOUR_TOLERANCE)
    return cv2.countNonZero(near) / near.size
