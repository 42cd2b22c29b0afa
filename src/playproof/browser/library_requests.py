"""Answers a page's requests to CDNs from the library cache.

Playwright's own routing would hold up every request and turn off the browser's cache, and then a game that is opened
again would fetch and compile its libraries again.
"""

import base64
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

from playwright.sync_api import CDPSession, Error

from playproof.browser.libraries import CDN_URL, THREE_TEXTURE, LibraryCache, LibraryFile, NoSuchLibraryFile
from playproof.browser.traffic import Traffic
from playproof.errors import HarnessError

# Patterns have no "not", and the game's own host is to be left out. A CDN's host ends in one of the words of its URL.
PATTERNS = ("https://*", *(f"http://*.{word}/*" for word in sorted(set(re.findall("[a-z]{2,}", CDN_URL.pattern)))))
OPEN_TO_ALL = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}


class LibraryRequests:
    """The stand-in for the CDNs in one tab. What goes wrong is noted in the tab's traffic."""

    def __init__(self, session: CDPSession, cache: LibraryCache, traffic: Traffic, alive: Callable[[], None]) -> None:
        self._session, self._cache, self._traffic, self._alive = session, cache, traffic, alive

    def intercept(self) -> None:
        self._session.on("Fetch.requestPaused", self._paused)
        self._session.send("Fetch.enable", {"patterns": [{"urlPattern": pattern} for pattern in PATTERNS]})

    def _paused(self, event: dict[str, Any]) -> None:
        method, answer = self._answer(event["request"]["url"], event["resourceType"])
        with suppress(Error):  # The page may have left in the meantime.
            self._session.send(method, {"requestId": event["requestId"], **answer})

    def _answer(self, url: str, kind: str) -> tuple[str, dict[str, Any]]:
        if not CDN_URL.match(url):
            return "Fetch.continueRequest", {}
        try:
            library = self._library(url)
        except NoSuchLibraryFile:
            return "Fetch.fulfillRequest", _response(404, b"", {})
        except HarnessError as error:
            # A game plays without a font or a picture, but without its code there is nothing fair to measure.
            if kind == "Script" or url.endswith(".wasm"):
                self._traffic.fault = error
            else:
                self._traffic.log.blocked.add(url)
            return "Fetch.failRequest", {"errorReason": "Failed"}
        headers = {"Content-Type": library.content_type}
        if THREE_TEXTURE.match(url):
            self._traffic.log.stand_ins.add(url)
        else:
            headers["Cache-Control"] = "max-age=86400, immutable"
        return "Fetch.fulfillRequest", _response(200, library.body, headers)

    def _library(self, url: str) -> LibraryFile:
        """Gives signs of life while it downloads, or the wait would be taken for a game that has frozen."""
        with ThreadPoolExecutor(1) as thread:
            download = thread.submit(self._cache.get, url)
            while wait([download], timeout=1).not_done:
                self._alive()
            return download.result()


def _response(status: int, body: bytes, headers: dict[str, str]) -> dict[str, Any]:
    return {
        "responseCode": status,
        "responseHeaders": [{"name": name, "value": value} for name, value in (OPEN_TO_ALL | headers).items()],
        "body": base64.b64encode(body).decode(),
    }
