"""Finds which sandboxes this machine denies a user namespace, why, and what would mend it."""

import shutil
import socket
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import sync_playwright

from playproof.browser.chromium import find_chromium, launch
from playproof.errors import NamespaceDeniedError, PlayproofError
from playproof.machine import apparmor, system
from playproof.sandbox.box import try_sandbox

PROC = Path("/proc")
# Docker and Podman leave these in a container.
CONTAINER_MARKS = (Path("/.dockerenv"), Path("/run/.containerenv"))
# The kernel's settings that deny user namespaces when they are 0, each with a value that allows them.
SWITCHES = {"user.max_user_namespaces": 15000, "kernel.unprivileged_userns_clone": 1}
APPARMOR_SWITCH = "kernel.apparmor_restrict_unprivileged_userns"
CONTAINER_REMEDY = (
    "Run Playproof outside it, or start it so that it allows them. With Docker, that is `docker run --security-opt "
    "seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`, which loosens the "
    "container's own protection."
)


@dataclass(frozen=True)
class Denied:
    """The programs that were tried, and got no user namespace."""

    chromium: Path | None
    bubblewrap: Path | None


def find_denied(chosen_chromium: Path | None) -> Denied | None:
    if sys.platform != "linux":
        return None
    denied = Denied(_denied_chromium(chosen_chromium), _denied_bubblewrap())
    return denied if denied.chromium or denied.bubblewrap else None


def explain(denied: Denied) -> str:
    """The cause, and the remedy."""
    names = [name for name, program in (("Chromium", denied.chromium), ("bubblewrap", denied.bubblewrap)) if program]
    return f"User namespaces are denied to {' and '.join(names)}, because {_cause_and_remedy(denied)}"


def allow_sandboxes(chosen_chromium: Path | None) -> None:
    """Installs a profile for each program that AppArmor stops. No setting of the whole machine is ever changed."""
    if _apparmor_restricts() and (denied := find_denied(chosen_chromium)):
        system.install(apparmor.plan(denied.chromium, denied.bubblewrap))


def _cause_and_remedy(denied: Denied) -> str:
    if switch := _switched_off():
        setting = f"{switch}={SWITCHES[switch]}"
        return (
            f"the kernel's setting {switch} is 0. That holds for every user, so `doctor --fix` leaves it alone. To "
            f"allow them, run `sudo sysctl -w {setting}` (on the host, if this is a container), and keep the line "
            f"{setting} in a file in /etc/sysctl.d/."
        )
    if _apparmor_restricts():
        remedy = apparmor.remedy(denied.chromium, denied.bubblewrap)
        return f"AppArmor keeps them for programs that have a profile ({APPARMOR_SWITCH} is 1). {remedy}"
    if "Seccomp:\t2" in _read("self/status"):
        return f"Playproof runs in a container or service whose seccomp filter forbids them. {CONTAINER_REMEDY}"
    if _in_container():
        return f"Playproof runs in a container or sandbox that allows no more of them. {CONTAINER_REMEDY}"
    return (
        "a security policy of this machine, such as SELinux or a chroot, forbids them. `sudo dmesg` may name it. Ask "
        "the administrator to allow them, or run Playproof in a virtual machine."
    )


def _switched_off() -> str | None:
    return next((switch for switch in SWITCHES if _setting(switch) == "0"), None)


def _apparmor_restricts() -> bool:
    """A container sees its host's setting, but cannot load a profile."""
    return _setting(APPARMOR_SWITCH) == "1" and not _switched_off() and not _in_container()


def _in_container() -> bool:
    every_user = ["0", "0", str(2**32 - 1)]
    return any(mark.exists() for mark in CONTAINER_MARKS) or _read("self/uid_map").split() not in (every_user, [])


def _setting(name: str) -> str:
    return _read(f"sys/{name.replace('.', '/')}").strip()


def _read(name: str) -> str:
    try:
        return (PROC / name).read_text()
    except OSError:  # Each kernel has only some of these.
        return ""


def _denied_chromium(chosen: Path | None) -> Path | None:
    """The first program that is denied, unless another starts."""
    denied = []
    # The browser's proxy is a port of ours that takes no calls.
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as home, socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        try:
            programs = find_chromium(playwright, chosen)
        except PlayproofError:
            return None
        for program in programs:
            try:
                launch(playwright, [program], Path(home), None, proxy.getsockname()[1], ()).close()
            except NamespaceDeniedError:
                denied.append(Path(program).resolve())
            except PlayproofError:
                continue
            else:
                return None
    return denied[0] if denied else None


def _denied_bubblewrap() -> Path | None:
    try:
        try_sandbox()
    except NamespaceDeniedError:
        return Path(shutil.which("bwrap") or "bwrap").resolve()
    except PlayproofError:
        return None
    return None
