"""What the values in a step mean."""

import json
import re

from playproof.browser.keys import GAMEPAD_BUTTONS, Button
from playproof.player.pictures import decode
from playproof.scenario.steps import REGIONS, Form, Scenario, Step

TIME = re.compile(r"(\d{1,6}(?:\.\d+)?|\.\d+)(s|ms|f)", re.ASCII)
PUSHES = {"left": ("x", -1), "right": ("x", 1), "up": ("y", -1), "down": ("y", 1)}
# What may be pressed on the gamepad, each as a control and its value.
GAMEPAD = {
    **{f"pad-{button}": (button, 1) for button in GAMEPAD_BUTTONS},
    **{f"stick-{way}": (f"left-{axis}", value) for way, (axis, value) in PUSHES.items()},
    **{f"right-stick-{way}": (f"right-{axis}", value) for way, (axis, value) in PUSHES.items()},
}


def frames_in(time: str, fps: float) -> int:
    found = TIME.fullmatch(time)
    assert found
    return max(1, round(float(found[1]) * {"s": fps, "ms": fps / 1000, "f": 1}[found[2]]))


def keys_of(step: Step) -> list[str | Button]:
    return [Button(key[6:]) if key.startswith("mouse-") else key for key in step.values["KEYS"].split("+")]


def point_of(step: Step, suffix: str = "") -> tuple[int, int]:
    return int(step.values[f"X{suffix}"]), int(step.values[f"Y{suffix}"])


def area_of(step: Step, picture: bytes) -> tuple[slice, slice]:
    """The rows and columns of the picture that it is about."""
    if "WIDTH" in step.values:
        left, top, width, height = (int(step.values[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))
    else:
        shares = REGIONS.get(step.values.get("REGION", ""), (0, 0, 1, 1))
        sizes = decode(picture).shape[1::-1] * 2
        left, top, width, height = (int(share * size) for share, size in zip(shares, sizes, strict=True))
    return slice(top, top + height), slice(left, left + width)


def as_stored(value: object) -> str:
    """Local storage holds only text, and games keep the rest in it as JSON."""
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"), default=str)


def storage_of(scenario: Scenario) -> dict[str, str]:
    given = (json.loads(step.values["JSON"]) for step in scenario.steps if step.form is Form.STORAGE)
    return {key: as_stored(value) for entries in given for key, value in entries.items()}
