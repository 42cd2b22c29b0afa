"""Draws an instance of a family, with its trials. The family's code runs in V8, where it has no files or network."""

import hashlib
import json
import struct
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Self

from py_mini_racer import JSEvalException, MiniRacer, init_mini_racer
from pydantic import BaseModel, Field, JsonValue, TypeAdapter, model_validator

from playproof.browser.keys import KEYS
from playproof.config.datafiles import read_text, validate
from playproof.errors import UsageError
from playproof.families.family import KIT, Family
from playproof.families.trial import LEAST_BEAT_MS, Trial

# A draw in which some rule has no trial is thrown away.
MOST_DRAWS = 30
# Only a family that never ends comes near these.
MOST_SECONDS, MOST_BYTES = 300, 2**30
# So that the counters and a message fit in the window too.
WIDEST, HIGHEST = 1000, 600
PRELUDE = """
globalThis.kit = {};
globalThis.family = {};
Math.random = Date.now = () => { throw new Error("A family takes chance from `random`, and has no clock.") };
"""


class Layout(BaseModel, frozen=True):
    """What every family draws. Its own values stand beside these."""

    columns: int = Field(gt=0)
    rows: int = Field(gt=0)
    cell: int = Field(ge=24)
    """The width of a cell in pixels."""
    beat: int | None = Field(default=None, ge=LEAST_BEAT_MS, multiple_of=50)
    """In a game of real time, the milliseconds between two beats."""
    colours: dict[str, Annotated[str, Field(pattern="^#[0-9a-f]{6}$")]] = Field(min_length=2)
    keys: dict[str, str]
    counters: tuple[str, ...] = Field(min_length=1)
    messages: tuple[str, ...]
    rules: tuple[str, ...] = Field(min_length=1)
    levels: tuple[dict[str, JsonValue], ...] = Field(min_length=2, max_length=9)

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if not (250 <= self.columns * self.cell <= WIDEST and 250 <= self.rows * self.cell <= HIGHEST):
            raise ValueError(f"The board must be from 250 by 250 to {WIDEST} by {HIGHEST} pixels")
        keys = list(self.keys.values())
        if len(set(keys)) < len(keys) or any(key not in KEYS or key.isdigit() for key in keys):
            raise ValueError("Each action needs a key of its own, which is not a digit")
        return self


@dataclass(frozen=True)
class Instance:
    """One game of a family, as a tier and a seed draw it."""

    family: Family
    tier: int
    seed: int
    layout: Layout
    values: dict[str, Any]
    """All that was drawn, for the prompt and the reference game."""
    trials: tuple[Trial, ...]
    draws: int
    """How many draws it took to find one in which every rule has a trial."""


@lru_cache(maxsize=32)
def draw_instance(family: Family, tier: int, seed: int) -> Instance:
    untried: Counter[str] = Counter()
    with _start_engine() as engine:
        kit = [(name, read_text(KIT / name)) for name in ("random.js", "plays.js", "oracle.js")]
        for name, code in [("", PRELUDE), *kit, *family.scripts]:
            _run(engine, family, f"{code}\n;null\n//# sourceURL={name}")
        for draw in range(1, MOST_DRAWS + 1):
            words = struct.unpack("<4I", hashlib.sha256(f"{family.name} {tier} {seed} {draw}".encode()).digest()[:16])
            drawn = json.loads(_run(engine, family, f"JSON.stringify(kit.drawWithTrials({list(words)}, {tier}))"))
            untried.update(drawn["untried"])
            if "trials" in drawn:
                layout = validate(drawn["values"], Layout, f"What the family '{family.name}' drew")
                trials = TypeAdapter(tuple[Trial, ...]).validate_python(drawn["trials"])
                return Instance(family, tier, seed, layout, drawn["values"], trials, draw)
    rules = ", ".join(f"{rule} ({count})" for rule, count in untried.most_common(8))
    raise UsageError(
        f"The family '{family.name}' gave no instance of tier {tier} in {MOST_DRAWS} draws. "
        + (f"No play showed these rules, in so many: {rules}. Give a level `plays` that do." if rules else "")
    )


def _start_engine() -> MiniRacer:
    """In a thread, or it would take over any event loop that is running, as a notebook's is, and refuse a timeout."""
    # With memory protection keys, V8 crashes if a thread closes what another has started.
    init_mini_racer(flags=("--single-threaded", "--no-memory-protection-keys"), ignore_duplicate_init=True)
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(MiniRacer).result()


def _run(engine: MiniRacer, family: Family, code: str) -> str:
    try:
        return str(engine.eval(code, timeout_sec=MOST_SECONDS, max_memory=MOST_BYTES))
    except JSEvalException as error:
        raise UsageError(f"The code of the family '{family.name}' failed: {str(error).strip()[:1500]}") from None
