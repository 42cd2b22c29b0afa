"""Most tests run the command in their own process, where all of Playproof is loaded. A user's starts with nothing."""

import shutil

import pytest

from tests.checking import playproof, playproof_process
from tests.model_server import MODEL, ModelServer
from tests.stored import unpack

DRAFTED = '{"game": true, "requirements": [{"id": "eat", "text": "The snake eats."}]}'


# The commands that are not here have tests of their own that kill them, or give them an environment.
@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("runs --json", 0),
        ("decisions export", 0),
        ("marathon status --json", 0),
        ("tell {build} Hello", 0),
        ("trust {build}", 0),
        ("grade {judge} --score 20", 0),
        ("requirements snake --model vllm/{model} --base-url {url}", 0),
        ("judge {check} --model vllm/{model} --base-url {url} --rubric absent", 2),
    ],
)
def test_a_command_says_the_same_in_a_new_process(tmp_path, words, code):
    said = []
    with ModelServer([DRAFTED] * 2) as server:
        for command in (playproof, playproof_process):
            ids = {name: run.id for name, run in unpack(tmp_path / "work/runs").items()}
            done = command(tmp_path / "work", *words.format(**ids, model=MODEL, url=server.url).split())
            said.append((done.returncode, done.stdout, done.stderr))
            shutil.rmtree(tmp_path / "work")
    assert said[0] == said[1]
    assert said[0][0] == code
