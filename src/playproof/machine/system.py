"""Installs the parts that come from the operating system. `./run` runs this module on first use."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import sync_playwright

from playproof.browser.chromium import system_chromiums


@dataclass(frozen=True)
class SystemPart:
    """A program or a font that comes from the operating system."""

    name: str
    present: Callable[[], object]
    packages: dict[str, str]
    """By package manager."""


def _has_chromium() -> bool:
    if os.environ.get("PLAYPROOF_CHROMIUM") or system_chromiums():
        return True
    with sync_playwright() as playwright:
        return Path(playwright.chromium.executable_path).exists()


def _has_font(character: str) -> bool:
    query = ["fc-list", f":charset={ord(character):x}"]
    return bool(shutil.which("fc-list") and subprocess.run(query, capture_output=True).stdout)


def _packages(apt: str, dnf: str, pacman: str, zypper: str) -> dict[str, str]:
    return {"apt-get": apt, "dnf": dnf, "pacman": pacman, "zypper": zypper}


CHROMIUM = SystemPart("Chromium", _has_chromium, _packages("chromium", "chromium", "chromium", "chromium"))
FONTS = (
    SystemPart(
        "CJK fonts",
        lambda: _has_font("\N{CJK UNIFIED IDEOGRAPH-6E38}"),
        _packages("fontconfig fonts-noto-cjk", "google-noto-sans-cjk-fonts", "noto-fonts-cjk", "noto-sans-cjk-fonts"),
    ),
    SystemPart(
        "emoji fonts",
        lambda: _has_font("\N{VIDEO GAME}"),
        _packages(
            "fontconfig fonts-noto-color-emoji",
            "google-noto-color-emoji-fonts",
            "noto-fonts-emoji",
            "noto-coloremoji-fonts",
        ),
    ),
)
LINUX_PARTS = (
    CHROMIUM,
    SystemPart(
        "Xvfb",
        lambda: shutil.which("Xvfb"),
        _packages("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb", "xorg-x11-server-Xvfb"),
    ),
    SystemPart(
        "bubblewrap", lambda: shutil.which("bwrap"), _packages("bubblewrap", "bubblewrap", "bubblewrap", "bubblewrap")
    ),
    *FONTS,
)
INSTALL = {
    "apt-get": "apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends",
    "dnf": "dnf install -y",
    "pacman": "pacman -S --needed --noconfirm",
    "zypper": "zypper --non-interactive install",
}


@dataclass(frozen=True)
class InstallPlan:
    """What is missing, and the shell commands that install it."""

    missing: tuple[str, ...]
    as_root: str
    as_user: str

    @property
    def command(self) -> str:
        """One line for a shell. It is empty where the package manager is not one that we know."""
        as_root = self.as_root
        if as_root and os.geteuid() != 0:
            as_root = f"sudo sh -c {shlex.quote(as_root)}"
        return " && ".join(filter(None, (as_root, self.as_user)))


def plan() -> InstallPlan:
    linux = sys.platform == "linux"
    missing = [part for part in (LINUX_PARTS if linux else (CHROMIUM,)) if not part.present()]
    manager = next(filter(shutil.which, INSTALL), None) if linux else None
    # Ubuntu has Chromium only as a snap, so there, as on macOS, Playwright's own build is used.
    downloaded = CHROMIUM in missing and (manager is None or _is_ubuntu())
    playwright = f"{shlex.quote(sys.executable)} -m playwright"
    packages = [part.packages[manager] for part in missing if manager and not (part is CHROMIUM and downloaded)]
    as_root = [f"{INSTALL[manager]} {' '.join(packages)}"] if manager and packages else []
    if downloaded and manager:
        as_root.append(f"{playwright} install-deps chromium")
    as_user = f"{playwright} install chromium --no-shell" if downloaded else ""
    return InstallPlan(tuple(part.name for part in missing), " && ".join(as_root), as_user)


def _is_ubuntu() -> bool:
    release = platform.freedesktop_os_release()
    return "ubuntu" in f"{release['ID']} {release.get('ID_LIKE', '')}"


def _may_install(needed: InstallPlan) -> bool:
    if not needed.as_root or os.geteuid() == 0:
        return True
    if not shutil.which("sudo"):
        return False
    return sys.stdin.isatty() or subprocess.run(["sudo", "-n", "true"], capture_output=True).returncode == 0


def install(needed: InstallPlan) -> None:
    """Carries out a plan if we have the right to, and says so on stderr."""
    if needed.command and _may_install(needed):
        print(f"Installing {', '.join(needed.missing)}: {needed.command}", file=sys.stderr)
        subprocess.run(needed.command, shell=True, stdout=sys.stderr)


def install_missing() -> bool:
    """Says on stderr what it installs, or else the command that would. True if nothing is missing afterwards."""
    needed = plan()
    if needed.missing:
        install(needed)
        needed = plan()
    if needed.missing:
        mend = f"Run: {needed.command}" if needed.command else "Install them with this system's package manager."
        print(f"Missing: {', '.join(needed.missing)}. {mend}", file=sys.stderr)
    return not needed.missing


if __name__ == "__main__":
    sys.exit(0 if install_missing() else 3)
