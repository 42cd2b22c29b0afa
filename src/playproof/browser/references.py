"""Reads from one of a game's files the text that may name others. Comments and prose name nothing."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from html.parser import HTMLParser
from pathlib import Path

import tree_sitter_javascript
from tree_sitter import Language, Parser, Query, QueryCursor

from playproof.browser.kinds import MEDIA, PAGES, SCRIPTS

JAVASCRIPT = Language(tree_sitter_javascript.language())
PATTERNS = """
[(string) (template_string)] @string
(pair key: (property_identifier) @key)
(shorthand_property_identifier) @key
"""
MARKUP = (*PAGES, ".svg", ".xml", ".tmx", ".tsx", ".dae")
JSON = (".json", ".webmanifest", ".gltf", ".babylon", ".tmj", ".tsj", ".ldtk")
LISTS = (".txt", ".csv", ".obj", ".mtl", ".atlas", ".fnt")
COMPILED = (".wasm", ".glb")
LONGEST_NAME = 300
LARGEST_BYTES = 64 * 1024**2
# A script of this size holds a library, whose keys are such words as `credentials` and `config`.
LIBRARY_BYTES = 200_000

QUOTED = re.compile(r'"((?:[^"\\\n]|\\.)*)"(\s*:)?')
CSS_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
CSS_STRING = re.compile(r"""["']([^"'\n]{1,300})["']""")
EMBEDDED = re.compile(r"""(?:\burl\(|\b(?:src|href)=)\s*["']?([^"'()<>\s]{1,300})""")
WORD = re.compile(r"[\w./@%+-]+")
ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))")


@dataclass
class References:
    strings: set[str] = field(default_factory=set)
    """Whole strings, and the fixed parts of templates. Each may be a path, or a part of one."""
    words: set[str] = field(default_factory=set)
    """Keys of objects, and words within longer text. They are weaker evidence than strings."""
    imports: dict[str, str] = field(default_factory=dict)
    """From a page's import map."""

    def add(self, text: str) -> None:
        if len(text) <= LONGEST_NAME:
            self.strings.add(text.strip())
        if not text.startswith("data:"):
            self.strings.update(EMBEDDED.findall(text))
            self.words.update(word for word in WORD.findall(text) if word.lower().endswith(MEDIA))


def references_in(file: Path) -> References:
    status = file.stat()
    # A package's manifest names its server and its tools, which no page loads.
    if status.st_size > LARGEST_BYTES or file.name == "package.json":
        return References()
    return _read(file, status.st_size, status.st_ctime_ns)


@lru_cache(maxsize=4096)
def _read(file: Path, *_version: int) -> References:
    found, ending = References(), file.suffix.lower()
    if ending in SCRIPTS:
        _read_script(_text_of(file), found)
    elif ending in MARKUP:
        _Markup(found).feed(_text_of(file))
    elif ending == ".css":
        _read_style(_text_of(file), found)
    elif ending in JSON:
        _read_json(_text_of(file), found)
    elif ending in LISTS:
        for cell in re.split(r"[\n,;\t]", _text_of(file)):
            found.add(cell)
    elif ending in COMPILED:
        texts = re.findall(rb"[\w./-]{5,}", file.read_bytes())
        found.words.update(word for text in texts if (word := text.decode()).lower().endswith(MEDIA))
    return found


def _text_of(file: Path) -> str:
    body = file.read_bytes()
    try:
        return body.decode("utf-16" if body.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8")
    except UnicodeDecodeError:
        return body.decode("cp1252", errors="replace")


def _unescaped(text: str) -> str:
    return ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else "\n" if found[2] == "n" else found[2], text)


@cache
def _query() -> Query:
    return Query(JAVASCRIPT, PATTERNS)


def _read_script(text: str, found: References) -> None:
    source = text.encode()
    nodes = QueryCursor(_query()).captures(Parser(JAVASCRIPT).parse(source).root_node)
    if len(source) < LIBRARY_BYTES:
        found.words.update(source[node.start_byte : node.end_byte].decode() for node in nodes.get("key", []))
    for node in nodes.get("string", []):
        holes = (child for child in node.children if child.type == "template_substitution")
        edges = [node.start_byte + 1, *(edge for hole in holes for edge in hole.byte_range), node.end_byte - 1]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            found.add(_unescaped(source[start:end].decode(errors="replace")))


def _read_style(text: str, found: References) -> None:
    text = CSS_COMMENT.sub("", text)
    found.strings.update(EMBEDDED.findall(text), CSS_STRING.findall(text))


def _read_json(text: str, found: References) -> None:
    for string, is_key in QUOTED.findall(text):
        if is_key and "." not in string:
            found.words.add(string)
        else:
            found.add(_unescaped(string))


class _Markup(HTMLParser):
    """An HTML parser that collects references."""

    def __init__(self, found: References) -> None:
        super().__init__()
        self._found = found
        self._within = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._within = "importmap" if dict(attrs).get("type") == "importmap" else tag
        for name, value in attrs:
            if value and name.startswith("on"):
                _read_script(value, self._found)
            elif value and name not in ("title", "alt", "placeholder", "class", "id"):
                self._found.add(value)

    def handle_endtag(self, tag: str) -> None:
        self._within = ""

    def handle_data(self, data: str) -> None:
        if self._within == "script":
            _read_script(data, self._found)
        elif self._within == "style":
            _read_style(data, self._found)
        elif self._within == "importmap":
            _read_json(data, self._found)
            with suppress(ValueError, LookupError, TypeError, AttributeError):  # The browser reports a bad one.
                self._found.imports |= {name: str(to) for name, to in json.loads(data)["imports"].items()}
        elif data.strip().lower().endswith(MEDIA):
            self._found.words.add(data.strip())

    def unknown_decl(self, data: str) -> None:
        self.handle_data(data.removeprefix("CDATA["))

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Browsers take a malformed `<![` for a comment, where this parser would raise."""
        try:
            return super().parse_marked_section(i, report)
        except AssertionError:
            return i + 3
