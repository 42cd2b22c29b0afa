"""The rule for what a stranger's file may do.

Any file may say what is to be done. Only the user may grant a permission: to run a program, to choose an address, to
loosen a sandbox, or to use a path outside the file's own folder. Flags, the environment and the user's own settings
file speak for the user. Every other file, and every run that was made elsewhere, needs `playproof trust` first.
"""

import hashlib
import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from platformdirs import user_config_path

from playproof.config.providers import keys_for_any_address
from playproof.errors import UsageError


class PermissionKind(StrEnum):
    """What a permission allows, in the words that the user is shown."""

    PROGRAM = "runs a program"
    ADDRESS = "sends requests to this address, and perhaps a key"
    NETWORK = "opens your network to a game or to a model's commands"
    UNCONFINED = "runs a model's commands with no sandbox"
    PATH = "uses your files"


# Settings that are a permission whenever they are set, at any depth of a file.
ALWAYS = {
    **dict.fromkeys(("chromium", "start", "stop", "command"), PermissionKind.PROGRAM),
    **dict.fromkeys(("allow_hosts", "allow_network", "network"), PermissionKind.NETWORK),
    **dict.fromkeys(("cache", "mounts", "workdir"), PermissionKind.PATH),
    "unconfined": PermissionKind.UNCONFINED,
}
# Settings that may name something to read, which then goes to a model or into a run.
READ = ("task", "level", "requirements", "rubric", "start_from", "game", "against")
# Settings that may be written MODEL@ADDRESS.
MODELS = ("model", "judge", "panel", "decider")
THIS_MACHINE = re.compile(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(/[\w./-]*)?")
PASSWORD_OR_QUERY = re.compile(r"(?<=://)[^/\s]*(?=@)|(?<=\?)\S+")


@dataclass(frozen=True)
class Permission:
    """One setting, with its value, that only the user may allow."""

    key: str
    value: str | bool
    kind: PermissionKind

    def __str__(self) -> str:
        """It is shown before it is trusted, so nothing in it can act on a terminal."""
        value = PASSWORD_OR_QUERY.sub("...", str(self.value)) if self.kind is PermissionKind.ADDRESS else self.value
        return f"{json.dumps(self.key)[1:-1]} = {json.dumps(value)} ({self.kind})"

    @property
    def harmless(self) -> bool:
        """Whether it is an address on this machine, to which no key would go."""
        keyed = any(os.environ.get(variable) for variable in keys_for_any_address())
        return self.kind is PermissionKind.ADDRESS and not keyed and bool(THIS_MACHINE.fullmatch(str(self.value)))

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([self.key, self.value]).encode()).hexdigest()


def permissions(values: Mapping[str, object], folder: Path) -> list[Permission]:
    """Those that the settings of a file in `folder` ask for."""
    return list(dict.fromkeys(found for key, value in values.items() for found in _asked(key, value, folder.resolve())))


def require_trust(file: Path, values: Mapping[str, object]) -> None:
    """Refuses a file whose settings ask for a permission that the user has not granted to it."""
    granted = _record(file).read_text("utf-8").split() if _record(file).is_file() else []
    refuse(file, (asked for asked in permissions(values, file.parent) if asked.digest not in granted))


def refuse(source: Path, asked: Iterable[Permission]) -> None:
    """Raises unless all that a file or a run asks for is harmless."""
    if lines := [f"  {permission}" for permission in asked if not permission.harmless]:
        step = f"If you wrote it, or have read it and agree, run this once: playproof trust {shlex.quote(str(source))}"
        raise UsageError("\n".join([f"{source} asks for what only you can allow:", *lines, step]))


def trust_file(file: Path, values: Mapping[str, object]) -> list[Permission]:
    """Grants what the file asks for now, and nothing that it asked for before or may ask for later."""
    granted, record = permissions(values, file.parent), _record(file)
    try:
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text("".join(f"{permission.digest}\n" for permission in granted), "utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write {record}: {error.strerror}. Set XDG_CONFIG_HOME to another folder.") from None
    return granted


def forget_file(file: Path) -> None:
    _record(file).unlink(missing_ok=True)


def _record(file: Path) -> Path:
    """A link to a trusted file is not that file: its paths and commands would mean other things where it lies."""
    name = hashlib.sha256(os.fsencode(file.parent.resolve() / file.name)).hexdigest()
    return user_config_path("playproof") / "trusted" / name


def _asked(key: str, value: object, folder: Path) -> Iterator[Permission]:
    if isinstance(value, Mapping):
        for inner, each in value.items():
            yield from _asked(inner, each, folder)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _asked(key, each, folder)
    elif key == "confined":
        if value is not True:
            yield Permission("unconfined", True, PermissionKind.UNCONFINED)
    elif value is not None and value is not False:
        text = str(value)
        if key in MODELS:
            yield from (Permission(key, url, PermissionKind.ADDRESS) for url in re.findall(r"@(http[^,]*)", text))
        elif kind := _kind(key, text, folder):
            yield Permission(key, value is True or text, kind)


def _kind(key: str, text: str, folder: Path) -> PermissionKind | None:
    if key in ALWAYS:
        return ALWAYS[key]
    if text and key.endswith("_url"):
        return PermissionKind.ADDRESS
    if key in READ and re.match(r"https?://", text, re.IGNORECASE):
        return PermissionKind.NETWORK
    if key == "agent" and (re.search(r"[./]", text) or Path(text).is_file()):
        return PermissionKind.PROGRAM
    if key == "runs" and not _real(folder, text).is_relative_to(folder):
        return PermissionKind.PATH
    # Some are read from beside the file, and some from the current folder.
    # A task that ends in a tier, as ./my-family-3 does, is read from ./my-family.
    paths = {text, re.sub(r"-[0-9]+$", "", text)} if key == "task" else {text}
    if key in READ and any(_is_private(_real(base, it), folder) for base in (folder, Path.cwd()) for it in paths):
        return PermissionKind.PATH
    return None


def _real(base: Path, text: str) -> Path:
    """Unlike pathlib, os.path raises nothing for an unknown user, a loop of links or a name that is too long."""
    return Path(os.path.realpath(base / os.path.expanduser(text.replace("\0", ""))))  # noqa: PTH111


def _is_private(path: Path, folder: Path) -> bool:
    """Whether it exists, and is hidden or lies outside the folder."""
    if not os.path.lexists(path):
        return False
    return not path.is_relative_to(folder) or any(part.startswith(".") for part in path.relative_to(folder).parts)
