"""Weighs and ends a process together with everything that it started."""

from contextlib import suppress

import psutil


class Tree:
    """A process and each descendant that has been seen, so that one whose parent has died is still found."""

    def __init__(self, pid: int) -> None:
        self._root = psutil.Process(pid)
        self._seen: set[psutil.Process] = set()

    def descendants(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            self._seen.update(self._root.children(recursive=True))
        self._seen = {process for process in self._seen if process.is_running()}
        return list(self._seen)

    def largest_bytes(self) -> int:
        """The resident memory of the largest descendant."""
        sizes = [0]
        for process in self.descendants():
            with suppress(psutil.Error):
                sizes.append(process.memory_info().rss)
        return max(sizes)

    def processor_seconds(self) -> dict[int, float]:
        """How long each process has computed, by its id."""
        used = {}
        for process in [self._root, *self.descendants()]:
            with suppress(psutil.Error):
                times = process.cpu_times()
                used[process.pid] = times.user + times.system
        return used

    def kill_descendants(self) -> None:
        for process in self.descendants():
            with suppress(psutil.Error):
                process.kill()
