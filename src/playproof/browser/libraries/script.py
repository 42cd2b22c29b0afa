"""Finds what a script imports and exports, and makes an ES module of it."""

import json
import re
from collections.abc import Callable
from functools import cache

import tree_sitter_javascript
from jinja2 import Environment, PackageLoader, StrictUndefined
from tree_sitter import Language, Node, Parser, Query, QueryCursor

JAVASCRIPT = Language(tree_sitter_javascript.language())
PATTERNS = """
(program [(import_statement) (export_statement)] @module)
(_ source: (string) @import)
(call_expression function: (import) arguments: (arguments . (string) @import))
(call_expression function: (identifier) @callee arguments: (arguments . (string) @require .) (#eq? @callee "require"))
(assignment_expression left: (member_expression property: (property_identifier) @assigned))
(assignment_expression left: (member_expression) @target (#eq? @target "module.exports")
  right: (object [(shorthand_property_identifier) @assigned (pair key: (property_identifier) @assigned)]))
"""
TEMPLATES = Environment(loader=PackageLoader(__package__, "modules"), undefined=StrictUndefined, trim_blocks=True)

Link = Callable[[str], str | None]
"""Gives the URL for an import's specifier, or None if there is nothing there."""


@cache
def _query() -> Query:
    return Query(JAVASCRIPT, PATTERNS)


class Script:
    """A parsed JavaScript file."""

    def __init__(self, source: bytes) -> None:
        # Libraries that are published for bundlers expect this to be filled in.
        self._source = re.sub(rb"(?<![\w.])process\.env\.NODE_ENV\b(?!\s*=[^=])", b'"production"', source)
        self._found = QueryCursor(_query()).captures(Parser(JAVASCRIPT).parse(self._source).root_node)

    @property
    def is_module(self) -> bool:
        return "module" in self._found

    def as_module(self, link: Link) -> bytes:
        return self._relinked(link) if self.is_module else self._wrapped(link)

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")

    def _relinked(self, link: Link) -> bytes:
        source = bytearray(self._source)
        for node in sorted(self._found.get("import", []), key=lambda node: -node.start_byte):
            if url := link(self._text(node)[1:-1]):
                source[node.start_byte : node.end_byte] = json.dumps(url).encode()
        return bytes(source)

    def _wrapped(self, link: Link) -> bytes:
        required = sorted({self._text(node)[1:-1] for node in self._found.get("require", [])})
        # Minifiers rename `exports`, so every assigned property is offered. Those that are not exports are undefined.
        names = sorted({self._text(node) for node in self._found.get("assigned", [])} - {"default"})
        urls = {specifier: url for specifier in required if (url := link(specifier))}
        source = re.sub(r"^#!.*", "", self._source.decode(errors="replace"))
        return TEMPLATES.get_template("commonjs.js.jinja").render(source=source, urls=urls, names=names).encode()


def alias_module(url: str) -> bytes:
    """A module that stands for the one at `url`, which the browser then runs once however it is asked for."""
    return TEMPLATES.get_template("alias.js.jinja").render(url=url).encode()


def json_module(source: bytes) -> bytes:
    return TEMPLATES.get_template("json.js.jinja").render(source=source.decode("utf-8-sig", "replace")).encode()
