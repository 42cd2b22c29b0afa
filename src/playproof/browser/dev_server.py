"""What a dev server says of a game's code: that it cannot compile it, or that it has changed."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

import httpx2
from pydantic import BaseModel, ValidationError

# Vite answers for a file that it cannot compile with a page, whose script holds the error.
VITE_ERROR = re.compile(r"^\s*const error = (\{.*\});?$", re.MULTILINE)
# The types of the messages by which Vite (the first two) and webpack's dev server tell a page of new code.
NEW_CODE = ("update", "full-reload", "invalid", "static-changed")
SOCKET_MESSAGE = re.compile(rf'\{{"type":"({"|".join(NEW_CODE)})"')
MOST_LINES = 20
PATIENCE_SECONDS = 10
LARGEST_ANSWER = 200_000_000


class _ViteLocation(BaseModel):
    line: int
    column: int


class _ViteError(BaseModel):
    message: str
    id: str | None = None
    frame: str = ""
    loc: _ViteLocation | None = None


@dataclass(frozen=True)
class CompileError:
    """A file of the game that its server could not turn into a script."""

    heading: str
    """One line, with the file and the line of the mistake where the server names them."""
    excerpt: str = ""

    def __str__(self) -> str:
        return "\n".join([self.heading, *self.excerpt.strip("\n").splitlines()[:MOST_LINES]])


def ask_server(url: str) -> tuple[int, bytes]:
    """The status and the body of its answer, or 0 and nothing. It follows no redirect, which could lead anywhere."""
    body = bytearray()
    with (
        suppress(httpx2.HTTPError, httpx2.InvalidURL),
        httpx2.stream("GET", url, timeout=PATIENCE_SECONDS, trust_env=False) as answer,
    ):
        for part in answer.iter_bytes():
            body += part
            if len(body) > LARGEST_ANSWER:
                return 0, b""
        return answer.status_code, bytes(body)
    return 0, b""


def compile_error(url: str, status: int, body: str) -> CompileError:
    """From the answer of a server that failed to give a script or a page."""
    file = unquote(urlsplit(url).path).lstrip("/") or "index.html"
    if found := VITE_ERROR.search(body):
        with suppress(ValueError, ValidationError):
            return _from_vite(file, _ViteError.model_validate(json.loads(found[1])))
    said = "" if body.lstrip().startswith("<") else body.strip()
    first, _, rest = said.partition("\n")
    return CompileError(f"The server failed to give {file}, with HTTP {status}{f': {first}' if first else ''}", rest)


def _from_vite(file: str, error: _ViteError) -> CompileError:
    named = (error.id or "").split("?")[0]
    # esbuild and Babel both put the file's whole path before what they have to say.
    lines = [re.sub(rf"^{re.escape(named)}[:\d]*:? (ERROR: )?", "", line) for line in error.message.splitlines()]
    said = next((line for line in lines if line and not line.startswith("Transform failed with")), "")
    where = file if not named or named.endswith(file) else named
    if error.loc:
        where += f":{error.loc.line}:{error.loc.column + 1}"
    elif place := re.search(rf"{re.escape(file.rpartition('/')[2])}(:\d+:\d+)", error.message):
        where += place[1]  # From Vite 8 on, the place and the excerpt may be in the message alone.
    excerpt = error.frame or error.message.partition(said or "\n")[2]
    return CompileError(f"The dev server could not compile {where}: {said}", excerpt)


def tells_of_new_code(message: str | bytes) -> bool:
    """Whether a message on a page's WebSocket is a dev server's, and says that the game's files have changed."""
    return isinstance(message, str) and SOCKET_MESSAGE.match(message) is not None
