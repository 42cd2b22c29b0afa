"""Copies a game into an exported site, with its libraries, and walls it in as far as a static host allows."""

import codecs
import hashlib
import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, urljoin

from playproof.browser.game import Game
from playproof.browser.hosting import Hosting, plain_name
from playproof.browser.libraries import CDN_URL, LibraryCache, LibraryFile, NoSuchLibraryFile
from playproof.browser.references import references_in
from playproof.browser.server import content_type, media_type
from playproof.errors import HarnessError
from playproof.viewer.game_code import ADDRESS, CODE, INTEGRITY, SANDBOX, is_library, policy, prepared_page
from playproof.viewer.rendering import script

# What a library's script or style sheet loads in its turn.
IMPORTED = re.compile(rb"""(?:\b(?:from|import\(?)\s*["']|\burl\(["']?)([^"'()\s]+)""")


class ExportedGames:
    """The `games` folder of a site. Each game has its `files` and its `worker.js`, and they share `libraries`."""

    def __init__(self, out: Path, cache: LibraryCache, problems: list[str]) -> None:
        self._out = out
        self._cache = cache
        self._problems = problems

    def add(self, name: str, folder: Path, entry: str) -> Hosting:
        """Gives what the game needs of its host."""
        copy = shutil.copytree(folder, self._out / name / "files", ignore=shutil.ignore_patterns(".*"))
        hosting, files = Hosting(Game(folder, entry)), [file for file in copy.rglob("*") if file.is_file()]
        packed = dict(_packed(copy, files, hosting))
        if any(each["encoding"] == "br" for each in packed.values()):
            self._problems.append(f"games/{name} is packed with Brotli, which Chrome cannot unpack there. Use gzip.")
        code = [file for file in files if media_type(file.name) in CODE and not hosting.encoding(file, file.name)]
        libraries = {url: self._keep(library) for url, library in self._libraries(code)}
        # An address that the game puts together as it runs cannot be copied, so its CDN stays within reach.
        addresses = (found for file in code for found in ADDRESS.finditer(file.read_bytes()) if is_library(found))
        allowed = policy(sorted({found[1].decode() for found in addresses} | {url.split("/")[2] for url in libraries}))
        headers = {"Content-Security-Policy": f"{allowed}; sandbox {SANDBOX}", **hosting.headers}
        game = {"entry": quote(entry), "headers": headers, "copies": libraries | packed}
        copy.with_name("worker.js").write_text(f"const GAME = {json.dumps(game)};\n{script('game-worker')}", "utf-8")
        for page in (file for file in code if media_type(file.name) == "text/html"):
            _wall_in(page, "./" + "../" * (len(page.relative_to(copy).parts) - 1), allowed)
        return hosting

    def _libraries(self, code: list[Path]) -> Iterator[tuple[str, LibraryFile]]:
        """Each file on a CDN that the code names, or that such a file imports."""
        references = [references_in(file) for file in code]
        imports = {name: to for each in references for name, to in each.imports.items()}
        waiting = [_resolved(text, "https:", imports) for each in references for text in each.strings]
        seen = set()
        while waiting:
            url = waiting.pop()
            if url in seen or url.endswith("/") or not CDN_URL.match(url):
                continue
            seen.add(url)
            try:
                library = self._cache.get(url)
            except NoSuchLibraryFile:
                continue
            except HarnessError as error:
                self._problems.append(f"{url} is not copied, so visitors will load it from there. {error}")
                continue
            yield url, library
            for text in IMPORTED.findall(library.body) if library.content_type.startswith(CODE) else ():
                waiting.append(_resolved(text.decode(errors="replace"), url, imports))

    def _keep(self, library: LibraryFile) -> dict[str, str]:
        name = f"libraries/{hashlib.sha256(library.body).hexdigest()[:16]}.bin"
        (self._out / name).parent.mkdir(exist_ok=True)
        (self._out / name).write_bytes(library.body)
        return {"file": f"../{name}", "type": library.content_type}


def _packed(copy: Path, files: list[Path], hosting: Hosting) -> Iterator[tuple[str, dict[str, str]]]:
    """Each path that a host would answer with a compressed file for the browser to unpack."""
    for file in files:
        path = quote(file.relative_to(copy).as_posix())
        for asked in {path, plain_name(path)}:
            if encoding := hosting.encoding(file, asked):
                yield (
                    f"./{asked}",
                    {"file": f"files/{path}", "type": media_type(plain_name(path)), "encoding": encoding},
                )


def _resolved(text: str, base: str, imports: dict[str, str]) -> str:
    """The address that a browser asks for, given a page's import map."""
    for name in sorted(imports, key=len, reverse=True):
        if text == name or (name.endswith("/") and text.startswith(name)):
            return imports[name] + text.removeprefix(name)
    return urljoin(base, text) if re.match(r"\.{0,2}/[\w@./-]", text) and "[" not in text else text


def _wall_in(page: Path, root: str, policy: str) -> None:
    """The policy is in the page too, in case there is no service worker. A byte order mark says that it is UTF-8."""
    body = INTEGRITY.sub(b"", page.read_bytes())
    is_unmarked = content_type(page.name, body).endswith("utf-8") and not body.startswith(codecs.BOM_UTF8)
    walled = prepared_page(body, root, f'<meta http-equiv="Content-Security-Policy" content="{policy}">')
    page.write_bytes(codecs.BOM_UTF8 + walled if is_unmarked else walled)
