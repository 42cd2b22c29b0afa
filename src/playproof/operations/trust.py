"""Holds stored runs to the rule of `config/trust.py`, and grants what a file or a run asks for."""

import os
from collections.abc import Container, Iterator
from pathlib import Path, PurePosixPath

from pydantic import JsonValue

from playproof.build.events import Snapshot
from playproof.build.snapshots import REPOSITORY
from playproof.check.results import CheckRequest
from playproof.config.datafiles import parse_toml, read_text
from playproof.config.trust import Permission, forget_file, permissions, refuse, trust_file
from playproof.errors import UsageError
from playproof.results.report.checks import kept_game
from playproof.runs.folder import Run
from playproof.runs.listing import find_run
from playproof.runs.seal import is_sealed, seal, unseal

# The fields of events that are joined to the run's folder, and those in which a model's own words are kept.
PATH_FIELDS = {"path", "game", "build", "check", "head", "tree", "commit", "id", "feature", "entry", "scenario"}
MODELS_OWN = {"arguments", "reply", "added"}
# The agent writes in these, and no link in them is ever followed.
AGENTS_OWN = {"workspace", "scratch"}


def require_trusted(run: Run, given: Container[str | None] = (), keys: Container[str] | None = None) -> None:
    """Refuses a run from elsewhere that asks for a permission, other than for a value that the user has `given` now.

    `keys` are the only settings that the caller will act on. With none, the whole run is to go on.
    """
    require_contained(run)
    if keys is None and not keeps_versions(run):
        raise UsageError(f"{run.id} is an exported copy, which keeps no workspace. Go on with it where it was made.")
    asked = [asked for each in with_children(run) if not is_sealed(each.path) for asked in _permissions(each)]
    refuse(run.path, {it: None for it in asked if str(it.value) not in given and (keys is None or it.key in keys)})


def keeps_versions(run: Run) -> bool:
    """Whether it still has every snapshot that it took, which an export leaves out."""
    return (run.path / REPOSITORY).exists() or not run.events(Snapshot)


def allowed_hosts(check: Run) -> tuple[str, ...]:
    """The hosts that a check's game may reach again, which for a stranger's are none."""
    return CheckRequest.model_validate(check.header.settings).allow_hosts if is_sealed(check.path) else ()


def require_contained(run: Run) -> None:
    """Refuses a run from elsewhere that leads out of its own folder, by a link or by a path in its log."""
    for each in (each for each in with_children(run) if not is_sealed(each.path)):
        named = (path for entry in each.entries() for path in _paths(entry.data))
        for path in (*_links_out(each), *filter(_leads_out, named)):
            raise UsageError(f"{each.path} is damaged: '{path}' leads out of it. Restore it from a copy.")


def trust_run(run: Run) -> list[Permission]:
    require_contained(run)
    runs = list(with_children(run))
    for each in runs:
        try:
            seal(each.path)
        except OSError as error:
            raise UsageError(f"Cannot write {error.filename}: {error.strerror}. Make it writable.") from None
    return list(dict.fromkeys(asked for each in runs for asked in _permissions(each)))


def trust(name: str, runs: Path) -> list[Permission]:
    """Grants what a TOML file or a run asks for, and says what that is."""
    if (file := Path(name).expanduser()).suffix == ".zip":
        raise UsageError(f"{file} is a bundle. Unzip it into your runs folder, and name one of its runs.")
    if file.is_file() or file.suffix == ".toml":
        return trust_file(file, parse_toml(read_text(file), str(file)))
    return trust_run(find_run(name, runs))


def forget(name: str, runs: Path) -> None:
    if (file := Path(name).expanduser()).is_file() or file.suffix == ".toml":
        forget_file(file)
    else:
        for each in with_children(find_run(name, runs)):
            unseal(each.path)


def with_children(run: Run) -> Iterator[Run]:
    yield run
    for child in run.children():
        yield from with_children(child)


def _permissions(run: Run) -> list[Permission]:
    """Those of its settings that would be used again."""
    settings = dict(run.header.settings)
    settings.pop("origin", None)
    for side in ("game", "against"):
        if side in settings and not _reads_again(run, side):
            del settings[side]
    if _is_shipped_agent(settings.get("agent")):
        del settings["agent"]
    # An episode only replays its level, and shows nobody the file.
    settings.pop("level", None)
    return permissions(settings, run.outermost)


def _reads_again(run: Run, side: str) -> bool:
    """Whether the game would be taken from where it first was, and not from the run's own copy."""
    from playproof.judge.results import GameKept
    from playproof.marathon.events import Built

    given = str(run.header.settings[side])
    if run.header.kind == "marathon":
        return not run.events(Built)
    if run.header.kind == "check":
        return not kept_game(run)
    kept = any((run.path / side / each.entry).is_file() for each in run.events(GameKept) if each.side == side)
    return not kept or "://" in given or Path(given).is_file()


def _is_shipped_agent(agent: JsonValue) -> bool:
    from playproof.build.others.adapter import choose_agent, shipped_agents

    if not isinstance(agent, dict) or (name := str(agent.get("name"))) not in shipped_agents():
        return False
    shipped = choose_agent(name)
    return bool(shipped and shipped.adapter.model_dump(mode="json") == agent.get("adapter"))


def _paths(value: JsonValue, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name in value.keys() - MODELS_OWN:
            yield from _paths(value[name], name)
    elif isinstance(value, list):
        for each in value:
            yield from _paths(each, key)
    elif isinstance(value, str) and key in PATH_FIELDS and (key != "scenario" or "\n" not in value):
        yield value


def _leads_out(path: str) -> bool:
    return PurePosixPath(path).is_absolute() or ".." in PurePosixPath(path).parts


def _links_out(run: Run) -> Iterator[str]:
    for place, folders, files in os.walk(run.path):
        for path in (Path(place, name) for name in (*folders, *files)):
            if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(run.path):
                yield path.relative_to(run.path).as_posix()
        if Path(place) == run.path:
            folders[:] = [name for name in folders if name not in AGENTS_OWN]
        elif Path(place) == run.path / "children":
            folders.clear()  # Each is looked at as a run.
