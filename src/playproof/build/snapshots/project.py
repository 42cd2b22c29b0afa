"""Versions of the user's own project, which holds more than the game, and which the user may be editing too."""

import os
import stat
from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from playproof.build.events import Snapshot
from playproof.build.snapshots.store import Snapshots
from playproof.build.snapshots.undo import Backups, UndoLog
from playproof.runs.writer import RunWriter
from playproof.sandbox.folder import Folder


class ProjectSnapshots(Snapshots):
    """Snapshots that store the files that the game is made of and those that the agent wrote, and no other."""

    def __init__(self, run: RunWriter, project: Folder, backups: Path) -> None:
        super().__init__(run, project)
        self._backups = Backups(backups, self._store)
        self._undo = UndoLog(run, project, self._backups)

    def agent_at_work(self, command: str | None = None) -> AbstractContextManager[None]:
        return self._undo.recording(len(self.taken), command)

    def names(self) -> list[str]:
        return [name for name, state in self._undo.read_project().items() if not stat.S_ISDIR(state.mode)]

    def close(self) -> None:
        self._undo.close()

    def _to_keep(self, found: Mapping[str, os.stat_result]) -> Collection[str]:
        written = {name for name, state in self._undo.read_project().items() if state.content in self._undo.written}
        return (written | self._game_files(found)) & found.keys()

    def _put_back(self, snapshot: Snapshot) -> list[str]:
        return self._undo.go_back(self.taken.index(snapshot), len(self.taken))

    def _export_unstored(self, snapshot: Snapshot, folder: Folder, stored: Collection[str]) -> None:
        """Play may load a file that no reading of the game could name. A check keeps only those that it loads."""
        for name, state in self._undo.as_at(self.taken.index(snapshot)).items():
            if state.content and stat.S_ISREG(state.mode) and name not in stored:
                with suppress(OSError):
                    folder.write(name, self._backups.get(state.content))
