"""Reads the user's npm settings: which registry holds a package, and how to be let in."""

import base64
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

DEFAULT_REGISTRY = "https://registry.npmjs.org/"
PREFIX = "npm_config_"


@dataclass(frozen=True)
class NpmSettings:
    values: Mapping[str, str] = field(repr=False)

    @classmethod
    def load(cls) -> "NpmSettings":
        """The environment beats the user's .npmrc, which beats the global one.

        A project's is not read: a stranger's could name a registry, and have any variable sent to it.
        """
        values = dict(_environment())
        for file in _files(values):
            values = {**dict(_read(file)), **values}
        return cls(values)

    def registry(self, package: str) -> str:
        scope = package.partition("/")[0]
        return (self.values.get(f"{scope}:registry") or self.values.get("registry") or DEFAULT_REGISTRY).rstrip("/")

    def has_own_registry(self, package: str) -> bool:
        """Whether the package's scope is kept on a registry apart, as private ones are."""
        own = self.values.get(f"{package.partition('/')[0]}:registry", DEFAULT_REGISTRY)
        return own.rstrip("/") != DEFAULT_REGISTRY.rstrip("/")

    def authorization(self, url: str) -> str | None:
        """As in npm, credentials belong to a host and path, and go nowhere else."""
        parts = urlsplit(url)
        place = f"//{parts.netloc}{parts.path}"
        while place != "/":
            token, basic, user, password = (
                self.values.get(f"{place}/:{key}") or self.values.get(f"{place}:{key}")
                for key in ("_authToken", "_auth", "username", "_password")
            )
            if user and password:
                basic = basic or base64.b64encode(f"{user}:".encode() + base64.b64decode(password)).decode()
            if token or basic:
                return f"Bearer {token}" if token else f"Basic {basic}"
            place = place.rpartition("/")[0]
        return None


def _environment() -> Iterator[tuple[str, str]]:
    for name, value in os.environ.items():
        if name.lower().startswith(PREFIX) and value:
            key = name[len(PREFIX) :]
            yield key if key.startswith("//") else key.lower().replace("_", "-"), value


def _files(environment: Mapping[str, str]) -> Iterator[Path]:
    yield Path(environment.get("userconfig", "~/.npmrc")).expanduser()
    if "globalconfig" in environment:
        yield Path(environment["globalconfig"]).expanduser()
    elif node := shutil.which("node"):
        yield Path(node).resolve().parent.parent / "etc/npmrc"


def _read(file: Path) -> Iterator[tuple[str, str]]:
    if not file.is_file():
        return
    for line in file.read_text("utf-8-sig", errors="replace").splitlines():
        key, equals, value = re.sub(r"(^|\s)[#;].*", "", line).partition("=")
        if equals:
            yield _expanded(key), _expanded(value)


def _expanded(text: str) -> str:
    return re.sub(r"\$\{(\w+)\??\}", lambda match: os.environ.get(match[1], ""), text.strip().strip("\"'"))
