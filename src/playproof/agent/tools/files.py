"""Reading, writing and editing files, and looking at pictures."""

import difflib
from collections.abc import Callable
from pathlib import PurePath
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, Field

from playproof.agent.tools.matching import as_shown, replacement
from playproof.agent.tools.tool import Tool, ToolLimits, ToolResult
from playproof.models.chat import Image
from playproof.sandbox.box import Sandbox

LARGEST_FILE = 20_000_000
LONGEST_LINE = 2000
PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".bmp")
PICTURE_SIDE = 1280
# A file is read to be edited, so it is worth more room than a command's output.
READ_ROOM = 3
NEAREST_LINES = 40

# Models trained on other harnesses reach for those harnesses' names.
FilePath = Annotated[str, Field(pattern=r"^[^\x00]+$", validation_alias=AliasChoices("path", "file_path"))]


class Read(BaseModel):
    """Returns a text file with line numbers, or shows you a picture."""

    path: FilePath
    offset: int = Field(1, description="The first line.")
    limit: int | None = Field(None, gt=0, description="How many lines.")


class Write(BaseModel):
    """Writes a whole file, and makes its folders."""

    path: FilePath
    content: str


class Edit(BaseModel):
    """Replaces exact text in a file. It must occur once, unless `all` is true."""

    path: FilePath
    old: str = Field(min_length=1, validation_alias=AliasChoices("old", "old_string", "old_str", "old_text"))
    new: str = Field(validation_alias=AliasChoices("new", "new_string", "new_str", "new_text"))
    all: bool = Field(False, validation_alias=AliasChoices("all", "replace_all"))


class FileTools:
    def __init__(self, sandbox: Sandbox, keep: Callable[[bytes, str], str]) -> None:
        """`keep` stores a picture in the run, and returns its path there."""
        self._sandbox = sandbox
        self._keep = keep
        self._seen: set[tuple[int, int]] = set()

    def tools(self) -> list[Tool[Any]]:
        return [Tool("read", Read, self._read), Tool("write", Write, self._write), Tool("edit", Edit, self._edit)]

    def _read(self, given: Read, limits: ToolLimits) -> ToolResult:
        folder, name = self._sandbox.locate(given.path)
        content = folder.read(name, LARGEST_FILE)
        if PurePath(name).suffix.lower() in PICTURES:
            return self._picture(given.path, content)
        if b"\0" in content:
            return ToolResult(f"{given.path} is not text. It has {len(content):,} bytes.", failed=True)
        text = _page(_lines(_shown(content)), given, READ_ROOM * limits.characters)
        reading = (limits.compactions, hash((name, text)))
        if reading in self._seen:
            # A model that asks yet again gets the text: it may have lost sight of it.
            self._seen.remove(reading)
            return ToolResult(f"{given.path} is unchanged since you last read these lines.")
        self._seen.add(reading)
        return ToolResult(text)

    def _picture(self, path: str, content: bytes) -> ToolResult:
        import cv2
        import numpy as np

        picture = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR) if content else None
        if picture is None:
            return ToolResult(f"{path} is not a picture that can be opened.", failed=True)
        height, width = picture.shape[:2]
        scale = min(1.0, PICTURE_SIDE / max(height, width))
        size = (max(1, round(width * scale)), max(1, round(height * scale)))
        jpeg = cv2.imencode(".jpg", cv2.resize(picture, size, interpolation=cv2.INTER_AREA))[1].tobytes()
        return ToolResult(f"{path}: {width} by {height} pixels.", (Image(path=self._keep(jpeg, ".jpg")),))

    def _write(self, given: Write, limits: ToolLimits) -> ToolResult:
        folder, name = self._sandbox.locate(given.path)
        folder.write(name, given.content.encode(errors="replace"))
        return ToolResult(f"Wrote {given.path}: {len(_lines(given.content))} lines.")

    def _edit(self, given: Edit, limits: ToolLimits) -> ToolResult:
        folder, name = self._sandbox.locate(given.path)
        content = folder.read(name, LARGEST_FILE)
        text = content.decode(errors="surrogateescape")
        old = as_shown(given.old)
        matches = list(old.finditer(text))
        if not matches:
            return ToolResult(f"That text is not in {given.path}. {_nearest(_shown(content), given.old)}", failed=True)
        line, times = text.count("\n", 0, matches[0].start()) + 1, len(matches)
        if times > 1 and not given.all:
            advice = "Add the lines around it, or set all."
            return ToolResult(
                f"That text is in {given.path} {times} times, first at line {line}. {advice}", failed=True
            )
        edited = old.sub(lambda match: replacement(match, given.new), text)
        folder.write(name, edited.encode(errors="surrogateescape"))
        return ToolResult(f"Edited {given.path} " + (f"at line {line}." if times == 1 else f"in {times} places."))


def _shown(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace")


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _numbered(number: int, line: str) -> str:
    return f"{number}\t{line[:LONGEST_LINE]}{'[line cut]' if len(line) > LONGEST_LINE else ''}"


def _page(lines: list[str], given: Read, characters: int) -> str:
    first = max(1, given.offset)
    shown = []
    for number, line in enumerate(lines[first - 1 :][: given.limit], first):
        shown.append(_numbered(number, line))
        characters -= len(shown[-1])
        if characters < 0:
            break
    if not shown:
        return f"{given.path} has {len(lines)} lines."
    if (after := first + len(shown)) <= len(lines):
        shown.append(f"[{len(lines)} lines in all. Read on with offset {after}.]")
    return "\n".join(shown)


def _nearest(text: str, wanted: str) -> str:
    """The lines most like those that an edit looked for."""
    lines = _lines(text)
    have, want = ([line.strip()[:200] for line in some] for some in (lines, _lines(wanted)))
    anchor = max(want, key=len)
    close = difflib.get_close_matches(anchor, set(have), n=3, cutoff=0.5)
    places = [place for place, line in enumerate(have) if line in close]
    starts = [max(0, place - want.index(anchor)) for place in places[:50]]
    if not starts:
        return "Nothing there is like it. Read the file again."

    def likeness(start: int) -> float:
        return sum(difflib.SequenceMatcher(None, *pair).ratio() for pair in zip(have[start:], want, strict=False))

    start = max(starts, key=likeness)
    nearest = lines[start : start + min(len(want), NEAREST_LINES)]
    heading = "These lines differ only in white space:" if have[start:][: len(want)] == want else "The nearest match:"
    return "\n".join([heading, *(_numbered(number, line) for number, line in enumerate(nearest, start + 1))])
