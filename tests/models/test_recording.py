import pytest

from playproof.models.chat import ContextOverflowError, Image, Sampling, UserMessage
from playproof.models.recording import ModelReplied, RecordedModel, rebuild_requests
from playproof.runs.folder import EVENTS, Run
from playproof.runs.writer import reopen_run, start_run
from tests.model_server import Call, Say, overflow
from tests.models.samples import FORMATS, PNG, after, ask, captured, refusal

STEP = Say("Näher.", [Call("bash", {"command": "ls", "seconds": 1.5, "a": [None, 10**20]})], "Hm.")


@pytest.mark.parametrize("spec", FORMATS)
def test_every_request_is_rebuilt_byte_for_byte(connect, tmp_path, monkeypatch, spec):
    monkeypatch.setenv("LLAMA_API_KEY", "secret-key")
    no_tools = refusal(400, "secret-key does not support tools")
    failures = {
        2: refusal(503, "Busy" if spec != FORMATS[0] else "Busy, secret-key"),
        5: overflow(),
        8: captured("image_unsupported"),
        10: no_tools,
    }
    client, server = connect(lambda request: failures.get(request.number, STEP), spec)
    with start_run(tmp_path / "runs", "build", "test", Sampling()) as run:
        agent, summary = RecordedModel(client, run), RecordedModel(client, run, "summary")
        shot = (Image(path=run.keep(PNG, ".png")),)
        request = ask(thinking_tokens=2048, temperature=0.7, seed=3)
        for _ in range(3):
            request = after(request, agent.complete(request), shot)
        summary.complete(ask("Sum up.", tools=()))
        with pytest.raises(ContextOverflowError):
            agent.complete(request)
        compacted = (request.messages[0], UserMessage(text="Summary."), *request.messages[-2:])
        request = request.model_copy(update={"messages": compacted, "system": ""})
        request = after(request, agent.complete(request), shot)
    with reopen_run(run.run) as run:
        resumed = RecordedModel(client, run)
        for _ in range(3):
            request = after(request, resumed.complete(request), shot)

    moved = Run.open(run.path.rename(tmp_path / "moved"))
    assert list(rebuild_requests(moved)) == [request.raw for request in server.requests]
    assert (len(server.requests), len(moved.events(ModelReplied))) == (12, 8)
    assert b"secret-key" not in (moved.path / EVENTS).read_bytes()


def test_a_late_turn_adds_no_more_to_the_log_than_an_early_one(connect, tmp_path):
    client, server = connect(lambda _: STEP)
    sizes = []
    with start_run(tmp_path, "build", "test", Sampling()) as run:
        model, request = RecordedModel(client, run), ask()
        for _ in range(40):
            request = after(request, model.complete(request))
            sizes.append((run.path / EVENTS).stat().st_size)
    assert sizes[-1] - sizes[-2] < 1.1 * (sizes[1] - sizes[0])
    # The server's prefix cache holds only if each request begins with the one before.
    assert server.requests[-1].raw.startswith(server.requests[-2].raw.removesuffix(b"]}"))


def test_an_edited_history_is_not_sent_from_the_cache(connect):
    client, server = connect(lambda _: STEP)
    request = after(ask(), client.complete(ask()))
    client.complete(request)
    client.complete(request.model_copy(update={"messages": (UserMessage(text="Edited."), *request.messages[1:])}))
    assert server.requests[2].messages[1]["content"] == "Edited."
