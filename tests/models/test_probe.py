from playproof.models.probe import probe
from tests.model_server import Call, ModelServer, Say
from tests.models.samples import captured, refusal

WRITES = Say(calls=[Call("write_file", {"path": "hello.txt", "content": "hello"})])


def findings(script, spec="llamacpp/any", **options):
    with ModelServer(script, **options) as server:
        return {finding.topic: finding for finding in probe(spec, server.url)}


def test_a_capable_server_gets_no_warning_and_is_named_for_what_it_serves():
    found = findings([WRITES, "Green.", Say("28", reasoning="1009, 1013...", output_tokens=104)])
    assert [topic for topic, finding in found.items() if finding.ok] == [
        "model",
        "context",
        "tools",
        "images",
        "thinking",
    ]
    assert "serves scripted" in found["model"].detail


def test_each_thing_that_a_server_lacks_is_a_warning():
    script = [refusal(400, "thinking_token_budget is refused"), refusal(400, "m does not support tools"), "No."]
    found = findings([*script, captured("image_unsupported"), "Green?", "28"], "vllm/scripted", context=4096)
    assert [topic for topic, finding in found.items() if finding.ok] == ["model"]
    assert "--max-model-len" in found["context"].detail
    assert "passes on no tools" in found["tools"].detail
    assert "takes no images" in found["images"].detail
    assert "thinking_token_budget" in found["thinking"].detail


def test_accepting_a_request_is_not_taken_for_supporting_it():
    found = findings(["I cannot.", "Blue.", Say(reasoning="1009, 1013...", output_tokens=400, cut_off=True)])
    assert [topic for topic, finding in found.items() if not finding.ok] == ["tools", "images", "thinking"]
