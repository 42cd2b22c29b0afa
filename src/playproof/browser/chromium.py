"""Finds Chromium, and starts it cut off from the network."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from playwright.sync_api import BrowserContext, Error, Playwright

from playproof.browser.display import HEIGHT, WIDTH, Display
from playproof.errors import HarnessError, UsageError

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
    "--disable-smooth-scrolling",
    "--force-device-scale-factor=1",
    "--mute-audio",
    # Nothing goes round the proxy, and the browser makes no calls of its own.
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    # This replaces Playwright's own list, so it keeps those that would change an address or call out. The last five
    # are parts of the browser's interface that nobody sees here, and cost seconds to start.
    "--disable-features=HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,MediaRouter,OptimizationHints,PaintHolding,"
    "NetworkTimeServiceQuerying,PreconnectToSearch,AimEnabled,LensOverlay,Translate,AutofillServerCommunication,"
    "BackForwardCache,"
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


def system_chromium() -> str | None:
    """An installed Chromium or Chrome. A snap cannot see our profile or display, so it does not count."""
    for program in filter(None, map(shutil.which, PROGRAMS)):
        with Path(program).open("rb") as file:
            if not program.startswith("/snap/") and b"/snap/bin/" not in file.read(4096):
                return program
    return None


def find_chromium(playwright: Playwright, chosen: Path | None) -> str:
    if chosen:
        if program := shutil.which(chosen):
            return program
        raise UsageError(f"The setting 'chromium' names {chosen}, which is not a program. Correct it, or remove it.")
    if program := system_chromium() or shutil.which(playwright.chromium.executable_path):
        return program
    raise HarnessError("Chromium is not installed. Run `playproof doctor --fix`.")


def launch(
    playwright: Playwright,
    program: str,
    home: Path,
    display: Display | None,
    proxy_port: int,
    allowed: Iterable[str],
    *,
    webgpu: bool = False,
    shown: bool = False,
) -> BrowserContext:
    """On `display`, `shown` on the user's screen, or headless. Only `allowed` (HOST or HOST:PORT) is reached."""
    hosts = list(allowed)
    names = {"127.0.0.1", *(host.rsplit(":", 1)[0] if host[-1] != "]" else host for host in hosts)}
    wall = [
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
    try:
        return playwright.chromium.launch_persistent_context(
            home / "profile",
            executable_path=program,
            headless=not (display or shown),
            args=[*FLAGS, *COMPOSITORS[webgpu], *wall, *(window if display else [])],
            env=dict(environment),
            chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
            no_viewport=display is not None,
            viewport=None if display else {"width": WIDTH, "height": HEIGHT},
            accept_downloads=False,
            locale="en-US",
            timezone_id="UTC",
        )
    except Error as error:
        said = [line.split("[err]")[1].strip() for line in error.message.splitlines() if "[err]" in line]
        cause = " ".join(list(dict.fromkeys(said))[:2]) or error.message.splitlines()[0]
        raise HarnessError(f"Chromium ({program}) did not start: {cause} `playproof doctor` says more.") from None
