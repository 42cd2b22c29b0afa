"""What changed between two versions of a game, and which change broke it."""

import io
from bisect import bisect_left
from collections.abc import Callable, Sequence
from pathlib import Path

from dulwich.objects import ObjectID
from dulwich.patch import write_tree_diff
from dulwich.repo import Repo

from playproof.build.events import Snapshot

# About 10,000 tokens.
MOST_CHARACTERS = 40_000
# A longer line is minified code or data.
LONGEST_LINE = 400


def changes(repository: Path, old_tree: str, new_tree: str, most: int = MOST_CHARACTERS) -> str:
    """A unified diff. Past `most` characters the longest files are cut, so that a copied library hides no other."""
    patch = io.BytesIO()
    with Repo(repository) as repo:
        write_tree_diff(patch, repo.object_store, ObjectID(old_tree.encode()), ObjectID(new_tree.encode()))
    files: list[list[str]] = []
    for line in patch.getvalue().decode(errors="replace").split("\n"):
        if line.startswith("diff --git "):
            files.append([])
        if files and line and not line.startswith("index "):
            files[-1].append(line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]} [cut]")
    texts = ["\n".join(lines) for lines in files]
    for done, place in enumerate(sorted(range(len(texts)), key=lambda place: len(texts[place]))):
        share = max(0, most) // (len(texts) - done)
        if len(texts[place]) > share:
            texts[place] = f"{texts[place][:share]}\n[the rest of this file's changes is left out]" if share else ""
        most -= len(texts[place])
    return "\n".join(filter(None, texts))


def breaking_pair(snapshots: Sequence[Snapshot], fails: Callable[[Snapshot], bool]) -> tuple[Snapshot, Snapshot]:
    """A version that holds and the next, which fails, by bisection. The first must hold, and the last fail."""
    bad = bisect_left(snapshots, True, lo=1, hi=len(snapshots) - 1, key=fails)
    return snapshots[bad - 1], snapshots[bad]
