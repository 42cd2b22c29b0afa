"""Opens a game for a person to play, and writes the play down as a scenario."""

import json
import math
import os
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from playproof.browser.clock import FPS
from playproof.browser.game import locate_game
from playproof.browser.limits import LIMITS
from playproof.config.outputs import require_new
from playproof.config.settings import Settings
from playproof.errors import HarnessError
from playproof.processes.job import Limit, run_job
from playproof.runs.records import Record
from playproof.runs.writer import write_whole
from playproof.scenario.notes import notes_beside, read_notes
from playproof.scenario.recording import FrameBegun, RecordedLine, RecordingJob, WindowOpened, follow_person, waits
from playproof.suites.scenarios import game_setup

HOW = "Recording. In the game's window, F8 marks what should be true, and F9 finishes."


class Recording(Record):
    """The files that a recording wrote, and its length."""

    scenario: Path
    steps: int
    seconds: float
    pictures: tuple[Path, ...]


def record_game(given: str, out: Path, settings: Settings, tell: Callable[[str], None]) -> Recording:
    """What was played is written however the window closes: by F9, by Ctrl-C, or because the game froze."""
    game = locate_game(given)
    require_new(out)
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise HarnessError(
            "There is no screen to open the game on. Record on a desktop, or write the scenario by hand."
        )
    notes = read_notes(notes_beside(game))
    setup = game_setup(game, settings, input="synthetic", notes=notes)
    job = RecordingJob(replace(setup.tab_options(settings.seed), recording=True), setup.open_game, out.stem)
    lines = [RecordedLine(f"seed {settings.seed}")]
    if notes.stored:
        lines.append(RecordedLine(f"storage {json.dumps(notes.stored)}"))
    limits = replace(LIMITS, seconds=math.inf)
    unwritten = 0
    with suppress(KeyboardInterrupt), closing(run_job(follow_person, job, limits)) as messages:
        for message in messages:
            match message:
                case WindowOpened():
                    tell(HOW)
                case RecordedLine():
                    lines.append(message)
                    unwritten = max(0, unwritten - message.frames)
                case FrameBegun():
                    unwritten = message.frames
                case Limit():
                    tell("The game stopped answering, so the recording ends here.")
    lines += waits(unwritten)  # A freeze or an error may have come after the last input.
    if not any("expect " in line.text for line in lines):
        lines.append(RecordedLine("expect no errors"))
    pictures = {out.with_name(name): jpeg for line in lines for name, jpeg in line.pictures.items()}
    for path, jpeg in pictures.items():
        write_whole(path, jpeg)
    write_whole(out, "".join(f"{line.text}\n" for line in lines).encode())
    seconds = round(sum(line.frames for line in lines) / FPS, 1)
    return Recording(scenario=out.resolve(), steps=len(lines), seconds=seconds, pictures=tuple(pictures))
