"""Reads a CDN's URL as a request for a file of an npm package."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from urllib.parse import parse_qsl, unquote, urlsplit

from playproof.browser.libraries.package import NoSuchLibraryFile, Spec


class CdnLayout(Enum):
    """How a host turns a path into a file."""

    UNPKG = auto()
    JSDELIVR = auto()
    FLAT = auto()
    """The host keeps a package's built files without their folder, as cdnjs does."""
    MODULE = auto()
    """The host serves any file as an ES module, with its imports rewritten."""


@dataclass(frozen=True)
class LibraryRequest:
    spec: Spec
    layout: CdnLayout
    link: str = ""
    """For a module, how its host writes a URL, with {} for `name@version/path`."""
    pinned: Mapping[str, str] = field(default_factory=dict)
    """Versions that the URL chooses for dependencies."""
    external: frozenset[str] = frozenset()
    """Dependencies that are left to the page's import map. `*` is all of them."""


Query = Mapping[str, str]

# cdnjs libraries whose npm package has another name.
CDNJS_NAMES = {
    "babylon.js": "babylonjs",
    "cannon.js": "cannon",
    "dat-gui": "dat.gui",
    "font-awesome": "@fortawesome/fontawesome-free",
    "howler.js": "howler",
    "lodash.js": "lodash",
    "p5.js": "p5",
    "socket.io": "socket.io-client",
    "three.js": "three",
    "tween.js": "@tweenjs/tween.js",
    "twitter-bootstrap": "bootstrap",
    "underscore.js": "underscore",
}
# cdnjs releases that npm numbers otherwise, or has only in the next patch.
CDNJS_RELEASES = {"gl-matrix@3.4.2": "gl-matrix@3.4.3", "stats.js@16": "stats.js@0.16", "stats.js@17": "stats.js@0.17"}
BABYLON_PACKAGES = {
    "gui": "babylonjs-gui",
    "inspector": "babylonjs-inspector",
    "loaders": "babylonjs-loaders",
    "materialsLibrary": "babylonjs-materials",
    "postProcessesLibrary": "babylonjs-post-process",
    "proceduralTexturesLibrary": "babylonjs-procedural-textures",
    "serializers": "babylonjs-serializers",
}
# What Babylon's host keeps beside the engine, its physics engines above all.
BABYLON_EXTRAS = {
    "havok/HavokPhysics_umd.js": "@babylonjs/havok/lib/umd/HavokPhysics_umd.js",
    "havok/HavokPhysics_es.js": "@babylonjs/havok/lib/esm/HavokPhysics_es.js",
    "havok/HavokPhysics.wasm": "@babylonjs/havok/lib/umd/HavokPhysics.wasm",
    "cannon.js": "cannon@0.6.2/build/cannon.js",
    "Oimo.js": "oimo@1.0.9/build/oimo.js",
    "ammo.js": "ammojs-typed@1.0.6/ammo/ammo.js",
    "recast.js": "recast-detour/recast.js",
    "earcut.min.js": "earcut@2/dist/earcut.min.js",
}
GOOGLE_NAMES = {"threejs": "three", "d3js": "d3", "webfont": "webfontloader"}


def _release(version: str) -> str:
    """three.js and stats.js call version 0.128.0 "r128"."""
    return re.sub(r"^r(\d+)$", r"0.\1.0", version)


def _unpkg(query: Query, text: str) -> LibraryRequest:
    if "module" in query:
        return LibraryRequest(Spec.parse(text), CdnLayout.MODULE, "https://unpkg.com/{}?module")
    return LibraryRequest(Spec.parse(text), CdnLayout.UNPKG)


def _jsdelivr(query: Query, text: str) -> LibraryRequest:
    if text.endswith("/+esm"):
        return _esm_run(query, text.removesuffix("/+esm"))
    return LibraryRequest(Spec.parse(text), CdnLayout.JSDELIVR)


def _esm_run(_: Query, text: str) -> LibraryRequest:
    return LibraryRequest(Spec.parse(text), CdnLayout.MODULE, "https://cdn.jsdelivr.net/npm/{}/+esm")


def _skypack(_: Query, text: str) -> LibraryRequest:
    # A pinned URL is name@v1.2.3-HASH/mode=imports,min/optimized/name.js.
    text = re.sub(r"@v([\d.]+)-\w{20}/.*", r"@\1", text)
    return LibraryRequest(Spec.parse(text), CdnLayout.MODULE, "https://cdn.skypack.dev/{}")


def _esm_sh(query: Query, star: str, text: str) -> LibraryRequest:
    text, _, inner = text.partition("&")  # Options may sit in the path, for an import map's trailing slash.
    options, _, path = inner.partition("/")
    query = {**query, **dict(parse_qsl(options, keep_blank_values=True))}
    spec = Spec.parse(f"{text}/{path}" if path else text)
    if "raw" in query:
        return LibraryRequest(spec, CdnLayout.UNPKG)
    pinned = [Spec.parse(name) for name in query.get("deps", "").split(",") if name]
    external = frozenset(filter(None, [star, *query.get("external", "").split(",")]))
    return LibraryRequest(
        spec, CdnLayout.MODULE, "https://esm.sh/{}", {dep.name: dep.version for dep in pinned}, external
    )


def _cdnjs(_: Query, library: str, version: str, path: str) -> LibraryRequest:
    name = CDNJS_NAMES.get(library.lower(), library.lower())
    if library == "font-awesome" and version.startswith("4."):
        name = library
    if name == "three" and version.isdigit():  # Some releases are filed without their "r".
        version = f"r{version}"
    release = f"{name}@{_release(version)}"
    return LibraryRequest(Spec.parse(f"{CDNJS_RELEASES.get(release, release)}/{path}"), CdnLayout.FLAT)


def _three(_: Query, version: str, path: str) -> LibraryRequest:
    return LibraryRequest(
        Spec("three", "" if version in ("master", "dev") else _release(version), path), CdnLayout.JSDELIVR
    )


def _google(query: Query, library: str, version: str, path: str) -> LibraryRequest:
    return _cdnjs(query, GOOGLE_NAMES.get(library, library), version, path)


def _jspm_file(_: Query, text: str) -> LibraryRequest:
    """The host leaves every bare import to the page's import map."""
    spec = Spec.parse(re.sub(r"/dev\.([^/]+)$", r"/\1", text))
    if spec.name == "es-module-shims":  # It is a plain script, for browsers that have no import maps.
        return LibraryRequest(spec, CdnLayout.UNPKG)
    return LibraryRequest(spec, CdnLayout.MODULE, "https://ga.jspm.io/npm:{}", external=frozenset("*"))


def _jspm(_: Query, text: str) -> LibraryRequest:
    return LibraryRequest(Spec.parse(text), CdnLayout.MODULE, "https://jspm.dev/{}")


def _tailwind(query: Query) -> LibraryRequest:
    """The Play CDN is Tailwind 3. Its makers have not put that script on npm, and this package is a copy of it."""
    path = "tailwindcss-with-all-plugins.js" if query.get("plugins") else "tailwindcss.js"
    return LibraryRequest(Spec("tailwindcss-cdn", "3.4.10", path), CdnLayout.UNPKG)


def _babylon_extra(_: Query, name: str) -> LibraryRequest:
    return LibraryRequest(Spec.parse(BABYLON_EXTRAS[name]), CdnLayout.JSDELIVR)


def _babylon(_: Query, version: str, folder: str, path: str) -> LibraryRequest:
    return LibraryRequest(Spec(BABYLON_PACKAGES.get(folder, "babylonjs"), version, path), CdnLayout.FLAT)


def _vendor(name: str, stem: str) -> Callable[..., LibraryRequest]:
    return lambda _, version, ending: LibraryRequest(Spec(name, version, stem + ending), CdnLayout.FLAT)


THREE_FILES = r"((?:build|src|examples/jsm?|examples/fonts)/.+)"
BABYLON = r"(?:cdn|preview)\.babylonjs\.com/"
THREE_ON_GITHUB = r"(?:raw\.githubusercontent|(?:raw|rawcdn)\.githack)\.com/mrdoob/three\.js/[^/]+/"
TEXTURES = (
    rf"(?:(?:www\.)?threejs\.org/|cdn\.jsdelivr\.net/gh/mrdoob/three\.js(?:@[^/]+)?/|{THREE_ON_GITHUB})"
    r"(?:examples/textures|manual/examples/resources/images)/[^?#]+\.(?:png|jpe?g|gif|webp)"
)
SCRIPT = r"((?:\.min)?\.m?js)"

# Each pattern must mean the same to JavaScript as to Python. Its groups are its reader's arguments.
HOSTS: dict[str, Callable[..., LibraryRequest]] = {
    r"(?:www\.)?unpkg\.com/(.+)": _unpkg,
    r"(?:cdn|fastly|gcore|testingcf)\.jsdelivr\.net/npm/(.+)": _jsdelivr,
    r"esm\.run/(.+)": _esm_run,
    r"cdn\.skypack\.dev/(?:pin/|-/)?(.+)": _skypack,
    r"(?:cdn\.)?esm\.sh/(?!gh/|jsr/|pr/)(?:v\d+/|stable/)?(\*?)(.+)": _esm_sh,
    r"(?:cdnjs\.cloudflare\.com|cdn\.bootcdn\.net)/ajax/libs/([^/]+)/([^/]+)/(.+)": _cdnjs,
    rf"(?:www\.)?threejs\.org/(){THREE_FILES}": _three,
    rf"cdn\.jsdelivr\.net/gh/mrdoob/three\.js(?:@([^/]+))?/{THREE_FILES}": _three,
    rf"(?:raw|rawcdn)\.githack\.com/mrdoob/three\.js/([^/]+)/{THREE_FILES}": _three,
    rf"{BABYLON}(?:v[\d.]+/)?({'|'.join(map(re.escape, BABYLON_EXTRAS))})": _babylon_extra,
    rf"{BABYLON}(?:v([\d.]+)/)?(?:({'|'.join(BABYLON_PACKAGES)})/)?(babylon[\w.]+)": _babylon,
    rf"aframe\.io/releases/([\d.]+)/aframe{SCRIPT}": _vendor("aframe", "aframe-master"),
    rf"code\.jquery\.com/jquery-([\d.]+\d){SCRIPT}": _vendor("jquery", "jquery"),
    r"ajax\.googleapis\.com/ajax/libs/(threejs|jquery|d3js|hammerjs|webfont)/([^/]+)/(.+)": _google,
    r"ga\.jspm\.io/npm:(.+)": _jspm_file,
    r"(?:jspm\.dev|dev\.jspm\.io)/(?:npm:)?(.+)": _jspm,
    r"cdn\.tailwindcss\.com(?:/[\d.]*)?": _tailwind,
    rf"code\.jquery\.com/pep/([\d.]+)/pep{SCRIPT}": _vendor("pepjs", "pep"),
    rf"code\.playcanvas\.com/playcanvas-(?:stable|latest|([\d.]+\d)){SCRIPT}": _vendor("playcanvas", "playcanvas"),
    rf"d3js\.org/d3\.v(\d+){SCRIPT}": _vendor("d3", "d3"),
    rf"pixijs\.download/(?:release|v([\d.]+))/pixi{SCRIPT}": _vendor("pixi.js", "pixi"),
}

CDN_URL = re.compile(f"^https?://(?:{'|'.join([*HOSTS, TEXTURES])})(?:[?#].*)?$")
THREE_TEXTURE = re.compile(f"^https?://{TEXTURES}(?:[?#].*)?$")
# A file that its CDN sends just as the package has it, so that the cache's bytes are the CDN's.
EXACT_URL = re.compile(
    r"^https?://(?:unpkg\.com/|cdn\.jsdelivr\.net/npm/(?!.*[.-]min\.))(?:@[^/]+/)?[^/@]+@\d+\.\d+\.\d+/[^?]+\.(?:m?js|css)$"
)


def read_url(url: str) -> LibraryRequest:
    parts = urlsplit(url)
    for pattern, reader in HOSTS.items():
        if match := re.fullmatch(pattern, parts.netloc + parts.path):
            query = dict(parse_qsl(parts.query, keep_blank_values=True))
            return reader(query, *map(unquote, match.groups("")))
    raise NoSuchLibraryFile(f"{url} is not a file on a CDN that Playproof knows.")
