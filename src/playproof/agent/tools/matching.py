"""Matches an edit against a file as `read` showed it: without line endings, and with a mark for each invalid byte."""

import re

MARK = "\N{REPLACEMENT CHARACTER}"
# What one mark can stand for, in text that was decoded with "surrogateescape".
MARKED = re.compile(f"{MARK}|[\udc80-\udcff][\udc80-\udcbf]{{0,2}}")
LINE = re.compile(r"([^\n]*?)(\r?\n)")


def as_shown(old: str) -> re.Pattern[str]:
    """A pattern for all text that `read` would show as `old`."""
    lines = (f"(?:{MARKED.pattern})".join(map(re.escape, line.split(MARK))) for line in re.split(r"\r?\n", old))
    return re.compile(r"\r?\n".join(lines))


def replacement(match: re.Match[str], new: str) -> str:
    """`new` with the file's own bytes. A line that stays keeps its ending, and a new one ends as the one before it."""
    text = match.string
    own = LINE.findall(match[0][: match[0].rfind("\n") + 1])
    endings: dict[str, list[str]] = {}
    for line, ending in own:
        endings.setdefault(MARKED.sub(MARK, line), []).append(ending)
    nearest = text.find("\n", match.start())
    if nearest < 0:
        nearest = text.rfind("\n")
    ending = "\r\n" if nearest > 0 and text[nearest - 1] == "\r" else "\n"
    *lines, last = new.split("\n")
    written = ""
    for line in lines:
        if endings.get(line):
            ending = endings[line].pop(0)
        written += f"{line}\n" if line.endswith("\r") else f"{line}{ending}"
    written += last
    marked = MARKED.findall(match[0])
    if len(marked) != written.count(MARK):
        return written
    return re.sub(MARK, lambda _: marked.pop(0), written)
