"""A scripted server that charges for each reply, as OpenRouter does."""

from tests.model_server import MODEL, ModelServer, Raw, chunk

PAID = f"openrouter/{MODEL}"
UNPRICED = f"openai/{MODEL}"


def charged(dollars, text="ACTION: wait 0.1", calls=()):
    usage = {"prompt_tokens": 9000, "completion_tokens": 10, "cost": dollars}
    made = [{"index": n, "function": {"name": it.name, "arguments": it.json}} for n, it in enumerate(calls)]
    ending = chunk("tool_calls" if calls else "stop")
    return Raw.events(
        [chunk(content=text, tool_calls=made), ending, {"model": MODEL, "choices": [], "usage": usage}, "[DONE]"]
    )


def paid_server(script=None, *, dollars=1):
    """`script` is as for ModelServer. With none, each reply is a wait that costs `dollars`."""
    return ModelServer(script or (lambda request: charged(dollars)), pages={"/props": Raw.json(404, {})})
