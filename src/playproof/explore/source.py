"""The game's own scripts: the texts in them that a player may be shown, and the lines that they stand on."""

import html
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from playproof.browser.source_maps import SourceMaps, SourcePlace

SCRIPT = re.compile(r"<script\b[^>]*>(.*?)</script\s*>", re.DOTALL | re.IGNORECASE)
# Comments come first, so that a string in one is not found. A string ends with its line, and so does a misreading.
STRING = re.compile(
    r"""/\*.*?\*/|(?<![:\\])//[^\n]*|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`((?:\\.|[^`\\])*)`""", re.DOTALL
)
BETWEEN_TAGS = re.compile(
    r"<!--.*?-->|<(?:script|style|title)\b.*?</(?:script|style|title)\s*|>([^<>]+)(?=<)", re.DOTALL | re.IGNORECASE
)
# What comes before a string that no player sees: one that is logged, or the name of a state.
UNSHOWN = re.compile(r"(?:(?:console\.\w+|Error)\(|[=!]==?|\bcase|(?i:state|mode|phase)\s*[=:])\s*$")
LONGEST_TEXT = 120


@dataclass(frozen=True)
class Literal:
    """A text in the source, and where it is."""

    text: str
    url: str
    offset: int


class Source:
    """The page and the scripts of a game, by their addresses."""

    def __init__(self, scripts: Mapping[str, str], maps: SourceMaps) -> None:
        self.scripts = {url: text.replace("\r\n", "\n") if _is_page(text) else text for url, text in scripts.items()}
        self._maps = maps

    def with_scripts(self, scripts: Mapping[str, str]) -> "Source":
        return Source({**scripts, **self.scripts}, self._maps)

    def programs(self, url: str) -> list[tuple[int, str]]:
        """Each script at an address with its offset there. A page may hold several."""
        text = self.scripts.get(url, "")
        return [(found.start(1), found[1]) for found in SCRIPT.finditer(text)] if _is_page(text) else [(0, text)]

    def locate(self, url: str, offset: int) -> SourcePlace:
        text = self.scripts[url]
        return self._maps.locate(url, text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))

    @cached_property
    def literals(self) -> list[Literal]:
        return [literal for url in self.scripts for literal in self._literals(url) if len(literal.text) <= LONGEST_TEXT]

    def _literals(self, url: str) -> Iterator[Literal]:
        if _is_page(page := self.scripts[url]):
            for found in BETWEEN_TAGS.finditer(page):
                if found[1] and (text := " ".join(html.unescape(found[1]).split())):
                    yield Literal(text, url, found.end() - len(found[1].lstrip()))
        for start, program in self.programs(url):
            for found in STRING.finditer(program):
                text, before = found[found.lastindex or 0], program[max(found.start() - 24, 0) : found.start()]
                if found.lastindex and not UNSHOWN.search(before) and not before.rstrip().endswith(f"{text}:"):
                    for part in re.split(r"<[^<>]*>|\\n|\n", re.sub(r"""\$\{[^{}]*\}|\\(?=["'])""", "", text)):
                        yield Literal(" ".join(part.split()) or part, url, start + found.start())


def _is_page(text: str) -> bool:
    return text.lstrip("\ufeff \t\r\n").startswith("<")
