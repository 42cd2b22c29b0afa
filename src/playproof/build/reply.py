"""Finds the files in a one-shot reply. It mends nothing: what the model wrote is what is played."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt

PAGE = "index.html"
SUFFIXES = {"html": "html", "htm": "html", "js": "js", "mjs": "js", "javascript": "js", "css": "css", "json": "json"}
SUFFIXES |= {"svg": "svg", "xml": "svg", "glsl": "glsl", "vert": "glsl", "frag": "glsl", "md": "md", "txt": "txt"}
NAME = re.compile(rf"(?<![\w./@-])[\w./@-]*\w\.(?:{'|'.join(SUFFIXES)})(?![\w/-]|\.\w)", re.IGNORECASE)
NAMING_COMMENT = re.compile(rf"(?://|/\*|<!--)[\s=*-]*(?:file(?:name)?:\s*)?({NAME.pattern})", re.IGNORECASE)
DOCUMENT = re.compile(r"<!doctype html|<html[\s>]", re.IGNORECASE)
BARE_DOCUMENT = re.compile(rf"^[ \t]*(?:{DOCUMENT.pattern})|<!doctype html>\s*<", re.IGNORECASE | re.MULTILINE)
COMMENT_OR_SCRIPT = re.compile(r"<!--.*?(?:-->|\Z)|<script\b.*?(?:</script|(?P<open>\Z))", re.IGNORECASE | re.DOTALL)
REFERENCE = re.compile(r"""(?:\b(?:src|href)\s*=\s*|\b(?:from|import)\s*)["']([^"':?#]+\.(?:m?js|css))["'?]""")

# A tag before a fence must not swallow it, nor an indent turn it into something else.
MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable(["code", "inline"])


@dataclass(frozen=True)
class Unpacked:
    files: dict[str, str]
    cut_off: bool = False
    """The reply ends inside a fence or a script."""

    @property
    def pages(self) -> list[str]:
        return [text for name, text in self.files.items() if _kind(name) == "html"]


@dataclass(frozen=True)
class _CodeBlock:
    kind: str
    text: str
    name: str | None = None
    closed: bool = True


def unpack(reply: str) -> Unpacked:
    # A fence that opens at the end of a sentence is not Markdown, but is plain to any reader.
    blocks = list(_fenced(re.sub(r"(?im)^([^`\n]*[^`\s][ \t]*)(```html[ \t\r]*)$", r"\1\n\2", reply)))
    if not any(block.kind == "html" for block in blocks) and (start := BARE_DOCUMENT.search(reply)):
        ends = [end.end() for end in re.finditer("</html>", reply, re.IGNORECASE) if end.end() > start.end()]
        end = ends[-1] if ends else len(reply)
        around = [*_fenced(reply[: start.start()]), *_fenced(reply[end:])]
        blocks = [_CodeBlock("html", reply[start.start() : end]), *around]
    files = _place(blocks)
    scripts = (found for page in Unpacked(files).pages for found in COMMENT_OR_SCRIPT.finditer(page))
    return Unpacked(files, not all(block.closed for block in blocks) or any(s["open"] is not None for s in scripts))


def _fenced(text: str) -> Iterator[_CodeBlock]:
    before = ""
    for token in MARKDOWN.parse(text):
        if token.type == "inline":
            before = token.content.rpartition("\n")[2]
        elif token.type == "fence" and token.map:
            code = token.content
            closed = token.map[1] - token.map[0] - 1 > code.count("\n") + (code[-1:] not in ("", "\n"))
            if not closed and code.rstrip().endswith(token.markup):
                code, closed = code.rstrip().removesuffix(token.markup), True
            yield _block(token.info, before, code, closed)
            before = ""


def _block(info: str, before: str, code: str, closed: bool) -> _CodeBlock:
    language = re.split(r"[\s:{]", info.strip().lower())[0]
    kind = "html" if DOCUMENT.match(code.lstrip()) else SUFFIXES.get(language, "" if "." in language else language)
    comment = NAMING_COMMENT.match(code.lstrip())
    # Prose names libraries too ("this uses Three.js"), so a name there must be marked out or make up most of the line.
    spoken = [
        found[0]
        for found in reversed(list(NAME.finditer(before)))
        if len(before.split()) <= 3
        or before[: found.start()].endswith(("`", "*", '"', "("))
        or before.endswith(f"{found[0]}:")
    ]
    for name in [*NAME.findall(info), *([comment[1]] if comment else []), *spoken]:
        if (safe := _safe(name)) and kind in ("", "text", "c", _kind(name)):
            return _CodeBlock(_kind(name), code, safe, closed)
    return _CodeBlock(kind or ("html" if code.lstrip().startswith("<") else ""), code, None, closed)


def _place(blocks: list[_CodeBlock]) -> dict[str, str]:
    files: dict[str, str] = {}
    named_page = any(block.name and block.kind == "html" for block in blocks)
    for block in blocks:
        whole = block.kind == "html" and (not named_page or DOCUMENT.search(block.text))
        name = block.name or (PAGE if whole else None)
        # A file given again replaces the first, unless it is only a snippet of it.
        if name and block.text.strip() and 2 * len(block.text) > len(files.get(name, "")):
            files[name] = block.text
    unnamed = [block for block in blocks if not block.name and block.kind in ("js", "css")]
    for name in _wanted(files):
        if name not in files and (match := next((block for block in unnamed if block.kind == _kind(name)), None)):
            files[name] = match.text
            unnamed.remove(match)
    return {name: text for name, text in files.items() if not any(name.startswith(f"{other}/") for other in files)}


def _wanted(files: dict[str, str]) -> list[str]:
    """The scripts and styles that the files ask for, in order."""
    asked = ((name, path) for name, text in files.items() for path in REFERENCE.findall(text) if path[:2] != "//")
    return [safe for name, path in asked if (safe := _safe(posixpath.join(posixpath.dirname(name), path)))]


def _safe(name: str) -> str | None:
    path = posixpath.normpath(name.lstrip("/"))
    plain = path.isprintable() and len(path.encode(errors="replace")) < 200
    return path if plain and not any(part.startswith(".") for part in path.split("/")) else None


def _kind(name: str) -> str:
    return SUFFIXES[name.rpartition(".")[2].lower()]
