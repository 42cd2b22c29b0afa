"""The opening of a tab, with all that it needs: a server, a display, a browser, a device and our code in the page."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, chdir, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

from playwright.sync_api import Browser, CDPSession, Page, Playwright, sync_playwright

from playproof.browser.chromium import find_chromium, launch, new_context
from playproof.browser.clock import FPS
from playproof.browser.display import HEIGHT, private_display
from playproof.browser.display import InputMode as InputMode
from playproof.browser.game import Game
from playproof.browser.libraries import LibraryCache
from playproof.browser.library_requests import LibraryRequests
from playproof.browser.probe import Probe, worker_prelude
from playproof.browser.server import GAME_HOST, serve_folder, serve_site
from playproof.browser.shape import DESKTOP, WindowShape
from playproof.browser.synthetic import SyntheticDevice
from playproof.browser.tab import Tab, with_query
from playproof.browser.traffic import Traffic
from playproof.browser.window import PageSetup, Window

if TYPE_CHECKING:
    from playproof.browser.xtest import XTestDevice


@dataclass(frozen=True)
class TabOptions:
    """Everything that decides how a game is opened."""

    game: Game
    seed: int
    input: InputMode
    cache: Path
    chromium: Path | None = None
    allow_hosts: tuple[str, ...] = ()
    webgpu: bool = False
    fine: bool = False
    """Draws as the game asks, with antialiasing and every pixel, for pictures that are to be judged."""
    query: str = ""
    storage: Mapping[str, str] = field(default_factory=dict)
    window: WindowShape = DESKTOP
    fps: int = FPS
    recording: bool = False
    """Opens a window on the user's own screen, and notes what a person does in it."""


@dataclass(frozen=True)
class Crash:
    """The process that ran the page has died."""

    killed: bool
    """From outside, and so through no fault of the game."""


class WarmBrowser:
    """A Chromium with its display, kept running from one game to the next. Close it when it is no longer needed.

    Each tab has a browser context, a server and a proxy of its own. Chromium starts for the first tab, and again
    only for one that needs other flags. One tab is open at a time, since they would share one mouse.
    """

    def __init__(self) -> None:
        self._driver = ExitStack()
        self._home = Path(self._driver.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        with chdir(self._home):
            self._playwright: Playwright = self._driver.enter_context(sync_playwright())
        self._running = self._driver.enter_context(ExitStack())
        self._started_for: object = None
        self._browser: Browser | None = None
        self._xtest: XTestDevice | None = None

    def close(self) -> None:
        self._driver.close()

    def start(self, options: TabOptions) -> Browser:
        """Gives a Chromium that suits the options and answers."""
        programs = find_chromium(self._playwright, options.chromium)
        allowed = _allowed_hosts(options)
        wanted = (programs, allowed, options.input, options.webgpu, options.recording)
        if self._browser and wanted == self._started_for:
            self._browser.new_browser_cdp_session().detach()
            return self._browser
        self._running.close()
        self._browser = self._xtest = display = None
        if options.input == "os" and not options.recording:
            display = self._running.enter_context(private_display())
            from playproof.browser.xtest import XTestDevice  # python-xlib is installed on Linux only.

            self._xtest = self._running.enter_context(closing(XTestDevice(display)))
        port = self._running.enter_context(serve_folder(None))  # The browser's own requests end here.
        browser = launch(
            self._playwright,
            programs,
            self._home,
            display,
            port,
            allowed,
            webgpu=options.webgpu,
            shown=options.recording,
        )
        self._browser, self._started_for = self._running.enter_context(browser), wanted
        return browser

    @contextmanager
    def open_tab(
        self,
        options: TabOptions,
        alive: Callable[[], None] = lambda: None,
        crashed: Callable[[Crash], None] = lambda _: None,
    ) -> Iterator[Tab]:
        """A tab that has not opened its game yet. `alive` is called before each wait on the page."""
        browser, game, allowed = self.start(options), options.game, _allowed_hosts(options)
        url = f"http://{GAME_HOST}/{quote(game.entry)}" if game.folder else game.entry
        with ExitStack() as stack:
            if xtest := self._xtest:
                stack.callback(xtest.release_all)
            port = stack.enter_context(serve_site(game, lambda: worker_prelude(window.setup.seed)))
            context = stack.enter_context(new_context(browser, port, allowed, on_display=xtest is not None))
            page = context.new_page()
            context.on("page", lambda popup: popup.close())
            page.on("dialog", lambda dialog: dialog.accept(dialog.default_value or "player"))
            session = context.new_cdp_session(page)
            session.on("Target.targetCrashed", lambda event: crashed(Crash(killed=event["status"] == "killed")))
            session.send("Target.setDiscoverTargets", {"discover": True})
            # With this tool of the debugger on, the browser passes on a movement at once, and not as it next draws.
            session.send("DOM.enable")
            session.send("Overlay.enable")
            if xtest:
                _hide_toolbar(page, session)
            probe = Probe(session, alive)
            headless = not (xtest or options.recording)
            setup = PageSetup(options.seed, options.storage, exact=options.recording)
            window: Window = Window(
                probe,
                setup,
                emulate_lock=headless,
                fine=options.fine,
                recording=options.recording,
                usual=options.window,
                fps=options.fps,
            )
            device = xtest or SyntheticDevice(page, probe)
            libraries = LibraryCache(options.cache / "libraries")
            traffic = Traffic(page, game, {GAME_HOST, *allowed})
            LibraryRequests(session, libraries, traffic, alive).intercept()
            if not game.folder:  # Its files may change between two pages, and its server may not say so.
                session.send("Network.enable")
                session.send("Network.setCacheDisabled", {"cacheDisabled": True})
            yield Tab(page, probe, device, window, traffic, with_query(url, options.query), shows_webgpu=options.webgpu)


@contextmanager
def open_tab(options: TabOptions, alive: Callable[[], None] = lambda: None) -> Iterator[Tab]:
    """A tab in a browser that is started for it alone."""
    with closing(WarmBrowser()) as browser, browser.open_tab(options, alive) as tab:
        yield tab


def _hide_toolbar(page: Page, session: CDPSession) -> None:
    """Gives the page the whole window, so that a point on the display is the same point in the page."""
    window = session.send("Browser.getWindowForTarget")["windowId"]
    session.send("Browser.setWindowBounds", {"windowId": window, "bounds": {"windowState": "fullscreen"}})
    page.wait_for_function(f"innerHeight === {HEIGHT}", polling=5, timeout=0)


def _allowed_hosts(options: TabOptions) -> list[str]:
    return [*options.allow_hosts, *([] if options.game.folder else [_host_and_port(options.game.entry)])]


def _host_and_port(url: str) -> str:
    address = urlsplit(url)
    return address.netloc if address.port else f"{address.netloc}:{443 if address.scheme == 'https' else 80}"
