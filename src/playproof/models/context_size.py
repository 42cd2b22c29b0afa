"""Whether a model's context is large enough to build a game in."""

from playproof.errors import UsageError
from playproof.models.client import Client

# Below this, the task, one file of a game and a reply do not fit together.
ENOUGH_CONTEXT_TOKENS = 32_768


def small_context(client: Client) -> str | None:
    """What is wrong and how to mend it, if the context is known to be too small."""
    size, setting = client.context_tokens, client.endpoint.provider.context_setting
    if not size or size >= ENOUGH_CONTEXT_TOKENS:
        return None
    return (
        f"A context of {size:,} tokens is too small to build a game in. "
        f"Raise {setting} to {ENOUGH_CONTEXT_TOKENS} or more."
    )


def require_chosen_context(client: Client, asked: int | None) -> None:
    """Refuses a context that nobody chose and no model can build in, since its score would be the server's."""
    size, problem = client.context_tokens, small_context(client)
    if asked and size and asked > size and size == client.endpoint.provider.default_context:
        raise UsageError(f"--context {asked} cannot enlarge the server's. {problem}")
    if problem and not asked and size == client.endpoint.provider.default_context:
        raise UsageError(f"{problem} To build in it all the same, give --context {size}.")
