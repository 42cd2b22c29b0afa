"""Rough token counts, for when the server gives none."""

from playproof.models.chat import AssistantMessage, Message

# Code runs nearer 3 and prose nearer 4.
CHARACTERS_PER_TOKEN = 3.5
IMAGE_TOKENS = 1000


def characters(message: Message) -> int:
    """Reasoning is left out, since many chat templates drop it."""
    calls = message.calls if isinstance(message, AssistantMessage) else ()
    return len(message.text) + sum(len(call.name) + len(call.arguments_json) for call in calls)


def tokens_in(characters: int) -> int:
    return round(characters / CHARACTERS_PER_TOKEN)


def estimate_tokens(*messages: Message) -> int:
    return sum(
        tokens_in(characters(message) + len(message.reasoning))
        if isinstance(message, AssistantMessage)
        else tokens_in(characters(message)) + IMAGE_TOKENS * len(message.images)
        for message in messages
    )
