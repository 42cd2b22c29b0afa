"""Serves each game from an origin of its own, where it cannot reach the viewer."""

import hashlib
import os
import re
from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from playproof.browser.game import Game
from playproof.browser.libraries import LibraryCache
from playproof.viewer.game_server import GameServer

HOST = re.compile(r"game-([0-9a-f]{16})\.localhost(:\d+)?")


class Games:
    def __init__(self, libraries: LibraryCache) -> None:
        self._libraries = libraries
        self._servers: dict[str, GameServer] = {}

    def offer(self, folder: Path, entry: str, port: int | None) -> str:
        """The address of a game. It does not tell who built it, and stays the same so that saved games last."""
        name = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
        self._servers[name] = GameServer(Game(folder, entry), self._libraries)
        return f"http://game-{name}.localhost:{port or 80}/{quote(entry)}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        named = HOST.fullmatch(Headers(scope=scope)["host"])
        unknown = PlainTextResponse("Open this game from the viewer.", HTTPStatus.NOT_FOUND)
        await self._servers.get(named[1] if named else "", unknown)(scope, receive, send)
