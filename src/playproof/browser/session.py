"""The opening of a tab, with all that it needs: a server, a display, a browser, a device and our code in the page."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, urlsplit

from playwright.sync_api import sync_playwright

from playproof.browser.chromium import find_chromium, launch
from playproof.browser.connection import Device
from playproof.browser.display import InputMode as InputMode
from playproof.browser.display import private_display
from playproof.browser.game import Game
from playproof.browser.libraries import LibraryCache
from playproof.browser.probe import Probe, worker_prelude
from playproof.browser.server import GAME_HOST, serve_site
from playproof.browser.synthetic import SyntheticDevice
from playproof.browser.tab import Tab, with_query
from playproof.browser.traffic import Traffic
from playproof.browser.window import PageSetup, Window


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
    recording: bool = False
    """Opens a window on the user's own screen, and notes what a person does in it."""


@dataclass(frozen=True)
class Crash:
    """The process that ran the page has died."""

    killed: bool
    """From outside, and so through no fault of the game."""


@contextmanager
def open_tab(
    options: TabOptions, alive: Callable[[], None] = lambda: None, crashed: Callable[[Crash], None] = lambda _: None
) -> Iterator[Tab]:
    """A tab that has not opened its game yet. `alive` is called before each wait on the page."""
    game = options.game
    url = f"http://{GAME_HOST}/{quote(game.entry)}" if game.folder else game.entry
    allowed = [*options.allow_hosts, *([] if game.folder else [_host_and_port(url)])]
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        port = stack.enter_context(serve_site(game, lambda: worker_prelude(window.setup.seed)))
        display = stack.enter_context(private_display()) if options.input == "os" and not options.recording else None
        playwright = stack.enter_context(sync_playwright())
        program = find_chromium(playwright, options.chromium)
        context = launch(
            playwright, program, home, display, port, allowed, webgpu=options.webgpu, shown=options.recording
        )
        page = context.pages[0]
        context.on("page", lambda popup: popup.close())
        page.on("dialog", lambda dialog: dialog.accept(dialog.default_value or "player"))
        session = context.new_cdp_session(page)
        session.on("Target.targetCrashed", lambda event: crashed(Crash(killed=event["status"] == "killed")))
        session.send("Target.setDiscoverTargets", {"discover": True})
        probe = Probe(session, alive)
        headless, setup = (
            not (display or options.recording),
            PageSetup(options.seed, options.storage, exact=options.recording),
        )
        window: Window = Window(probe, setup, emulate_lock=headless, fine=options.fine, recording=options.recording)
        device: Device
        if display:
            from playproof.browser.xtest import XTestDevice  # python-xlib is installed on Linux only.

            device = XTestDevice(display)
        else:
            device = SyntheticDevice(page, probe)
        traffic = Traffic(context, page, game, LibraryCache(options.cache / "libraries"), {GAME_HOST, *allowed}, alive)
        yield Tab(page, probe, device, window, traffic, with_query(url, options.query), shows_webgpu=options.webgpu)


def _host_and_port(url: str) -> str:
    address = urlsplit(url)
    return address.netloc if address.port else f"{address.netloc}:{443 if address.scheme == 'https' else 80}"
