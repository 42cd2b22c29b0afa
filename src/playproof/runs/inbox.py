"""Messages left for a run's writer by other processes. The writer logs the id of each one that it acts on."""

import os
import time
from collections.abc import Container
from dataclasses import dataclass

from playproof.runs.folder import Run
from playproof.runs.writer import COPY_THE_RUN, require_writable, write_whole

INBOX = "inbox"


@dataclass(frozen=True)
class Letter:
    """One message in a run's inbox."""

    id: str
    text: str


def leave(run: Run, text: str) -> Letter:
    letter = Letter(f"{time.time_ns()}-{os.getpid()}", text)
    require_writable(run.path / INBOX, COPY_THE_RUN)
    write_whole(run.path / INBOX / f"{letter.id}.txt", text.encode(errors="replace"))
    return letter


def unread(run: Run, read: Container[str]) -> list[Letter]:
    """Oldest first."""
    paths = sorted((run.path / INBOX).glob("*.txt"))
    return [Letter(path.stem, path.read_text(encoding="utf-8")) for path in paths if path.stem not in read]
