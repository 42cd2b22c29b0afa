"""How much this machine can do at once."""

import psutil

BYTES_PER_BROWSER = 1024**3


def cores() -> int:
    """Those that this process may use."""
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count() or 1


def browsers_at_once() -> int:
    return max(1, min(cores(), psutil.virtual_memory().available // BYTES_PER_BROWSER))
