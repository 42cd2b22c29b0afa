"""Another agent program builds in the real sandbox, through the real proxy."""

import sys
from dataclasses import replace
from pathlib import Path

import pytest

from playproof.build.others.adapter import Adapter, OtherAgent
from playproof.errors import HarnessError
from playproof.models.chat import Sampling
from playproof.models.recording import ModelReplied
from playproof.runs.folder import Run
from tests.building import run_build
from tests.model_server import Raw, Say, chunk

SOURCE = Path(__file__).with_name("toy_agent.py").read_text()
TOY = OtherAgent(
    name="toy",
    adapter=Adapter(
        command=(str(Path(sys.executable).resolve()), "{{ home }}/toy.py"),
        stdin="{{ prompt }}",
        files={"toy.py": SOURCE},
    ),
)


def test_the_program_gets_the_runs_model_and_effort_and_never_the_key(tmp_path, monkeypatch):
    monkeypatch.setenv("LLAMA_API_KEY", "real-key")
    built = run_build(tmp_path, ["Hello."], agent=TOY, sampling=Sampling(effort="low", temperature=0.3))
    (sent,) = built.requests
    assert sent.body.items() >= {"model": "any", "reasoning_budget_tokens": 2048, "temperature": 0.3}.items()
    assert (sent.headers["authorization"], "Make a game." in sent.last_text) == ("Bearer real-key", True)
    assert "real-key" not in (built.workspace / "environment.json").read_text()
    assert [event.reply.message.text for event in built.run.events(ModelReplied)] == ["Hello."]
    assert "lo." in (built.workspace / "reply.txt").read_text()
    assert (built.handed.outcome, built.run.scores()[-1].entrant.facts["agent"]) == ("finished", "toy")


@pytest.mark.parametrize(
    "failure",
    [
        Say(delay=60),
        replace(Raw.events([]), keep_alive=b": still here\n\n"),
        Raw.events([chunk(content="Half"), chunk("abort"), {"usage": {"prompt_tokens": 9, "completion_tokens": 1}}]),
    ],
)
def test_a_server_that_fails_the_program_is_no_score(tmp_path, failure):
    with pytest.raises(HarnessError, match=r"nothing was scored|abort"):
        run_build(tmp_path, lambda _: failure, agent=TOY, minutes=0.1)
    assert Run.open(next((tmp_path / "runs").iterdir())).scores() == []
