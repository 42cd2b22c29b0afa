"""What a page asks the network for, and what goes wrong in it."""

import re
from dataclasses import dataclass, field
from importlib.resources import files
from urllib.parse import unquote, urlsplit

from playwright.sync_api import ConsoleMessage, Error, Frame, Page, Request, Response, WebSocket

from playproof.browser.console import Console, call_text, first_own, formatted, stack_text
from playproof.browser.dev_server import ask_server, compile_error, tells_of_new_code
from playproof.browser.game import Game
from playproof.browser.kinds import CODE, DATA, MEDIA
from playproof.browser.libraries import CDN_URL, EXACT_URL
from playproof.browser.server import GAME_HOST, site_path
from playproof.browser.source_maps import SourceMaps
from playproof.errors import HarnessError

MOST_KEPT = 50
MOST_CHARACTERS = 300
LONGEST_HEADING = 2000
BAD_HASH = re.compile(r"Failed to find a valid digest.*? for resource '([^']*)'")
# Console messages that are about the play-tester's browser or the dev server, and not about the game.
NOISE = re.compile(r"\[vite\] connect|GPU stall due to ReadPixels|software WebGL|Download the React DevTools")


@dataclass
class MessageCounts:
    """Distinct messages in the order of their first appearance, and how many there were in all."""

    messages: list[str] = field(default_factory=list)
    count: int = 0
    times: int = 0
    """The most that came while one page was open. A game is opened many times, and repeats itself each time."""
    on_this_page: int = 0

    def add(self, message: str) -> str:
        """Gives the message as it is kept."""
        self.count += 1
        self.on_this_page += 1
        self.times = max(self.times, self.on_this_page)
        message = " ".join(message.replace(f"http://{GAME_HOST}/", "").split())[:MOST_CHARACTERS]
        if message not in self.messages and len(self.messages) < MOST_KEPT:
            self.messages.append(message)
        return message

    def __bool__(self) -> bool:
        return self.count > 0

    def __str__(self) -> str:
        more = f"; and {len(self.messages) - 3} more" if len(self.messages) > 3 else ""
        return "; ".join(self.messages[:3]) + more


@dataclass
class Log:
    """The errors of a page, and its requests that went wrong."""

    thrown: MessageCounts = field(default_factory=MessageCounts)
    caught: MessageCounts = field(default_factory=MessageCounts)
    """Exceptions that the game caught, and only wrote to the console."""
    console: MessageCounts = field(default_factory=MessageCounts)
    missing: MessageCounts = field(default_factory=MessageCounts)
    withheld: MessageCounts = field(default_factory=MessageCounts)
    """Files that exist, and that a game may not read."""
    stand_ins: MessageCounts = field(default_factory=MessageCounts)
    """Pictures on the web, for which the game was given a plain one."""
    blocked: MessageCounts = field(default_factory=MessageCounts)
    missing_scripts: MessageCounts = field(default_factory=MessageCounts)
    blocked_scripts: MessageCounts = field(default_factory=MessageCounts)
    unparsed: MessageCounts = field(default_factory=MessageCounts)
    """Scripts that arrived, and could not be run at all."""
    uncompiled: MessageCounts = field(default_factory=MessageCounts)
    """Files that the game's dev server could not compile."""
    in_full: dict[str, str] = field(default_factory=dict)
    """The message of each error and each file not compiled, with its whole stack or its excerpt of the source."""
    printed: Console = field(default_factory=Console)
    """The console, at every level, since the game was last opened afresh."""
    loads: int = 0
    """How many times the page has loaded since then."""
    asked: set[str] = field(default_factory=set)
    """The paths in the site of all the files that were asked of the play-tester's own server."""
    outdated: bool = False
    """The dev server has told this page that the game's code has changed."""


class Traffic:
    """A page's requests and its log."""

    def __init__(self, page: Page, game: Game, reachable: set[str]) -> None:
        self.log = Log()
        self.fault: HarnessError | None = None
        self.in_flight: set[Request] = set()
        self.sources: list[Response] = []
        self.source_maps = SourceMaps(self._read)
        self._page = page
        self._game = game
        self._reachable = reachable
        for name in ("syntax_errors",) if game.folder else ("syntax_errors", "hot_reload"):
            page.add_init_script(files("playproof.browser").joinpath(f"page/{name}.js").read_text(encoding="utf-8"))
        page.on("framenavigated", self._navigated)
        page.on("domcontentloaded", self._loaded)
        page.on("request", self._requested)
        page.on("response", self._answered)
        page.on("requestfinished", lambda request: self.in_flight.discard(request))
        page.on("requestfailed", self._failed)
        page.on("websocket", self._socket_opened)
        page.on("pageerror", self._thrown)
        page.on("console", self._printed)

    def forget(self) -> None:
        self.log = Log()

    def download_awaited(self) -> str | None:
        """The address of a file that is on its way to the game's page from a server, however slowly."""
        own = (request for request in self.in_flight if request.frame == self._page.main_frame)
        return next((request.url for request in own if _is_remote(request.url)), None)

    def _navigated(self, frame: Frame) -> None:
        if frame == self._page.main_frame and frame.url == "about:blank":
            self.log.thrown.on_this_page = self.log.caught.on_this_page = 0
            self.log.printed, self.log.loads, self.log.outdated = Console(), 0, False

    def _loaded(self, page: Page) -> None:
        if page.url != "about:blank":
            self.log.loads += 1

    def _read(self, url: str) -> bytes | None:
        """A script or a source map of the game's own. Nothing is read that the page could not have asked for."""
        game = self._game
        if self._is_dev_server(url):
            status, body = ask_server(url)
            return body if status == 200 else None
        if not game.folder or urlsplit(url).hostname != GAME_HOST:
            return None
        name = site_path(url) or "index.html"
        copy = Game(game.keep_in, game.entry).source_of(name) if game.keep_in else None
        return file.read_bytes() if (file := copy or game.source_of(name)) else None

    def _is_dev_server(self, url: str) -> bool:
        """Whether the address is on the server of a game that is served elsewhere."""
        return not self._game.folder and urlsplit(url)[:2] == urlsplit(self._game.entry.lower())[:2]

    def _is_reachable(self, url: str) -> bool:
        address = urlsplit(url)
        port = address.port or (443 if address.scheme in ("https", "wss") else 80)
        local = address.scheme in ("data", "blob", "about")
        return local or bool({address.hostname, address.netloc, f"{address.hostname}:{port}"} & self._reachable)

    def _requested(self, request: Request) -> None:
        kind = request.resource_type
        if request.is_navigation_request() and request.frame == self._page.main_frame:
            self.in_flight.clear()  # The end of what the last page asked for may never be told.
            self.source_maps.forget()
        if request.url.startswith(f"http://{GAME_HOST}/"):
            self.log.asked.add(site_path(request.url))
        if kind in ("document", "script", "stylesheet") or (kind != "media" and _is_remote_file(request.url)):
            self.in_flight.add(request)

    def _answered(self, response: Response) -> None:
        kind = response.request.resource_type
        if kind == "fetch" and (not response.ok or "no-store" in response.headers.get("cache-control", "")):
            self.in_flight.discard(response.request)  # It finishes only if the game reads it.
        if response.status_text == "Outdated Optimize Dep":
            return  # Vite's way to ask for a reload, which `hot_reload.js` makes.
        if response.status >= 500 and kind in ("document", "script") and self._is_dev_server(response.url):
            error = compile_error(response.url, response.status, ask_server(response.url)[1].decode(errors="replace"))
            self.log.unparsed.add(error.heading)
            self._keep_in_full(self.log.uncompiled.add(error.heading), str(error))
        elif response.status >= 400 and not response.url.endswith("/favicon.ico"):
            (self.log.missing_scripts if kind == "script" else self.log.missing).add(unquote(response.url))
            if self._game.folder and not _is_remote(response.url) and self._game.is_withheld(site_path(response.url)):
                self.log.withheld.add(unquote(response.url))
        elif kind in ("document", "script") and response.ok and not CDN_URL.match(response.url):
            self.sources.append(response)

    def _failed(self, request: Request) -> None:
        self.in_flight.discard(request)
        if not self._is_reachable(request.url) and not CDN_URL.match(request.url):
            self.log.blocked.add(request.url)
            if request.resource_type == "script":
                self.log.blocked_scripts.add(request.url)

    def _socket_opened(self, socket: WebSocket) -> None:
        if not self._is_reachable(socket.url):
            self.log.blocked.add(socket.url)
        elif not self._game.folder:
            socket.on("framereceived", self._socket_said)

    def _socket_said(self, message: str | bytes) -> None:
        self.log.outdated |= tells_of_new_code(message)

    def _thrown(self, error: Error) -> None:
        # The lock's promise is refused for reasons that are the browser's, and a player sees nothing of it.
        if "pointer lock" in error.message.lower() or "exited the lock" in error.message:
            return
        stack = error.stack or ""
        unparsed = error.name == "SyntaxError" and ("at <parser> (" in stack or "://" not in stack)
        heading = f"{error.name or 'Error'}: {error.message}"
        message = self._count_error(self.log.thrown, heading, stack.replace("<parser>", ""))
        self.log.printed.add("uncaught", message)
        if unparsed or "module specifier" in error.message:
            self.log.unparsed.add(message)

    def _count_error(self, counts: MessageCounts, heading: str, stack: str) -> str:
        """Gives its message, which says where it was thrown, and which line of the game led a library there."""
        calls = self.source_maps.calls(stack)
        places = dict.fromkeys(filter(None, [*calls[:1], first_own(calls)]))
        message = counts.add(f"{heading} {', called '.join(map(call_text, places))}")
        self._keep_in_full(message, stack_text(heading[:LONGEST_HEADING], calls))
        return message

    def _keep_in_full(self, message: str, whole: str) -> None:
        if len(self.log.in_full) < MOST_KEPT:
            self.log.in_full.setdefault(message, whole)

    def _printed(self, message: ConsoleMessage) -> None:
        text = message.text
        self._keep_printed(message)
        if refused := BAD_HASH.search(text):
            # The browser fetches a library ahead with its hash, before `integrity.js` has dropped that.
            if EXACT_URL.match(refused[1]) or not CDN_URL.match(refused[1]):
                self.log.unparsed.add(text)
        elif "Failed to load module script" in text:
            self.log.unparsed.add(text)
        elif any(f"{kind}Error: " in text for kind in ("Type", "Reference", "Range")) and "\n    at " in text:
            counts = self.log.console if "Failed to fetch" in text else self.log.caught
            self._count_error(counts, text.partition("\n    at ")[0], text)
        elif message.type == "error" and not text.startswith(("Failed to load resource", "WebSocket connection")):
            self.log.console.add(text)

    def _keep_printed(self, message: ConsoleMessage) -> None:
        """Of a stack in it, the line in the game's own code is enough here."""
        text = formatted([str(each) for each in message.args]) if "%" in message.text and message.args else message.text
        heading = text.partition("\n    at ")[0]
        if place := first_own(self.source_maps.calls(message.text)):
            heading += f" {call_text(place)}"
        elif heading.startswith("Failed to load resource"):
            heading += f": {message.location['url'].removeprefix(f'http://{GAME_HOST}/')}"
        if not NOISE.search(heading) and not heading.endswith("favicon.ico"):
            self.log.printed.add(message.type, heading)


def _is_remote(url: str) -> bool:
    address = urlsplit(url)
    return address.scheme in ("http", "https") and address.hostname != GAME_HOST


def _is_remote_file(url: str) -> bool:
    """Whether it is a file of a game's kind, and not, say, a poll that a server answers when it has news."""
    address = urlsplit(url)
    return _is_remote(url) and address.path.lower().endswith(CODE + MEDIA + (() if address.query else DATA))
