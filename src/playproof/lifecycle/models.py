"""Opens the models of a run, and refuses those that could not do its work, before the run is made."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import Protocol

from playproof.config.settings import Settings
from playproof.decisions.deciders import Decider, open_decider
from playproof.errors import UsageError
from playproof.models.client import Client
from playproof.models.connect import open_model
from playproof.runs.writer import Watcher


class NamesModel(Protocol):
    """Settings that name a model, and perhaps the address of its server."""

    @property
    def model(self) -> str: ...

    @property
    def base_url(self) -> str | None: ...


class RunModels(ExitStack):
    """The models of one run, which are all closed when the `with` block ends."""

    def __init__(self, settings: Settings, watcher: Watcher | None, max_tokens: int | None = None) -> None:
        """`max_tokens` replaces that of every request, for a run that is resumed with another."""
        super().__init__()
        self._timeout = settings.timeout
        self._progress = watcher.doing if watcher else None
        self._max_tokens = max_tokens
        self.unpriced: list[str] = []

    def open(self, model: str, base_url: str | None) -> Client:
        client = self.enter_context(open_model(model, base_url, self._timeout, self._progress, self._max_tokens))
        if not client.priced:
            self.unpriced.append(client.served_model)
        return client

    def open_builder(self, choice: NamesModel, context: int | None) -> Client:
        """A model with room to build a game in. `context` is the size that the user asked for."""
        client = self.open(choice.model, choice.base_url)
        size, problem = client.context_tokens, client.context_problem
        # In a context that nobody chose and no model can build in, the score would be the server's.
        if size and size == client.endpoint.provider.default_context:
            if context and context > size:
                raise UsageError(f"--context {context} cannot enlarge the server's. {problem}")
            if problem and not context:
                raise UsageError(f"{problem} To build in it all the same, give --context {size}.")
        return client

    def open_judges(self, choices: Sequence[NamesModel]) -> list[Client]:
        """A model that can see for each choice, in order."""
        clients = {choice: self.open(choice.model, choice.base_url) for choice in dict.fromkeys(choices)}
        for client in clients.values():
            if not client.sees:
                raise UsageError(
                    f"{client.served_model} cannot see pictures, so it cannot judge play. Choose a model that can."
                )
        return [clients[choice] for choice in choices]

    def open_decider(self, name: str, url: str | None) -> Decider:
        decider = self.enter_context(closing(open_decider(name, url)))
        if not decider.priced:
            self.unpriced.append(f"the decider {decider.name}")
        return decider

    def require_prices(self, instead: str) -> None:
        """For a run with a limit of cost. `instead` names the flag that could limit it otherwise."""
        if self.unpriced:
            raise UsageError(
                f"No price is known for {' or '.join(dict.fromkeys(self.unpriced))}, so no limit of cost can hold. "
                f"Use {instead}, or a model whose price is known."
            )
