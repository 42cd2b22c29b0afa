"""Runs as the first release stored them. Every later release must open them, so the bundle is never made again."""

import zipfile
from pathlib import Path

from playproof.runs.listing import read_runs

BUNDLE = Path(__file__).with_name("format-1.zip")
MARKUP = "=<img src=x onerror=alert(1)>"


def unpack(folder):
    """Gives the runs by a name for each."""
    with zipfile.ZipFile(BUNDLE) as bundle:
        bundle.extractall(folder)
    runs = [stored.run for stored in read_runs(folder)[0]]
    names = ("check", "one-shot", "build", "judge", "marathon", "play", "half a build", "half an episode")
    return dict(zip(names, runs, strict=True))
