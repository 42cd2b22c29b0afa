"""Asks an npm registry what it has, and downloads packages from it."""

import base64
import hashlib
import os
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO
from urllib.parse import quote

import httpx2
from pydantic import BaseModel, Field, ValidationError
from semantic_version import NpmSpec, Version, validate  # type: ignore[import-untyped]

from playproof.browser.libraries.npmrc import DEFAULT_REGISTRY, NpmSettings
from playproof.browser.libraries.package import NoSuchLibraryFile
from playproof.browser.libraries.public import DECLARED
from playproof.errors import HarnessError

TIMEOUT_SECONDS = 30
MAX_DOWNLOAD_BYTES = 256 * 1024**2
SHORT_LISTING = "application/vnd.npm.install-v1+json; q=1.0, application/json; q=0.8"


class Dist(BaseModel):
    """The address and hashes of a release's tarball."""

    tarball: str
    integrity: str = ""
    shasum: str = ""

    def matches(self, tarball: IO[bytes]) -> bool:
        """Whether the strongest hash that the registry lists is this file's. With none listed, it is not."""
        listed = dict(entry.partition("-")[::2] for entry in self.integrity.split())
        algorithm = next((name for name in ("sha512", "sha384", "sha256") if name in listed), "sha1")
        tarball.seek(0)
        digest = hashlib.file_digest(tarball, algorithm).digest()  # type: ignore[call-overload]
        return listed.get(algorithm, self.shasum) in (base64.b64encode(digest).decode(), digest.hex())


class Release(BaseModel):
    """One version of a package, as the registry lists it."""

    dist: Dist


class PackageVersions(BaseModel):
    """The registry's list of a package's versions and tags."""

    name: str
    versions: dict[str, Release] = {}
    tags: dict[str, str] = Field(default={}, alias="dist-tags")

    def choose(self, wanted: str) -> str:
        """The version that npm would install: a tag's, or `latest` if it is in range, or the highest that is."""
        versions = {Version(version): version for version in self.versions if validate(version)}
        named = self.tags.get(wanted, wanted)
        if named in versions.values():
            return named
        tight = re.sub(r"([<>=~^]) +", r"\1", wanted)  # npm allows ">= 1", and this parser does not.
        try:
            allowed = {versions[version] for version in NpmSpec(tight).filter(versions)}
        except (ValueError, AttributeError):  # The parser raises either for text that is no range.
            allowed = set()
        if not allowed:
            raise NoSuchLibraryFile(f"{self.name} has no version {wanted}. Its latest is {self.tags.get('latest')}.")
        return self.tags["latest"] if self.tags.get("latest") in allowed else max(allowed, key=Version)


class Registry:
    """The registry that holds one package. Unless that is known to be `public`, it is asked as a stranger would."""

    def __init__(self, package: str, *, public: bool) -> None:
        self._public = public
        self._package = package
        self._settings = NpmSettings.load()
        self._address = self._settings.registry(package)

    def listing(self) -> PackageVersions:
        if not self._public and self._settings.has_own_registry(self._package):
            raise NoSuchLibraryFile(f"{self._package} is in a private scope, which no CDN has. {self._if_public}")
        with self._get(f"{self._address}/{quote(self._package, safe='@')}", SHORT_LISTING) as response:
            if response.status_code == httpx2.codes.NOT_FOUND:
                raise NoSuchLibraryFile(f"The npm registry has no package named {self._package}.")
            try:
                return PackageVersions.model_validate_json(response.raise_for_status().read())
            except ValidationError:
                raise self._failure("its answer is not a package's listing") from None

    def download(self, dist: Dist, into: IO[bytes]) -> None:
        # A mirror may pass on the public registry's links unchanged. npm turns them to the mirror too.
        with self._get(dist.tarball.replace(DEFAULT_REGISTRY, f"{self._address}/"), "*/*") as response:
            for piece in response.raise_for_status().iter_bytes():
                into.write(piece)
                if into.tell() > MAX_DOWNLOAD_BYTES:
                    raise self._failure(f"the package is over {MAX_DOWNLOAD_BYTES >> 20} MB")
        if not dist.matches(into):
            raise self._failure("the download does not match the hash that the registry lists")
        into.seek(0)

    @contextmanager
    def _get(self, url: str, accept: str) -> Iterator[httpx2.Response]:
        try:
            bare = httpx2.URL(url).copy_with(userinfo=b"")  # Or a password in the address is sent whoever asks.
            with self._client(url) as client, client.stream("GET", bare, headers={"Accept": accept}) as response:
                yield response
        except httpx2.HTTPStatusError as error:
            failure = self._failure(f"it answered {error.response.status_code} {error.response.reason_phrase}")
            if error.response.status_code in (401, 403) and not self._public:
                failure = HarnessError(f"{failure} Credentials are sent only for public packages. {self._if_public}")
            raise failure from None
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
            raise self._failure(str(error) or type(error).__name__) from None

    def _client(self, url: str) -> httpx2.Client:
        settings, home, target = self._settings, httpx2.URL(self._address), httpx2.URL(url)
        trust = ssl.create_default_context()
        for bundle in filter(None, (settings.values.get("cafile"), os.environ.get("NODE_EXTRA_CA_CERTS"))):
            trust.load_verify_locations(bundle)
        at_home = (target.scheme, target.netloc) == (home.scheme, home.netloc)
        authorization = settings.authorization(url) or (settings.authorization(self._address) if at_home else None)
        return httpx2.Client(
            headers={"Authorization": authorization} if authorization and self._public else None,
            auth=(home.username, home.password) if at_home and home.userinfo and self._public else None,
            verify=settings.values.get("strict-ssl") != "false" and trust,
            proxy=settings.values.get("https-proxy") or settings.values.get("proxy") or None,
            timeout=TIMEOUT_SECONDS,
            follow_redirects=True,
        )

    @property
    def _if_public(self) -> str:
        return f"If it is public, add it to {DECLARED}."

    def _failure(self, cause: str) -> HarnessError:
        address = re.sub(r"[^/]*@(?=[^/])", "", self._address, count=1)  # Without any user name and password.
        return HarnessError(
            f"Cannot get {self._package} from the npm registry at {address}: {cause}. "
            "Check the network, and the registry and credentials in your .npmrc or NPM_CONFIG_REGISTRY."
        )
