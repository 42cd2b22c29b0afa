"""Makes and renews the picture files that scenarios name in `expect picture like`."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from playproof.config.datafiles import read_text
from playproof.errors import UsageError
from playproof.player.pictures import decode, size_of
from playproof.runs.writer import write_whole
from playproof.scenario.parser import PICTURE_SUFFIXES, parse_scenario
from playproof.scenario.playback import GameSetup, Playback, PlaybackRequest
from playproof.scenario.runner import play_all
from playproof.scenario.steps import Form, Scenario, StepPrefix

QUOTED = re.compile(r"""(?=["'“„]([^"“”\n]*?)["”“]|'([^'\n]*)')""")


def update_pictures(setup: GameSetup, files: Sequence[Path], checks: Collection[str]) -> Iterator[Path]:
    """Plays the scenarios, and writes each picture that is missing or no longer holds. Gives those that it wrote.

    A picture is taken only from a play that is sound as far as its line.
    """
    scenarios = [(file, _with_any_picture(setup, file, checks)) for file in files]
    scenarios = [(file, scenario) for file, scenario in scenarios if scenario.pictures]
    playbacks = play_all(setup, [PlaybackRequest(scenario, picture=False) for _, scenario in scenarios])
    settled: set[Path] = set()  # Of several lines that name one file, the first decides.
    for (file, scenario), playback in zip(scenarios, playbacks, strict=True):
        for name, holds, jpeg in _seen(scenario, playback):
            path = (file.parent / name).resolve()
            if path not in settled and not holds:
                path.parent.mkdir(parents=True, exist_ok=True)
                is_png = path.suffix.lower() == ".png"
                write_whole(path, cv2.imencode(".png", decode(jpeg))[1].tobytes() if is_png else jpeg)
                yield path
            settled.add(path)


def _with_any_picture(setup: GameSetup, file: Path, checks: Collection[str]) -> Scenario:
    """The scenario, with a blank for each picture that is missing, and going on past a picture that does not hold."""
    text = read_text(file)
    names = [name for pair in QUOTED.findall(text) for name in pair if name.lower().endswith(PICTURE_SUFFIXES)]
    controls, window = setup.notes.controls, setup.tab_options(0).window
    scenario = parse_scenario(text, file.stem, str(file), checks, controls=controls, captions=names, window=window)
    blank = cv2.imencode(".jpg", np.zeros((1, 1, 3), np.uint8))[1].tobytes()  # No window has its size.
    steps, pictures, captions = [], {}, set()
    for step in scenario.steps:
        name = step.values.get("TEXT", "")
        if step.form is Form.SCREENSHOT:
            captions.add(name)
        elif "LIKENESS" in step.values and name not in captions:
            if "\0" in name or not (file.parent / name).resolve().is_relative_to(file.parent.resolve()):
                raise UsageError(f"{file}, line {step.line}: '{name}' is outside the scenario's folder.")
            pictures[name] = _stored(file.parent / name) or blank
            step = replace(step, mark=StepPrefix.TRY)
        steps.append(step)
    return replace(scenario, steps=tuple(steps), pictures=pictures)


def _seen(scenario: Scenario, playback: Playback) -> Iterator[tuple[str, bool, bytes]]:
    """For each line that expects a file's picture: its name, whether it held, and what was on the screen."""
    for outcome in playback.outcomes:
        if outcome.threw:
            return
        values = outcome.step.values
        if values.get("LIKENESS") == "like" and values["TEXT"] in scenario.pictures and outcome.compared:
            yield values["TEXT"], bool(outcome.holds), outcome.compared.jpeg


def _stored(path: Path) -> bytes | None:
    """None for a file that is missing, or is no picture."""
    return picture if path.is_file() and size_of(picture := path.read_bytes()) else None
