"""Finds syntax errors in whatever a call wrote, be it with a file tool or with a command."""

import ast
import json
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import tinycss2  # type: ignore[import-untyped]
import tree_sitter_html
import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from playproof.sandbox.folder import Folder

# Anything larger is a library, and not the model's writing.
LARGEST_FILE = 400_000
NOT_ITS_OWN = ("node_modules", "vendor", ".git")
MOST_FILES = 5

SCRIPT_TYPES = {"": ".js", "module": ".js", "text/javascript": ".js", "application/javascript": ".js"}
SCRIPT_TYPES |= {"importmap": ".json", "application/json": ".json"}
GRAMMARS = {".js": tree_sitter_javascript, ".html": tree_sitter_html}
SAME_AS = {".mjs": ".js", ".cjs": ".js", ".htm": ".html"}


@dataclass(frozen=True)
class SyntaxProblem:
    line: int
    text: str


class SyntaxWatch:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._stamps = self._stamp()

    def report(self) -> str:
        """The first error in each file that has changed since the last report. Later ones mostly follow from it."""
        before, self._stamps = self._stamps, self._stamp()
        found = []
        for name in sorted(name for name, stamp in self._stamps.items() if before.get(name) != stamp):
            with suppress(OSError):
                source = self._folder.read(name, LARGEST_FILE)
                if problem := first_problem(_language(name), source):
                    line = b"".join(source.split(b"\n")[problem.line - 1 : problem.line]).decode(errors="replace")
                    found.append(f"Syntax error in {name}, line {problem.line}: {problem.text}\n  {line.strip()[:160]}")
        return "\n".join(found[:MOST_FILES])

    def _stamp(self) -> dict[str, tuple[int, int]]:
        files = self._folder.walk(NOT_ITS_OWN)
        known = (*GRAMMARS, ".css", ".json", ".py")
        return {name: (found.st_ctime_ns, found.st_size) for name, found in files if _language(name) in known}


def _language(name: str) -> str:
    suffix = name[name.rfind(".") :].lower()
    return SAME_AS.get(suffix, suffix)


def first_problem(language: str, source: bytes) -> SyntaxProblem | None:
    if language in GRAMMARS:
        root = Parser(Language(GRAMMARS[language].language())).parse(source).root_node
        return next(_in_page(root), None) if language == ".html" else _in_tree(root)
    try:
        if language == ".css":
            return _in_sheet(source.decode("utf-8-sig", "replace"))
        with warnings.catch_warnings(action="ignore"):
            if language == ".json":
                json.loads(source)
            else:
                ast.parse(source)
    except (json.JSONDecodeError, SyntaxError) as error:
        return SyntaxProblem(error.lineno or 1, error.msg)
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxProblem(1, str(error))
    return None


def _in_tree(node: Node) -> SyntaxProblem | None:
    if not node.has_error:
        return None
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    first, last = node.start_point.row + 1, node.end_point.row + 1
    if node.is_missing:
        return SyntaxProblem(first, f"'{node.type}' is missing")
    if first == last:
        return SyntaxProblem(first, f"unexpected '{_text(node)[:40]}'")
    return SyntaxProblem(first, f"cannot be parsed from here to line {last}; look for an unclosed bracket or quote")


def _in_sheet(css: str) -> SyntaxProblem | None:
    # CSS closes whatever is open at its end without complaint, so a last rule of ours shows whether anything was.
    rules = tinycss2.parse_stylesheet(f"{css}\n@end;", skip_comments=True, skip_whitespace=True)
    if not rules or getattr(rules[-1], "at_keyword", None) != "end":
        return SyntaxProblem(
            rules[-1].source_line if rules else 1, "a bracket or a comment from here on is never closed"
        )
    return next(_in_rules(rules), None)


def _in_rules(nodes: list[Any]) -> Iterator[SyntaxProblem]:
    for node in nodes:
        for part in (node, *getattr(node, "prelude", ())):
            if part.type == "error":
                yield SyntaxProblem(part.source_line, "this is not a rule or a declaration")
        yield from _in_rules(tinycss2.parse_blocks_contents(getattr(node, "content", None) or []))


def _in_page(root: Node) -> Iterator[SyntaxProblem]:
    """Browsers forgive bad HTML, so only the scripts and styles within it are judged."""
    unseen = [root]
    while unseen:
        node = unseen.pop()
        unseen.extend(reversed(node.children))
        if node.type != "raw_text" or not (tag := node.prev_sibling) or not _text(node).strip():
            continue
        if not node.next_sibling or node.next_sibling.type != "end_tag" or node.next_sibling.has_error:
            yield SyntaxProblem(tag.start_point.row + 1, "this element is never closed")
        elif (language := _inline_language(tag)) and (problem := first_problem(language, node.text or b"")):
            yield SyntaxProblem(node.start_point.row + problem.line, problem.text.partition(" to line")[0])


def _inline_language(tag: Node) -> str | None:
    if _text(tag).lower().startswith("<style"):
        return ".css"
    attributes = (_text(child).lower().partition("=") for child in tag.children if child.type == "attribute")
    return SCRIPT_TYPES.get(next((value.strip(" \"'") for name, _, value in attributes if name.strip() == "type"), ""))


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
