"""An npm registry on loopback, with packages made up by the test."""

import base64
import hashlib
import io
import json
import os
import tarfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote


def tarball(files, links=()):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, target in links:
            link = tarfile.TarInfo(f"package/{name}")
            link.type, link.linkname = tarfile.SYMTYPE, target
            archive.addfile(link)
        for name, text in files.items():
            member = tarfile.TarInfo(f"package/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


class NpmRegistry(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.listings, self.tarballs, self.requests = {}, {}, []
        self.status = None

    def publish(self, name, version, files, tag="latest", links=(), **manifest):
        """Returns the release's `dist`, for a test to tamper with."""
        path = f"/{name}/-/{version}.tgz"
        manifest = json.dumps({"name": name, "version": version, **manifest})
        self.tarballs[path] = tarball({"package.json": manifest, **files}, links)
        digest = base64.b64encode(hashlib.sha512(self.tarballs[path]).digest()).decode()
        listing = self.listings.setdefault(f"/{name}", {"name": name, "versions": {}, "dist-tags": {}})
        listing["versions"][version] = {"dist": {"tarball": self.url + path, "integrity": f"sha512-{digest}"}}
        listing["dist-tags"][tag] = version
        return listing["versions"][version]["dist"]

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        registry, path = self.server, unquote(self.path)
        registry.requests.append((path, self.headers["Authorization"]))
        body = (
            json.dumps(registry.listings[path]).encode() if path in registry.listings else registry.tarballs.get(path)
        )
        self.send_response(registry.status or (200 if body else 404))
        self.end_headers()
        self.wfile.write(body or b"")

    def log_message(self, *_):
        pass


@contextmanager
def npm_registry():
    registry = NpmRegistry()
    threading.Thread(target=registry.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield registry
    finally:
        registry.stop()


def use_only(registry, monkeypatch, folder):
    """Hides the machine's own npm settings. The user's file is `folder/npmrc`."""
    for name in [name for name in os.environ if name.lower().startswith("npm_config_")]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("NPM_CONFIG_USERCONFIG", str(folder / "npmrc"))
    monkeypatch.setenv("NPM_CONFIG_GLOBALCONFIG", str(folder / "global-npmrc"))
    (folder / "global-npmrc").write_text(f"registry={registry.url}\n")
