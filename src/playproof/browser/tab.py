"""One game in one browser tab."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any

from playwright.sync_api import Error, Page

from playproof.browser.added_script import AddedScript, added_script
from playproof.browser.clock import TabClock
from playproof.browser.connection import Device, PageConnection
from playproof.browser.input import TabInput
from playproof.browser.probe import Probe
from playproof.browser.tab_view import TabView
from playproof.browser.tape import ActionName, Tape, TapedAction, split
from playproof.browser.traffic import Traffic
from playproof.browser.window import Window
from playproof.errors import HarnessError


def with_query(url: str, query: str | None) -> str:
    return f"{url}{'&' if '?' in url else '?'}{query.lstrip('?')}" if query else url


class Tab:
    """A game's page, with its `input`, its `clock` and its `view`. Nothing moves unless the clock runs a frame."""

    def __init__(
        self,
        page: Page,
        probe: Probe,
        device: Device,
        window: Window,
        traffic: Traffic,
        url: str,
        *,
        shows_webgpu: bool,
    ) -> None:
        self.url = url
        self.traffic = traffic
        self.window = window
        self._page = page
        self._connection = PageConnection(probe, device, traffic)
        self.input = TabInput(self._connection, window)
        self.clock = TabClock(self._connection, shows_webgpu=shows_webgpu)
        self.view = TabView(self._connection, self.clock, window)
        self.clock.draw_again = self._draw_again
        self.pages_loaded = 0
        page.on("dialog", lambda dialog: self.view.note_dialog(dialog.message))
        page.on("domcontentloaded", self._count_page)

    @property
    def tape(self) -> Tape:
        """Everything done since the page was opened, to do again."""
        return self._connection.tape

    @property
    def fps(self) -> float:
        """The frame rate now."""
        changes = [each for each in self.tape if isinstance(each, TapedAction) and each.name == "set_rate"]
        return float(str(changes[-1].arguments[0])) if changes else self.window.fps

    def open(self, query: str | None = None) -> int:
        """Loads the game afresh, with empty storage, and gives the HTTP status of its page."""
        if self._page.url != "about:blank":
            for held in sorted(self.input.held, key=str):
                self.input.hold(held, False)
            self._connection.catch_up()
            origin = self._connection.probe.send("Runtime.evaluate", expression="sessionStorage.clear(), origin")[
                "result"
            ]
            keys = self._storage_keys_of_frames()
            self._page.goto("about:blank")
            for key in keys:
                self._connection.probe.send("Storage.clearDataForStorageKey", storageKey=key, storageTypes="all")
            self._connection.probe.send(
                "Storage.clearDataForOrigin", origin=origin.get("value", ""), storageTypes="all"
            )
        self._connection.forget_page()
        self.clock.forget_page()
        self.traffic.in_flight.clear()
        self.traffic.sources.clear()
        self.input.fit_window(self.window.setup.shape or self.window.usual)
        self._connection.pointer = self.window.shape.centre
        self._connection.device.move_to(*self.input.pointer)
        try:
            with self.window.filling_storage():
                response = self._page.goto(with_query(self.url, query), wait_until="commit", timeout=0)
                self._connection.await_downloads()
            self._connection.call("settle")  # A page may load itself again at once, as for its service worker.
        except Error as error:
            if "net::" not in error.message:
                raise
            cause = error.message.split("net::")[1].split()[0]
            raise HarnessError(f"Cannot reach {self.url} ({cause}). Start its server, or check the address.") from None
        self._connection.device.focus()
        self._page.bring_to_front()  # Or the first keys go to the browser's own address bar.
        return response.status if response else 200

    def reload(self) -> None:
        """Loads the page again as a player would, with its storage as it is."""
        self._connection.record("reload")
        self._connection.catch_up()
        self._page.reload(wait_until="commit", timeout=0)
        self.clock.pose = None
        self._connection.locked = False
        self._connection.await_downloads()
        self._connection.call("setRate", self.fps)

    def replay(self, tape: Tape) -> None:
        """Opens the game afresh and does the same again, which leads to the same state."""
        self.open()
        self.play(tape)

    def play(self, tape: Tape) -> None:
        for entry in tape:
            if isinstance(entry, int):
                self.clock.step(entry)
            else:
                self.repeat(entry)

    def repeat(self, action: TapedAction) -> None:
        methods: dict[ActionName, Callable[..., object]] = {
            "hold": self.input.hold,
            "wheel": self.input.wheel,
            "move_to": self.input.move_to,
            "move_by": self.input.move_by,
            "touch": self.input.touch,
            "gamepad": self.input.gamepad,
            "connect_gamepad": self.input.connect_gamepad,
            "set_window": self.input.set_window,
            "scroll": self.input.scroll,
            "set_focus": self.input.set_focus,
            "release_focus": self.input.release_focus,
            "set_rate": self.clock.set_rate,
            "reload": self.reload,
        }
        methods[action.name](*action.arguments)

    def scripts(self) -> dict[str, str]:
        """The game's own page and scripts by their addresses, as far as they have loaded."""
        bodies = {}
        for response in list(self.traffic.sources):
            with suppress(Error):
                bodies[response.url] = response.body().decode(errors="replace")
        return bodies

    def added_script(self, source: str) -> AbstractContextManager[AddedScript]:
        """Until the block ends, each page that is opened also runs this script, after our others."""
        return added_script(self._page, self._connection, source)

    def recorder(self, method: str, *arguments: object) -> Any:
        """Calls the page's recorder, in a tab that was opened for recording."""
        return self._connection.call(f"recorder.{method}", *arguments)

    def own_suite(self) -> dict[str, object] | None:
        found: dict[str, object] | None = self._connection.call("ownSuite")
        return found

    def offer_context_menu(self) -> None:
        """Under the lock Chromium sends no `contextmenu`, though other browsers may. This sends one, to be counted."""
        self._connection.call("offerContextMenu")
        self.clock.step(1)

    def _draw_again(self, frames_ago: int) -> None:
        """Plays up to now again, for a game that has stopped drawing and whose last frame was left undrawn."""
        if self.traffic.log.outdated or self.view.watching_things:  # A fresh page would be another game, or lose them.
            return
        tape, pages = self.tape, self.pages_loaded
        before, after = split(tape, self.clock.frame - frames_ago - 1)
        self.replay(before)
        self._connection.call("drawOnDemand")
        self.play(after)
        self._connection.tape, self.pages_loaded = tape, pages

    def _storage_keys_of_frames(self) -> set[str]:
        """A frame from another origin has storage of its own."""
        if not self._page.main_frame.child_frames:
            return set()
        send, keys = self._connection.probe.send, set()
        waiting = send("Page.getFrameTree")["frameTree"].get("childFrames", [])
        while waiting:
            tree = waiting.pop()
            waiting += tree.get("childFrames", [])
            with suppress(Error):  # A sandboxed frame has none.
                keys.add(send("Storage.getStorageKeyForFrame", frameId=tree["frame"]["id"])["storageKey"])
        return keys

    def _count_page(self, _: Page) -> None:
        self.pages_loaded += 1
