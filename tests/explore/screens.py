"""Texts as the search sees them, for tests that need no browser."""

import re

from playproof.browser.screen import Item, ItemKind
from playproof.explore.scenes import Text


def texts(*rows):
    """Each row is a line of the screen, and "~" parts the texts that stand side by side in it."""
    return tuple(
        Text(
            Item(ItemKind.PAINTED, text, "", 100 + 100 * column, 30 + 300 * row, 80, 16),
            re.sub(r"[\d.,:\s]+", " ", text).strip(),
        )
        for row, line in enumerate(rows)
        for column, text in enumerate(line.split("~"))
    )
