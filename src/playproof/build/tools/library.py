"""Copies a library from the cache into the game, as ES modules that need no network, bundler or import map."""

import json
import posixpath
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, Field

from playproof.agent.tools.tool import Tool, ToolLimits, ToolResult
from playproof.browser.libraries import LibraryCache, NoSuchLibraryFile, Package
from playproof.browser.libraries.cache import SCRIPTS
from playproof.browser.libraries.package import SPEC, Spec
from playproof.browser.libraries.script import Script, json_module
from playproof.build.wording import PROMPTS
from playproof.errors import PlayproofError
from playproof.sandbox.folder import Folder

VENDOR = "vendor"
LARGEST_MANIFEST = 1_000_000


class CopyLibrary(BaseModel):
    """Copies a module of an npm package into vendor/, with all that it imports, and says how to import it."""

    name: str = Field(description="Such as three, three@0.160.0 or three/addons/utils/BufferGeometryUtils.js.")


def library_tool(cache: Path, workspace: Folder) -> Tool[CopyLibrary]:
    def copy(given: CopyLibrary, limits: ToolLimits) -> ToolResult:
        try:
            return ToolResult(_Vendor(LibraryCache(cache), workspace).copy(Spec.parse(given.name.strip())))
        except PlayproofError as error:
            return ToolResult(str(error), failed=True)

    return Tool("library", CopyLibrary, copy)


class _Vendor:
    def __init__(self, cache: LibraryCache, workspace: Folder) -> None:
        self._cache = cache
        self._workspace = workspace
        self._wanted: dict[str, tuple[Package, str]] = {}
        """By where each file goes."""

    def copy(self, spec: Spec) -> str:
        package = self._package(spec.name, spec.version or self._version_here(spec.name))
        if not (path := package.module(spec.path)):
            like = sorted(file for file in package.files if posixpath.basename(spec.path).lower() in file.lower())
            hint = f" It has: {', '.join(like[:10])}." if like else ""
            raise NoSuchLibraryFile(f"{package.name}@{package.version} has no {spec.path or 'entry file'}.{hint}")
        entry, written = self._want(package, path), set[str]()
        while unwritten := self._wanted.keys() - written:
            for name in unwritten:
                self._workspace.write(name, self._converted(name))
            written |= unwritten
        kind = "file" if not path.endswith(SCRIPTS) else "module" if _script(package, path).is_module else "classic"
        return PROMPTS.render("library", package=package, entry=entry, kind=kind)

    def _package(self, name: str, version: str) -> Package:
        package = self._cache.package(f"{name}@{version}" if version else name)
        for file in package.files:
            if file == "package.json" or file.lower().startswith(("license", "licence")):
                self._workspace.write(f"{VENDOR}/{name}/{file}", (package.folder / file).read_bytes())
        return package

    def _version_here(self, name: str) -> str:
        """An add-on must come from the version that the game already has."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            return str(json.loads(self._workspace.read(f"{VENDOR}/{name}/package.json", LARGEST_MANIFEST))["version"])
        return ""

    def _want(self, package: Package, path: str) -> str:
        # A static server would not send these as JavaScript.
        name = f"{VENDOR}/{package.name}/{path}{'.js' if path.endswith(('.cjs', '.json')) else ''}"
        self._wanted[name] = (package, path)
        return name

    def _converted(self, name: str) -> bytes:
        package, path = self._wanted[name]
        if path.endswith(SCRIPTS):
            return _script(package, path).as_module(lambda specifier: self._link(specifier, name))
        content = (package.folder / path).read_bytes()
        return json_module(content) if path.endswith(".json") else content

    def _link(self, specifier: str, importer: str) -> str | None:
        package, path = self._wanted[importer]
        found = None
        if specifier.startswith("."):
            found = package.completed(posixpath.join(posixpath.dirname(path), specifier))
        elif SPEC.fullmatch(specifier):
            spec = Spec.parse(specifier)
            if spec.name in package.dependencies:
                package = self._package(spec.name, self._version_here(spec.name) or package.dependencies[spec.name])
            found = package.module(spec.path) if spec.name == package.name else None
        return found and f"./{posixpath.relpath(self._want(package, found), posixpath.dirname(importer))}"


def _script(package: Package, path: str) -> Script:
    return Script((package.folder / path).read_bytes())
