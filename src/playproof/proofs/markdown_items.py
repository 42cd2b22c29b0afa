"""Finds the items of a list that a person wrote: in Markdown, in a table, or one to a line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from playproof.errors import UsageError

COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
FRONT_MATTER = re.compile(r"\A---\n(?:(?:title|date|author|tags|name|description):.*\n(?:.*\n)*?)---$", re.MULTILINE)
WHOLLY_FENCED = re.compile(r"\A\s*```\w*\n(?:(?!```).*\n)*```\s*\Z")
BULLET = re.compile(r"(?:[-*+•◦▪‣·\N{EN DASH}\N{EM DASH}]|\d{1,3}[.)])(?:\s+\[[ xX]\])?(?:\s+|$)|\[[ xX]\]\s+")
RULE = re.compile(r"[-=*_ ]+")
TAG = re.compile(r"(</?[a-z][^<>]*>\s*)+")
BOLD = re.compile(r"(\*\*|__)[^*_]+\1")
SENTENCE_END = re.compile(r"[.!?。][\"')\u201d\u2019]*(\s*\(\w+\))?$")
MOST_TITLE_WORDS = 8
TITLE_WORD = re.compile(
    r"\brequirements\b|\b(?<!the )(?<!new )(game|spec|specification|features|checklist)$", re.IGNORECASE
)
INTRODUCTION = re.compile(r"(:|\b(the following|as follows)\.?)[*_]*$")
# What a table's header may call the column of each part of a requirement.
ID_COLUMNS = ("id", "name", "key")
KIND_COLUMNS = ("kind", "type", "shown")
TEXT_COLUMNS = ("requirement", "requirements", "text", "description")


@dataclass
class ListItem:
    """An item of a list, and the line on which it begins."""

    line: int
    text: str
    bulleted: bool = False


def items_of(text: str, source: str) -> list[ListItem]:
    """Every line is an item or part of one, unless it is plainly something else, such as a heading or a comment."""
    for unseen in (COMMENT, FRONT_MATTER):
        text = unseen.sub(lambda found: "\n" * found[0].count("\n"), text)
    if WHOLLY_FENCED.match(text):
        text = re.sub(r"```\w*", "", text)
    tokens = MarkdownIt().enable("table").disable("code").parse(text)
    lines = text.split("\n")
    for token in tokens:
        if token.map and token.type in ("table_open", "fence"):
            lines[slice(*token.map)] = [""] * (token.map[1] - token.map[0])
    items = sorted([*_listed(lines), *_rows(tokens)], key=lambda item: item.line)
    return items[1:] if _begins_with_title(items, lines, source) else items


def _listed(lines: Sequence[str]) -> list[ListItem]:
    items: list[ListItem] = []
    runs_on = False
    for number, (raw, below) in enumerate(pairwise([*lines, ""]), 1):
        line = " ".join(raw.split()).lstrip("> ")
        if not RULE.fullmatch(line) and (bullet := BULLET.match(line)):
            items.append(ListItem(number, line[bullet.end() :], bulleted=True))
        elif not line or RULE.fullmatch(line) or line.startswith("#") or TAG.fullmatch(line):
            runs_on = False
            continue
        elif runs_on and items[-1].bulleted and raw[0].isspace():
            items[-1].text = f"{items[-1].text} {line}".strip()
        elif _is_heading(line, below):
            runs_on = False
            continue
        else:
            items.append(ListItem(number, line))
        runs_on = True
    return [item for item in items if item.text]


def _is_heading(line: str, below: str) -> bool:
    if INTRODUCTION.search(line):
        return True
    underlined = re.fullmatch(r"\s*(={3,}|-{3,})\s*", below)
    return bool(underlined or BOLD.fullmatch(line)) and _could_be_title(line.strip("*_"))


def _could_be_title(line: str) -> bool:
    return not SENTENCE_END.search(line) and len(line.split()) <= MOST_TITLE_WORDS


def _begins_with_title(items: Sequence[ListItem], lines: Sequence[str], source: str) -> bool:
    """A short first line that is no sentence is a title if it reads like one, or stands apart above sentences."""
    if len(items) < 2 or items[0].bulleted or not _could_be_title(items[0].text):
        return False
    first, second = items[:2]
    if re.match(r"[a-z0-9_-]+:\s", first.text) or first.text.endswith(")"):  # It has an id or a kind.
        return False
    if any(line.startswith("#") for line in lines[: first.line]):  # The file has its title already.
        return False
    in_sentences = all(SENTENCE_END.search(item.text) for item in items[1:])
    all_spaced = not second.bulleted and not any(below.line == above.line + 1 for above, below in pairwise(items))
    apart = second.line > first.line + 1 and (in_sentences or not all_spaced)
    if TITLE_WORD.search(first.text) or (apart and in_sentences):
        return True
    if (apart or second.bulleted or in_sentences) and first.text.isascii() and first.text.istitle():
        return True
    if apart:
        raise UsageError(
            f"{source}, line {first.line}: '{first.text}' could be a title or a requirement. "
            "Begin it with '# ' if it is a title, or with '- ' if it is a requirement."
        )
    return False


def _rows(tokens: Sequence[Token]) -> Iterator[ListItem]:
    header: list[str] = []
    cells: list[str] = []
    line, in_header = 0, False
    for token in tokens:
        match token.type:
            case "thead_open" | "thead_close":
                in_header = token.type == "thead_open"
            case "tr_open":
                cells, line = [], token.map[0] + 1 if token.map else 0
            case "inline":
                cells.append(" ".join(token.content.split()))
            case "tr_close" if in_header:
                header = [cell.strip("*_` ").lower() for cell in cells]
            case "tr_close" if any(cells):
                yield ListItem(line, _as_line(dict(zip(header, cells, strict=False)), cells), bulleted=True)


def _as_line(named: dict[str, str], cells: Sequence[str]) -> str:
    """A row as it would be written in a list. With no column that is called the text, the longest cell is."""

    def cell(columns: Sequence[str]) -> str:
        return next((named[column] for column in columns if column in named), "")

    text = cell(TEXT_COLUMNS) if named.keys() & TEXT_COLUMNS else max(cells, key=len)
    name, kind = cell(ID_COLUMNS).strip("*_`").lower(), cell(KIND_COLUMNS).strip("*_`")
    if kind:
        text = f"{text} ({kind})"
    return f"{name}: {text}" if re.fullmatch(r"[a-z0-9_-]+", name) else text
