"""Plays checks on one page after another in a single browser."""

from contextlib import contextmanager

from playproof.browser.game import locate_game
from playproof.browser.session import TabOptions, open_tab
from playproof.check.results import Suite
from playproof.suites.staging import play_check, sit_down
from playproof.suites.suites import CHECKS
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

    def play(self, html, *checks, suite=Suite.VOXEL):
        """Gives the status of each check, in order, as one string."""
        self.load(html)
        sitting = sit_down(self.tab, suite)
        outcomes = [play_check(sitting, CHECKS[name]) for name in ("starts", *checks)]
        self.details = {outcome.name: outcome.finding.detail for outcome in outcomes}
        print(self.details)
        assert outcomes[0].status == "pass"
        return " ".join(outcome.status for outcome in outcomes[1:])


@contextmanager
def one_browser(scratch):
    folder = write_page(scratch / "game", "")
    with open_tab(TabOptions(locate_game(str(folder)), 0, "os", scratch / "cache")) as tab:
        yield Trials(folder, tab)
