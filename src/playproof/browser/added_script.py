"""One more script in a tab's pages, with a way to call it that can be given up if a frame never ends."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from playwright.sync_api import ConsoleMessage, Page
from playwright.sync_api import TimeoutError as WaitTimeoutError

from playproof.browser.connection import PageConnection
from playproof.browser.probe import PageLeftError

MARK = "playproof answers:"
"""What begins each line that the script writes to the console. Alone, it is a sign of life."""


class FrozenError(Exception):
    """The page gave no sign of life in time. What it was running has been stopped, so it answers again."""


class AddedScript:
    """The play-tester's end of an added script."""

    def __init__(self, page: Page, connection: PageConnection) -> None:
        self._page, self._connection = page, connection
        self._answers: list[str] = []
        self.send = connection.probe.send
        """Sends a command of the DevTools protocol."""
        self.await_downloads = connection.await_downloads

    def evaluate(self, expression: str) -> Any:
        """It counts as a player's gesture, without which a page may play no sound."""
        with suppress(PageLeftError):
            reply = self.send("Runtime.evaluate", expression=expression, returnByValue=True, userGesture=True)
            return reply["result"].get("value")
        return None

    def await_answer(self, patience_seconds: float) -> str:
        """The next line that is more than a sign of life, without its mark."""
        try:
            while not self._answers:
                self._page.wait_for_event("console", timeout=1000 * patience_seconds)
                self._connection.probe.alive()
        except WaitTimeoutError:
            self.send("Runtime.terminateExecution")
            raise FrozenError from None
        return self._answers.pop()

    def hear(self, message: ConsoleMessage) -> None:
        if message.text.startswith(MARK) and message.text != MARK:
            self._answers.append(message.text.removeprefix(MARK))


@contextmanager
def added_script(page: Page, connection: PageConnection, source: str) -> Iterator[AddedScript]:
    script = AddedScript(page, connection)
    identifier = script.send("Page.addScriptToEvaluateOnNewDocument", source=source)["identifier"]
    page.on("console", script.hear)
    yield script
    page.remove_listener("console", script.hear)
    script.send("Page.removeScriptToEvaluateOnNewDocument", identifier=identifier)
