"""A scenario's result as a judge is shown it: its frames as one picture, and its steps without their claims."""

import math
import re
from collections.abc import Sequence
from itertools import groupby

import cv2
import numpy as np

from playproof.browser.display import HEIGHT, WIDTH
from playproof.player.findings import CaptionedPicture
from playproof.player.pictures import decode
from playproof.proofs.evidence import ScenarioResult
from playproof.runs.writer import RunWriter
from playproof.scenario.parser import uncommented
from playproof.scenario.steps import EvidenceKind, Form, Scenario, Step, StepPrefix, StepRole

MOST_FRAMES = 6
COLUMNS = 2
LONGEST_DESCRIPTION = 1200
MOST_INPUTS = 80
# The captions that the harness gives to the frames on which a proof turns, and to its other frames.
KEY_MOMENTS = ("Before the key input", "After the key input", "Just before the end", "The end")
OTHER_MOMENTS = re.compile(r"At line \d+|On the way|Before an earlier input")


def chosen_frames(frames: Sequence[CaptionedPicture]) -> list[CaptionedPicture]:
    """Without one that repeats the frame before it. Of too many, the key moments stay, and the rest are thinned."""
    runs = (list(same) for _, same in groupby(frames, key=lambda frame: frame.path))
    distinct = [next((frame for frame in same if frame.caption in KEY_MOMENTS), same[0]) for same in runs]
    if len(distinct) <= MOST_FRAMES:
        return distinct
    # Each moment is taken once, since a scenario's writer can give a screenshot any caption.
    moments = {frame.caption: at for at, frame in enumerate(distinct) if frame.caption in KEY_MOMENTS}
    kept = {*moments.values(), len(distinct) - 1}
    others = [at for at in range(len(distinct)) if at not in kept]
    # What follows the key input tells more than the way to it.
    if len(later := [at for at in others if at > moments.get(KEY_MOMENTS[0], -1)]) >= MOST_FRAMES - len(kept):
        others = later
    else:
        kept, others = kept | set(later), [at for at in others if at not in later]
    kept |= {others[round(place)] for place in np.linspace(0, len(others) - 1, MOST_FRAMES - len(kept))}
    return [distinct[at] for at in sorted(kept)]


def captions_of(frames: Sequence[CaptionedPicture]) -> str:
    """When each frame was taken. A screenshot's own caption is left out, as its writer's claim."""
    known = (
        each.caption if each.caption in KEY_MOMENTS or OTHER_MOMENTS.fullmatch(each.caption) else "" for each in frames
    )
    return "; ".join(f"{number}: {caption.lower() or 'a screenshot'}" for number, caption in enumerate(known, 1))


def frame_sheet(run: RunWriter, result: ScenarioResult) -> str | None:
    """The path of a sheet of its frames, numbered in order. None if the game froze before it showed any."""
    frames = chosen_frames(result.frames)
    if len(frames) < 2:
        return frames[0].path if frames else None
    width, height = WIDTH // COLUMNS, HEIGHT // COLUMNS
    sheet = np.zeros((height * math.ceil(len(frames) / COLUMNS), WIDTH, 3), np.uint8)
    for place, frame in enumerate(frames):
        panel = cv2.resize(decode((run.path / frame.path).read_bytes()), (width, height), interpolation=cv2.INTER_AREA)
        cv2.rectangle(panel, (0, 0), (width - 1, height - 1), (255, 255, 255))
        # At the middle of the left edge, where games seldom put anything.
        cv2.rectangle(panel, (0, height // 2 - 12), (18, height // 2 + 12), (255, 255, 255), cv2.FILLED)
        cv2.putText(panel, str(place + 1), (3, height // 2 + 7), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (0, 0, 0), 2)
        row, column = divmod(place, COLUMNS)
        sheet[row * height : (row + 1) * height, column * width : (column + 1) * width] = panel
    return run.keep(cv2.imencode(".jpg", sheet, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes(), ".jpg")


def steps_of(scenario: str) -> list[str]:
    """Comments and captions are left out: they are what their writer would like to be believed."""
    lines = (line for written in scenario.splitlines() if (line := uncommented(written)))
    return ["screenshot" if line.lower().startswith("screenshot") else line for line in lines]


def inputs_of(scenario: Scenario) -> list[str]:
    """What the player did, with the key input marked. Of a long play, the end."""
    steps = [
        step
        for step in scenario.steps
        if step.form.role in (StepRole.GOAL, StepRole.INPUT) or step.form is Form.WAIT or step.patience
    ]
    lines = [f"{StepPrefix.KEY} {_input_of(step)}" if step in scenario.key_input else _input_of(step) for step in steps]
    return lines if len(lines) <= MOST_INPUTS else [f"({len(lines) - MOST_INPUTS} steps)", *lines[-MOST_INPUTS:]]


def _input_of(step: Step) -> str:
    """The words that a step waits for are left out, since they are its writer's claim."""
    if not step.patience:
        return uncommented(step.bare)
    return f"wait for {'the words on the screen' if step.form.shows is EvidenceKind.TEXT else 'the game'} to change"


def measured_in(scenario: Scenario) -> list[str]:
    """What it expects after its key input, other than words. A screenshot's caption is left out."""
    after = [step for step in scenario.steps if scenario.key_input and step.line > scenario.key_input[0].line]
    lines = []
    for step in after:
        if not step.is_claim or step.form.shows is EvidenceKind.TEXT:
            continue
        values = step.values | {"TEXT": "an earlier frame"}
        parts = (values.get(part.strip("[]"), part if part.islower() else "") for part in step.form.parts[1:])
        lines.append(" ".join(filter(None, parts)))
    return lines[-MOST_INPUTS:]


def describe_result(result: ScenarioResult) -> str:
    steps = "; ".join(steps_of(result.scenario))
    if len(steps) > LONGEST_DESCRIPTION:
        steps = f"... {steps[-LONGEST_DESCRIPTION:]}"
    parts = [f"Steps: {steps}.", f"Measured: {result.detail[:LONGEST_DESCRIPTION]}"]
    if result.frames:
        parts.append(f"Frames: {captions_of(chosen_frames(result.frames))}.")
    if result.threw:
        parts.append(f"The game threw: {result.threw[:200]}")
    return " ".join(parts)
