"""An unpacked npm package, and the rules by which a path names one of its files."""

import json
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from playproof.errors import UsageError

SPEC = re.compile(r"(?P<name>(?:@[\w~-][\w.~-]*/)?[\w~-][\w.~-]*)(?:@(?P<version>[^/]*))?(?:/(?P<path>.*))?", re.ASCII)
CONDITIONS = {"browser", "module", "import", "production", "default"}
ENDINGS = ("", ".js", ".mjs", ".cjs", ".json", "/index.js", "/index.mjs")


class NoSuchLibraryFile(UsageError):
    """The package, the version or the file does not exist upstream."""


@dataclass(frozen=True)
class Spec:
    """A package, a version and a file in it, as a URL or an import names them."""

    name: str
    version: str = ""
    """A version, a range or a tag. Empty means the latest."""
    path: str = ""

    @classmethod
    def parse(cls, text: str) -> "Spec":
        if not (match := SPEC.fullmatch(text)):
            raise NoSuchLibraryFile(f"{text!r} does not name an npm package. Write it as three or three@0.160.0.")
        return cls(**match.groupdict(""))


@dataclass(frozen=True)
class Package:
    """One version of an npm package, unpacked on disk."""

    name: str
    version: str
    folder: Path

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "package.json").read_bytes()))

    @cached_property
    def files(self) -> frozenset[str]:
        """Paths are looked up here and not on the disk, so that case counts everywhere and none can lead outside."""
        return frozenset(file.relative_to(self.folder).as_posix() for file in self.folder.rglob("*") if file.is_file())

    @property
    def dependencies(self) -> dict[str, str]:
        return dict(self.manifest.get("peerDependencies", {})) | dict(self.manifest.get("dependencies", {}))

    def first(self, paths: Iterable[str]) -> str | None:
        return next((path for path in map(posixpath.normpath, paths) if path in self.files), None)

    def completed(self, *paths: str) -> str | None:
        """The first of these that is a file, once an extension or an index is added as Node would."""
        return self.first(path + ending for path in paths for ending in ENDINGS)

    def entry(self, *fields: str) -> str | None:
        """The file named by the first of these manifest fields that names one."""
        return self.completed(*(path for field in fields if isinstance(path := self.manifest.get(field), str)), "index")

    def module(self, path: str) -> str | None:
        """The file that a bundler would take for `import "package/path"`."""
        exported = self.completed(*self._exported(f"./{path}" if path else "."))
        return exported or (self.completed(path) if path else self.entry("module", "browser", "main"))

    def _exported(self, subpath: str) -> Iterator[str]:
        exports = self.manifest.get("exports")
        if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
            exports = {".": exports}
        yield from _targets(exports.get(subpath))
        for pattern in sorted(exports, key=len, reverse=True):
            before, star, after = pattern.partition("*")
            if star and subpath.startswith(before) and subpath.endswith(after):
                middle = subpath.removeprefix(before).removesuffix(after)
                yield from (target.replace("*", middle) for target in _targets(exports[pattern]))


def _targets(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _targets([inner for condition, inner in value.items() if condition in CONDITIONS])
    elif isinstance(value, list):
        for inner in value:
            yield from _targets(inner)
