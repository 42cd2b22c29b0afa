"""What is logged of another agent, beside the events that it shares with ours."""

from pydantic import JsonValue

from playproof.agent.events import one_line
from playproof.config.providers import Wire
from playproof.runs.records import Event


class Launched(Event):
    TYPE = "program.launched"

    agent: str
    version: str | None

    def summary(self) -> str:
        return f"started {self.agent} {self.version or ''}".rstrip()


class Exited(Event):
    """Another agent program ended by itself."""

    TYPE = "program.exited"

    status: int | None
    """None where the sandbox went down under it."""
    last_words: str

    def summary(self) -> str | None:
        return None if self.status == 0 else f"the program failed: {one_line(self.last_words[-200:], 200)}"


class Proxied(Event):
    """A request as it went to the model's server. Its history is told as a change from an earlier request's."""

    TYPE = "proxy.requested"

    wire: Wire
    head: str
    """The artifact that holds the body without its history."""
    follows: int | None
    """The number of that earlier request, counted from 0."""
    kept: int
    added: list[JsonValue]


class ProxyRefused(Event):
    """The model's server would not take a request, and the agent was told so."""

    TYPE = "proxy.refused"

    status: int
    detail: str

    def summary(self) -> str:
        return f"warning: the server refused a request with {self.status}: {one_line(self.detail, 200)}"
