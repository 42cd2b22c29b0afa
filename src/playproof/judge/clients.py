"""Connects to the models that judge."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from playproof.errors import UsageError
from playproof.judge.request import ModelChoice
from playproof.models.client import Client
from playproof.models.connect import open_model
from playproof.proofs.asking import CANNOT_SEE


@contextmanager
def open_judges(
    choices: Sequence[ModelChoice],
    timeout: float | None,
    doing: Callable[[str], None] | None,
    max_tokens: int | None = None,
) -> Iterator[list[Client]]:
    """A client for each choice, in order. Each model must be able to see."""
    with ExitStack() as stack:
        clients = {
            choice: stack.enter_context(open_model(choice.model, choice.base_url, timeout, doing, max_tokens))
            for choice in dict.fromkeys(choices)
        }
        for client in clients.values():
            if not client.sees:
                raise UsageError(CANNOT_SEE.format(client.served_model))
        yield [clients[choice] for choice in choices]
