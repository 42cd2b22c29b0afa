"""The profiles that let Chromium and bubblewrap have user namespaces where AppArmor restricts them, as on Ubuntu 24.04.

Chromium's is the one that its makers describe, in docs/security/apparmor-userns-restrictions.md of its source.
Bubblewrap's is Ubuntu's own, which gives no capabilities to the commands inside.
"""

import os
import re
from pathlib import Path
from shlex import quote

from playproof.machine.system import INSTALL, InstallPlan

PROFILES = Path("/etc/apparmor.d")
# It is in the package apparmor-profiles, and names this one program.
BUBBLEWRAP_PROFILE = Path("/usr/share/apparmor/extra-profiles/bwrap-userns-restrict")
BUBBLEWRAP = Path("/usr/bin/bwrap")
PATTERN_CHARACTER = re.compile(r'[*?\[\]{}^"\\]')


def plan(chromium: Path | None, bubblewrap: Path | None) -> InstallPlan:
    """What gives a profile to each of these programs."""
    steps = {}
    if chromium:
        steps["an AppArmor profile for Chromium"] = _for_chromium(chromium)
    if bubblewrap == BUBBLEWRAP:
        steps["Ubuntu's AppArmor profile for bubblewrap"] = _for_bubblewrap()
    return InstallPlan(tuple(steps), " && ".join(steps.values()), "")


def remedy(chromium: Path | None, bubblewrap: Path | None) -> str:
    sentences = []
    if bubblewrap not in (None, BUBBLEWRAP):
        sentences.append(
            f"Ubuntu's profile is for {BUBBLEWRAP}, not {bubblewrap}. Install the package bubblewrap, put "
            f"{BUBBLEWRAP.parent} first on your PATH, and run `playproof doctor --fix`."
        )
    needed = plan(chromium, bubblewrap)
    if needed.missing:
        sentences.append(
            f"To install {' and '.join(needed.missing)}, run `playproof doctor --fix`, or: {needed.command}"
        )
    return " ".join(sentences)


def _for_chromium(program: Path) -> str:
    # Each user has one, so a newer download's profile replaces the older one's.
    name = f"playproof-chromium-{os.geteuid()}"
    attached = PATTERN_CHARACTER.sub(r"\\\g<0>", str(program))
    profile = f'abi <abi/4.0>, profile {name} "{attached}" flags=(unconfined) {{ userns, }}'
    file = quote(str(PROFILES / name))
    return f"printf '%s\\n' {quote(profile)} > {file} && apparmor_parser -r {file}"


def _for_bubblewrap() -> str:
    file = PROFILES / BUBBLEWRAP_PROFILE.name
    # One that is there already may have been edited, so it is only loaded.
    steps = [] if file.exists() else [f"{INSTALL['apt-get']} apparmor-profiles", f"cp {BUBBLEWRAP_PROFILE} {file}"]
    return " && ".join([*steps, f"apparmor_parser -r {file}"])
