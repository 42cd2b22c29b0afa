"""Answers a CDN's URL with the file that the CDN would have sent."""

import mimetypes
import posixpath
import re
from dataclasses import dataclass, replace
from importlib import resources
from pathlib import Path
from urllib.parse import quote, urlencode

from playproof.browser.libraries.package import SPEC, NoSuchLibraryFile, Package, Spec
from playproof.browser.libraries.public import is_public
from playproof.browser.libraries.script import Script, alias_module, json_module
from playproof.browser.libraries.store import fetch_package
from playproof.browser.libraries.urls import THREE_TEXTURE, CdnLayout, LibraryRequest, read_url

JAVASCRIPT = "text/javascript; charset=utf-8"
SCRIPTS = (".js", ".mjs", ".cjs")
BUILD_FOLDERS = ("dist", "build", "lib", "", "dist/browser", "umd", "src")
TYPES = mimetypes.MimeTypes()


@dataclass(frozen=True)
class LibraryFile:
    """A file as a CDN would send it."""

    body: bytes
    content_type: str


class LibraryCache:
    """The cache of library files. Any number of threads and processes may share a folder.

    Both methods raise NoSuchLibraryFile for what does not exist upstream, and HarnessError if the registry fails.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._packages: dict[tuple[str, str], Package] = {}
        self._served: dict[str, LibraryFile] = {}
        self._needed: set[str] = set()
        """What packages that are known to be public depend on, which is public too."""

    def package(self, spec: str) -> Package:
        """The unpacked package for `name`, `name@version`, `name@range` or `name@tag`. Do not write in its folder."""
        return self._package(Spec.parse(spec))

    def get(self, url: str) -> LibraryFile:
        if url not in self._served:
            self._served[url] = self._serve(url)
        return self._served[url]

    def _package(self, spec: Spec) -> Package:
        key = (spec.name, spec.version or "latest")
        if key not in self._packages:
            public = is_public(spec.name) or spec.name in self._needed
            self._packages[key] = fetch_package(self._folder, *key, public=public)
            if public:
                self._needed |= self._packages[key].dependencies.keys()
        return self._packages[key]

    def _serve(self, url: str) -> LibraryFile:
        if THREE_TEXTURE.match(url):
            return LibraryFile((resources.files(__package__) / "textures" / _stand_in(url)).read_bytes(), "image/png")
        request = read_url(url)
        package = self._package(request.spec)
        path = _find(package, request)
        if path is None:
            raise NoSuchLibraryFile(f"{package.name}@{package.version} has no {request.spec.path or 'entry file'}.")
        body = (package.folder / path).read_bytes()
        if request.layout is CdnLayout.MODULE and path.endswith((*SCRIPTS, ".json")):
            return LibraryFile(_Linker(package, request).module(url, path, body), JAVASCRIPT)
        if not path.endswith(SCRIPTS):
            return LibraryFile(body, TYPES.guess_type(path)[0] or "application/octet-stream")
        if request.layout is CdnLayout.UNPKG and path != request.spec.path and Script(body).is_module:
            # unpkg redirects here, so that the module's relative imports start from the right folder.
            body = alias_module(f"https://unpkg.com/{package.name}@{package.version}/{quote(path)}")
        return LibraryFile(body, JAVASCRIPT)


def _stand_in(url: str) -> str:
    """No package has the pictures of three.js's examples, so a plain one takes the place of each."""
    return "flat-normals.png" if "normal" in url.lower() else "chequers.png"


def _find(package: Package, request: LibraryRequest) -> str | None:
    path = request.spec.path
    # jsDelivr and cdnjs minify on demand. The plain file does the same work.
    spellings = (path, re.sub(r"[.-]min(\.(?:m?js|css))$", r"\1", path))
    match request.layout:
        case CdnLayout.MODULE:
            return package.module(path)
        case CdnLayout.UNPKG:
            return package.completed(path) if path else package.entry("unpkg", "browser", "main")
        case CdnLayout.JSDELIVR:
            return package.first(spellings) if path else package.entry("jsdelivr", "browser", "main")
        case CdnLayout.FLAT:
            # cdnjs has three.js's builds alone, and a game that asks it for the examples really does break.
            folders = ("build",) if package.name == "three" else BUILD_FOLDERS
            files = {file.lower(): file for file in sorted(package.files)}
            wanted = (posixpath.join(folder, name).lower() for name in spellings for folder in folders)
            return next((files[name] for name in wanted if name in files), None)


@dataclass(frozen=True)
class _Linker:
    """The URLs of a package's modules on a CDN. Each has one, and any other URL for it gets an alias of that."""

    package: Package
    request: LibraryRequest

    def module(self, url: str, path: str, body: bytes) -> bytes:
        if url != self._own_url(path):
            return alias_module(self._own_url(path))
        if path.endswith(".json"):
            return json_module(body)
        return Script(body).as_module(lambda specifier: self._link(specifier, path))

    def _link(self, specifier: str, importer: str) -> str | None:
        package, external = self.package, self.request.external
        if specifier.startswith("."):
            path = package.completed(posixpath.join(posixpath.dirname(importer), specifier))
            return path and self._own_url(path)
        if not SPEC.fullmatch(specifier):
            return None
        spec = Spec.parse(specifier)
        if spec.name in external or "*" in external:
            return specifier
        if spec.name == package.name:
            path = package.module(spec.path)
            return path and self._own_url(path)
        version = self.request.pinned.get(spec.name) or package.dependencies.get(spec.name)
        # What a package requires without declaring it, such as Node's `fs`, is not meant for browsers.
        return _url(replace(self.request, spec=replace(spec, version=version))) if version else None

    def _own_url(self, path: str) -> str:
        # Options that do not touch this package are dropped, or they would make a second copy of it.
        package, request = self.package, self.request
        needs = package.dependencies.keys()
        return _url(
            replace(
                request,
                spec=Spec(package.name, package.version, path),
                pinned={name: version for name, version in request.pinned.items() if name in needs},
                external=frozenset(needs if "*" in request.external else request.external & needs),
            )
        )


def _url(request: LibraryRequest) -> str:
    spec = request.spec
    options = {
        "deps": ",".join(f"{name}@{version}" for name, version in sorted(request.pinned.items())),
        "external": ",".join(sorted(request.external)),
    }
    query = urlencode({name: value for name, value in options.items() if value})
    address = f"{spec.name}@{quote(spec.version, safe='')}/{quote(spec.path)}".rstrip("/")
    return request.link.format(address) + (f"?{query}" if query else "")
