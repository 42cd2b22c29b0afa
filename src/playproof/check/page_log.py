"""What a game's page printed and threw during a check, for whoever is to mend it."""

from playproof.browser.console import MOST_ERRORS, log_lines
from playproof.browser.tab import Tab
from playproof.runs.records import Event
from playproof.scenario.playback import Playback, PlaybackRequest
from playproof.scenario.worker import BrowserWorker


class PageLog(Event):
    """The console and the errors of the suite's play, or of one scenario's."""

    TYPE = "check.page_log"

    scenario: str | None = None
    """None for the suite, whose console is that of the last page that it played."""
    console: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()
    """Each with its whole stack, or for a file that did not compile, with an excerpt."""

    @property
    def lines(self) -> list[str]:
        return log_lines(self.console, self.errors)

    def summary(self) -> str | None:
        return "\n".join(f"{'':<13}{line}" for error in self.errors for line in error.splitlines()) or None


def page_log(tab: Tab, scenario: str | None) -> PageLog:
    log = tab.traffic.log
    return PageLog(scenario=scenario, console=log.printed.since(), errors=tuple(log.in_full.values())[:MOST_ERRORS])


def play_logged(worker: BrowserWorker, request: PlaybackRequest) -> tuple[Playback, PageLog]:
    """An order for a `GameRunner`."""
    played = worker.play(request)
    assert worker.performer
    return played, page_log(worker.performer.player.tab, request.scenario.name)
