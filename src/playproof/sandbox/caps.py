"""Measures everything that a sandbox runs against its caps.

The kernel's own limits fall short: those on memory hold for each process alone and break Chromium and Node, and the one
on processes does not bind root.
"""

from contextlib import suppress

import psutil

from playproof.sandbox.policy import SandboxPolicy


def broken_cap(top: psutil.Process, policy: SandboxPolicy) -> str | None:
    """A sentence about the cap that the processes under `top` have passed, if they have."""
    try:
        family = top.children(recursive=True)
    except psutil.Error:
        return None
    if len(family) > policy.processes:
        return f"It ran more than {policy.processes} processes."
    # Resident size is quick to read but counts shared pages many times, so it only decides whether to look closer.
    if all(_megabytes(family, exact=exact) > policy.memory_mb for exact in (False, True)):
        return f"It used more than {policy.memory_mb} MB of memory."
    return None


def _megabytes(family: list[psutil.Process], *, exact: bool) -> float:
    total = 0
    for process in family:
        with suppress(psutil.Error):
            memory = process.memory_full_info() if exact else process.memory_info()
            total += getattr(memory, "pss", memory.rss)
    return total / 2**20
