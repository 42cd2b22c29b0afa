"""Ties each version number to the code that it stands for, so that a change to that code cannot go unweighed.

Scores are compared only within one version. After changing code that is listed here, do one of two things:

- If any result can differ, raise the number, and run `python -m tests.public.versions`.
- If none can, run `python -m tests.public.versions --same-results`.
"""

import ast
import hashlib
import json
import sys
from pathlib import Path

import playproof
from playproof.build.scoring import AGENT_VERSION
from playproof.check.results import SCORER_VERSION
from playproof.families.task import FAMILIES_VERSION
from playproof.judge.results import JUDGE_VERSION
from playproof.marathon.scoring import MARATHON_VERSION
from playproof.play.doom.missions.scoring import MISSIONS_VERSION
from playproof.play.generated.assignment import GENERATOR_VERSION
from playproof.play.scoring import HARNESS_VERSION, PLAYER_VERSION

SOURCE = Path(playproof.__file__).parent
PINNED = Path(__file__).with_name("versions.json")
VERSIONS = {
    "SCORER_VERSION": (SCORER_VERSION, ("check", "suites", "explore", "scenario", "player", "browser")),
    "AGENT_VERSION": (AGENT_VERSION, ("agent", "decisions", "build/prompts", "build/tools")),
    "FAMILIES_VERSION": (FAMILIES_VERSION, ("families",)),
    "JUDGE_VERSION": (JUDGE_VERSION, ("judge", "proofs")),
    "MARATHON_VERSION": (MARATHON_VERSION, ("marathon",)),
    "HARNESS_VERSION": (HARNESS_VERSION, ("play/doom/engine", "play/doom/level", "play/doom/walker")),
    "PLAYER_VERSION": (PLAYER_VERSION, ("play/observation", "play/players", "play/doom/reference")),
    "MISSIONS_VERSION": (MISSIONS_VERSION, ("play/doom/missions",)),
    "GENERATOR_VERSION": (GENERATOR_VERSION, ("play/generated", "play/doom/generated")),
}


def meaning(path):
    """A file's content, and for Python what is left without comments, docstrings, imports and layout."""
    if path.suffix != ".py":
        return path.read_bytes()
    return json.dumps(_plain(ast.parse(path.read_bytes()))).encode()


def _plain(node):
    """Empty fields are left out, since each release of Python adds some."""
    if isinstance(node, list):
        return [_plain(each) for each in node if not _is_prose_or_import(each)]
    if isinstance(node, ast.AST):
        fields = {name: _plain(value) for name, value in ast.iter_fields(node) if value not in (None, [])}
        return [type(node).__name__, fields]
    return ascii(node)


def _is_prose_or_import(node):
    is_prose = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_prose or isinstance(node, ast.Import | ast.ImportFrom)


def _decides(path):
    """Reports only show results, and a shipped family has a digest of its own in each era."""
    is_shown = path.name == "report.py" or path.parent.name == "templates"
    return path.is_file() and path.suffix != ".pyc" and not is_shown and path.parent.parent.name != "shipped"


def digest(folders, source=SOURCE):
    files = [path for folder in folders for path in sorted((source / folder).rglob("[!.]*")) if _decides(path)]
    assert {folder for folder in folders if not (source / folder).is_dir()} == set()
    return hashlib.sha256(b"".join(meaning(path) for path in files)).hexdigest()[:16]


def current():
    return {name: {"version": version, "code": digest(folders)} for name, (version, folders) in VERSIONS.items()}


def unraised(pinned, now):
    """The versions whose code has changed while their number has not."""
    return [name for name, was in pinned.items() if now[name] != was and now[name]["version"] <= was["version"]]


if __name__ == "__main__":
    names = unraised(json.loads(PINNED.read_text()), current())
    if names and sys.argv[1:] != ["--same-results"]:
        sys.exit(f"Raise {', '.join(names)}, or add --same-results if no result can differ.")
    PINNED.write_text(json.dumps(current(), indent=2) + "\n")
