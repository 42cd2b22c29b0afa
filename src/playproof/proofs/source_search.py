"""Searches a game's code, so that the play-tester can find where a feature is. Nothing here is ever evidence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

from playproof.browser.contents import read_loaded
from playproof.browser.game import Game

CODE = re.compile(r"(?!.*(?:node_modules|vendor)/)(?!.*\bthree\b).*\.(?:html?|[cm]?js)", re.IGNORECASE)
LISTENS_TO_KEYS = re.compile(r"""["'](?:Key[A-Z]|Digit1|Arrow\w+|F\d|Tab|Slash)["']|\.key(?:Code)?\s*===?""")
MOST_BYTES = 8_000_000
AROUND = 90


@dataclass(frozen=True)
class SourceSearch:
    """A game's own code, as one text to search."""

    text: str

    @classmethod
    def read(cls, game: Game) -> Self:
        """Only the files that the game is made of, since excerpts are sent to a model."""
        parts, room = [], MOST_BYTES
        for name in filter(CODE.fullmatch, game.files(read_loaded(game.keep_in) if game.keep_in else ())):
            if (file := game.serve(name)) and (size := file.stat().st_size) <= room:
                parts.append(file.read_text("utf-8", errors="replace"))
                room -= size
        return cls("\n".join(parts))

    def keys(self) -> list[str]:
        return list(islice(self._excerpts(LISTENS_TO_KEYS), 40))

    def search(self, words: str) -> list[str]:
        return list(islice(self._excerpts(re.compile(re.escape(words), re.IGNORECASE)), 8))

    def _excerpts(self, pattern: re.Pattern[str]) -> Iterator[str]:
        end = 0
        while end < len(self.text) and (found := pattern.search(self.text, end)):
            end = found.end() + AROUND
            yield " ".join(self.text[max(0, found.start() - AROUND // 2) : end].split())
