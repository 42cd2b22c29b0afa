"""Finds Chromium, and starts it cut off from the network."""

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from playwright.sync_api import Browser, BrowserContext, Error, Playwright

from playproof.browser.display import HEIGHT, WIDTH, Display
from playproof.errors import HarnessError, NamespaceDeniedError, UsageError

PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome-stable",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)

FLAGS = (
    # Software WebGL and WebGPU: the same pixels on every machine.
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    "--disable-gpu-rasterization",
    "--disable-accelerated-2d-canvas",
    "--disable-gpu-watchdog",
    # A game that brings the graphics down must not take WebGL from the games after it.
    "--disable-gpu-process-crash-limit",
    "--disable-domain-blocking-for-3d-apis",
    "--disable-smooth-scrolling",
    "--force-device-scale-factor=1",
    "--mute-audio",
    # A stepped game makes garbage fast, and many small collections cost more than its frames do.
    "--js-flags=--min-semi-space-size=32 --single-threaded-gc",
    # Frames of other sites share the page's process, so that our code runs in them too. The profile holds no secrets.
    "--disable-site-isolation-trials",
    # Nothing goes round the proxy, and the browser makes no calls of its own.
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    # This replaces Playwright's own list, so it keeps those that would change an address or call out. The rest
    # slow down the opening of a page, or are parts of the browser's interface that cost seconds to start.
    "--disable-features=HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,MediaRouter,OptimizationHints,PaintHolding,"
    "NetworkTimeServiceQuerying,PreconnectToSearch,AimEnabled,LensOverlay,Translate,AutofillServerCommunication,"
    "BackForwardCache,IsolateSandboxedIframes,OriginKeyedProcessesByDefault,"
    "RenderDocument,ProactivelySwapBrowsingInstance,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess",
)

# A WebGPU canvas is shown only by the Vulkan compositor, which in software is much the slower.
COMPOSITORS = {
    False: ("--disable-gpu-compositing",),
    True: ("--enable-features=Vulkan,CDPScreenshotNewSurface", "--use-vulkan=swiftshader"),
}

# The browser runs a stranger's code, so it gets no keys.
KEPT_VARIABLES = ("PATH", "TMPDIR", "LD_LIBRARY_PATH", "FONTCONFIG_FILE", "SYSTEMROOT", "CHROME_DEVEL_SANDBOX")
# What a window on the user's own screen needs besides.
SCREEN_VARIABLES = ("DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "XDG_SESSION_TYPE")

# What Playwright and Chromium say when there is neither a user namespace nor a working setuid helper.
SANDBOX_FAILURE = re.compile(
    "Chromium sandboxing failed|No usable sandbox|SUID sandbox helper binary|Failed to move to new namespace"
)
DENIED = "its sandbox needs a user namespace, which this machine denies it."


def system_chromiums() -> list[str]:
    """Each installed Chromium or Chrome, once. A snap cannot see our profile or display, so it does not count."""
    programs: dict[Path, str] = {}
    for program in filter(None, map(shutil.which, PROGRAMS)):
        real = Path(program).resolve()
        with real.open("rb") as file:
            if real.name != "snap" and not program.startswith("/snap/") and b"/snap/bin/" not in file.read(4096):
                programs.setdefault(real, program)
    return list(programs.values())


def find_chromium(playwright: Playwright, chosen: Path | None) -> list[str]:
    """The programs to try, in order: the chosen one alone, or else the installed ones and then Playwright's own."""
    if chosen:
        if program := shutil.which(chosen):
            return [str(Path(program).absolute())]
        raise UsageError(f"The setting 'chromium' names {chosen}, which is not a program. Correct it, or remove it.")
    if programs := [*system_chromiums(), *filter(None, [shutil.which(playwright.chromium.executable_path)])]:
        return programs
    raise HarnessError("Chromium is not installed. Run `playproof doctor --fix`.")


def is_sandboxed() -> bool:
    """Whether Chromium is started with its own sandbox. It refuses to have one as root."""
    return os.geteuid() != 0


def launch(
    playwright: Playwright,
    programs: Sequence[str],
    home: Path,
    display: Display | None,
    proxy_port: int,
    allowed: Iterable[str],
    *,
    webgpu: bool = False,
    shown: bool = False,
) -> Browser:
    """Starts the first of `programs` that will: on `display`, `shown` on the user's screen, or headless.

    Only `allowed` (HOST or HOST:PORT) is reached. A program whose sandbox fails is never tried without it.
    """
    hosts = list(allowed)
    names = {"127.0.0.1", *(host.rsplit(":", 1)[0] if host[-1] != "]" else host for host in hosts)}
    cut_off = [
        f"--proxy-server=http://127.0.0.1:{proxy_port}",
        f"--proxy-bypass-list={';'.join(['<-loopback>', *hosts])}",
        f"--host-resolver-rules=MAP * ~NOTFOUND{''.join(', EXCLUDE ' + name.strip('[]') for name in sorted(names))}",
    ]
    window = ["--ozone-platform=x11", "--kiosk", "--window-position=0,0", f"--window-size={WIDTH},{HEIGHT}"]
    environment = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ} | {"HOME": str(home)}
    if display:
        environment |= {"DISPLAY": display.name, "XAUTHORITY": str(display.authority)}
    elif shown:
        environment |= {"XAUTHORITY": str(Path.home() / ".Xauthority")}
        environment |= {name: os.environ[name] for name in SCREEN_VARIABLES if name in os.environ}
    failures = {}
    for program in programs:
        try:
            return playwright.chromium.launch(
                executable_path=program,
                headless=not (display or shown),
                args=[*FLAGS, *COMPOSITORS[webgpu], *cut_off, *(window if display else [])],
                env=dict(environment),
                chromium_sandbox=is_sandboxed(),
            )
        except Error as error:
            failures[program] = _cause(error)
    told = " ".join(f"Chromium ({program}) did not start: {cause}" for program, cause in failures.items())
    if DENIED in failures.values():
        raise NamespaceDeniedError(f"{told} `playproof doctor` names the cause and the remedy.")
    raise HarnessError(f"{told} `playproof doctor` says more.")


def new_context(browser: Browser, proxy_port: int, allowed: Iterable[str], *, on_display: bool) -> BrowserContext:
    """A profile that lives in memory, and shares no storage, cache, connection or proxy with any other."""
    return browser.new_context(
        proxy={"server": f"http://127.0.0.1:{proxy_port}", "bypass": ",".join(["<-loopback>", *allowed])},
        no_viewport=on_display,
        viewport=None if on_display else {"width": WIDTH, "height": HEIGHT},
        accept_downloads=False,
        locale="en-US",
        timezone_id="UTC",
    )


def _cause(error: Error) -> str:
    if SANDBOX_FAILURE.search(error.message):
        return DENIED
    said = [line.split("[err]")[1].strip() for line in error.message.splitlines() if "[err]" in line]
    return " ".join(list(dict.fromkeys(said))[:2]) or error.message.splitlines()[0]
