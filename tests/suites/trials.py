"""Plays checks on one page after another in a single browser."""

from contextlib import contextmanager

from playproof.browser.game import locate_game
from playproof.browser.session import TabOptions, open_tab
from playproof.check.results import Status
from playproof.suites.opening import open_context
from playproof.suites.table import find_check
from tests.checking import PAGES, write_page


def page(name, *swaps):
    """One of the small pages, with each (old, new) swapped in."""
    html = (PAGES / f"{name}.html").read_text(encoding="utf-8")
    for old, new in swaps:
        assert old in html
        html = html.replace(old, new)
    return html


class Trials:
    def __init__(self, folder, tab):
        self._folder, self.tab = folder, tab
        self.details = {}

    def load(self, html):
        write_page(self._folder, html)

    def play(self, html, *checks, suite="voxel"):
        """Gives the status of each check, in order, as one string."""
        self.load(html)
        context = open_context(self.tab, suite)
        findings = [(name, context.play(find_check(context.suite, name))) for name in ("starts", *checks)]
        self.details = {name: finding.detail for name, finding in findings}
        print(self.details)
        started, *statuses = [Status.of(finding) for _, finding in findings]
        assert started == "pass"
        return " ".join(statuses)


@contextmanager
def one_browser(scratch):
    folder = write_page(scratch / "game", "")
    with open_tab(TabOptions(locate_game(str(folder)), 0, "os", scratch / "cache")) as tab:
        yield Trials(folder, tab)
