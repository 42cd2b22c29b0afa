"""What is done to a game's code before a person plays it, from the viewer or from an exported site."""

import re
from collections.abc import Iterable

from playproof.browser.libraries import CDN_URL
from playproof.viewer.rendering import script

CODE = ("text/html", "text/javascript", "application/javascript", "text/css")
ADDRESS = re.compile(rb"""(?:https?:)?//([\w.-]+)[^\s"'`<>)]*""")
# Code may hold only the start of an address, and add an ending like one of these as it runs.
ENDINGS = ("", "/a/b/c", "a/b/c", "/npm/a")
# The cache may hold a library's plain file where the CDN sends a minified one.
INTEGRITY = re.compile(rb"""\sintegrity=["']?sha\d+-[^"'>]*["']?""")
# Anything but a comment before the doctype would put the page in quirks mode.
DOCTYPE = re.compile(rb"(?:\xef\xbb\xbf)?(?:(?:\s|<!--.*?-->|<\?[^>]*>)*+<!doctype[^>]*>)?", re.IGNORECASE | re.DOTALL)
SANDBOX = "allow-scripts allow-same-origin allow-pointer-lock allow-forms allow-modals allow-downloads"


def policy(origins: Iterable[str]) -> str:
    """The content security policy of a game, which may reach its own origin and these."""
    sources = " ".join(["'self' 'unsafe-inline' 'unsafe-eval' data: blob:", *origins])
    return f"default-src {sources}; form-action 'self'"


def is_library(address: re.Match[bytes]) -> bool:
    """Whether a match of `ADDRESS` is that of a library on a CDN, or the start of one."""
    rest = address[0].partition(b"//")[2].decode(errors="replace")
    return any(CDN_URL.match(f"https://{rest}{ending}") for ending in ENDINGS)


def prepared_page(page: bytes, root: str = "/", first: str = "") -> bytes:
    """A page that begins with the markup `first` and with `in-game.js`. `root` is its way to the game's folder."""
    if page.startswith((b"\xff\xfe", b"\xfe\xff")):
        page = page.decode("utf-16", errors="replace").encode("utf-8-sig")
    added = f'{first}<script data-root="{root}">{script("in-game")}</script>'.encode()
    return DOCTYPE.sub(lambda doctype: doctype[0] + added, page, count=1)
