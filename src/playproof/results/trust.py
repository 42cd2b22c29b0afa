"""Grants what a file or a run asks for, under the rule of `config/trust.py`, and takes that back."""

from pathlib import Path

from playproof.config.datafiles import parse_toml, read_text
from playproof.config.trust import Permission, forget_file, trust_file
from playproof.errors import UsageError
from playproof.kinds import kind_of
from playproof.runs.containment import require_contained, with_children
from playproof.runs.folder import Run
from playproof.runs.listing import find_run
from playproof.runs.seal import seal, unseal


def trust_run(run: Run) -> list[Permission]:
    require_contained(run)
    for each in with_children(run):
        try:
            seal(each.path)
        except OSError as error:
            raise UsageError(f"Cannot write {error.filename}: {error.strerror}. Make it writable.") from None
    return kind_of(run).permissions(run)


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
