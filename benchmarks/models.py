"""What the model client costs a turn as the history grows. Run: python -m benchmarks.models

The time is the calling thread's CPU time, so it leaves out the scripted server's work.
"""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playproof.models.chat import Request, Sampling, ToolMessage, ToolSpec, UserMessage
from playproof.models.connect import open_model
from playproof.models.recording import RecordedModel
from playproof.runs.folder import EVENTS
from playproof.runs.writer import start_run
from tests.model_server import Call, ModelServer, Say

TURNS = 1000
WINDOW = 50
STEP = Say("Next file.", [Call("shell", {"command": "echo 'let x = 1;' >> game.js; " * 10})], "Thinking it over. " * 10)
TOOLS = (ToolSpec(name="shell", description="Runs a command.", parameters={"type": "object"}),)


def measure(spec: str) -> str:
    with (
        ModelServer(lambda _: STEP, keep=False) as server,
        open_model(spec, server.url) as client,
        TemporaryDirectory() as folder,
        start_run(Path(folder), "benchmark", "models", Sampling()) as run,
    ):
        model, history, times = RecordedModel(client, run), [UserMessage(text="Build a game.")], []
        for turn in range(TURNS):
            began = time.thread_time()
            reply = model.complete(Request(system="You build games.", messages=tuple(history), tools=TOOLS))
            times.append(1000 * (time.thread_time() - began))
            history += [reply.message, ToolMessage(call_id=reply.message.calls[0].id, text=f"line {turn}\n" * 50)]
        megabytes = (run.path / EVENTS).stat().st_size / 1e6
    early, late = median(times[:WINDOW]), median(times[-WINDOW:])
    return f"{client.dialect.wire:17} {early:.1f} ms at first, {late:.1f} ms at turn {TURNS:,}; log {megabytes:.1f} MB"


if __name__ == "__main__":
    for spec in ("llamacpp/any", "openai/gpt-5", "anthropic/claude-sonnet-4-5"):
        print(measure(spec))
