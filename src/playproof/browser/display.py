"""A private X display, for a browser whose pointer lock and input are real."""

import os
import secrets
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from playproof.errors import HarnessError

InputMode = Literal["os", "synthetic"]

WIDTH, HEIGHT = 1280, 720
LARGEST_WINDOW = (2560, 1440)
# XTEST motion is clipped at the screen's edge, so a spike of the mouse needs room beyond the window.
SCREEN = f"{LARGEST_WINDOW[0]}x{HEIGHT + 1000}x24"


@dataclass(frozen=True)
class Display:
    """A running X server."""

    name: str
    authority: Path
    """The file with the cookie that a client must show."""


def has_display() -> bool:
    return sys.platform == "linux" and shutil.which("Xvfb") is not None


def input_mode(wanted: InputMode | None) -> InputMode:
    return wanted or ("os" if has_display() else "synthetic")


@contextmanager
def private_display() -> Iterator[Display]:
    if not has_display():
        raise HarnessError("Real input needs Xvfb, on Linux. Run `playproof doctor --fix`, or use --input synthetic.")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        cookie = secrets.token_bytes(16)
        authority = Path(folder, "Xauthority")
        _write_authority(authority, "", cookie)
        reader, writer = os.pipe()
        # With no file socket nothing is left behind by a kill, and WSL's read-only /tmp/.X11-unix is no obstacle.
        flags = ["-nolisten", "tcp", "-nolisten", "unix", "-noreset", "-auth", str(authority)]
        no_key_repeat = ["-ardelay", "60000"]
        server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writer), "-screen", "0", SCREEN, *flags, *no_key_repeat],
            pass_fds=[writer],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
        os.close(writer)
        try:
            with os.fdopen(reader) as announcement:
                number = announcement.readline().strip()
            if not number:
                log.seek(0)
                raise HarnessError(f"Xvfb did not start: {log.read()[-400:].decode(errors='replace').strip()}")
            _write_authority(authority, number, cookie)
            yield Display(f":{number}", authority)
        finally:
            server.terminate()
            server.wait()


def _write_authority(path: Path, number: str, cookie: bytes) -> None:
    family_local = 256
    fields = (os.uname().nodename.encode(), number.encode(), b"MIT-MAGIC-COOKIE-1", cookie)
    path.write_bytes(struct.pack(">H", family_local) + b"".join(struct.pack(">H", len(f)) + f for f in fields))
