"""Has real agent programs build through the proxy, against a scripted model on loopback.

    python -m benchmarks.other_agents --bin DIR [--bin DIR ...] [AGENT[:PROVIDER] ...]

Programs are looked for only in the folders given and in /usr/bin. The model writes a game with the program's own shell
tool, prints that shell's environment, and finishes. This proves the adapters, and says nothing of any model.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from playproof.agent.events import CallEnded
from playproof.build.others.events import Proxied
from playproof.models.encoding import FORMATS
from playproof.runs.folder import Run
from tests.building import DONE, GOOD_PAGE
from tests.model_server import MODEL, Call, ModelServer, Say

KEY = "the-real-key-0123456789"
PAIRS = [
    *("mini-swe-agent:vllm", "mini-swe-agent:anthropic", "claude-code:vllm", "codex:vllm"),
    *("opencode:vllm", "opencode:anthropic", "opencode:openai"),
]
SHELLS = {"bash": "command", "Bash": "command", "exec_command": "cmd", "shell_command": "command"}


def rebuild_bodies(run):
    """The body of every request that went through the proxy, in order."""
    histories = []
    for event in run.events(Proxied):
        history = ([] if event.follows is None else histories[event.follows][: event.kept]) + event.added
        histories.append(history)
        yield {FORMATS[event.wire].HISTORY: history} | json.loads((run.path / event.head).read_bytes())


def offered(request):
    return [tool.get("function", tool).get("name") for tool in request.body.get("tools", ())]


def model(agent):
    commands = [f"cat > index.html <<'PAGE'\n{GOOD_PAGE}\nPAGE", "ls; env"]
    commands += ["echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"] * (agent == "mini-swe-agent")

    def answer(request):
        tool = next((name for name in offered(request) if name in SHELLS), None)
        if not tool or not commands:
            return DONE
        return Say(calls=[Call(tool, {SHELLS[tool]: commands.pop(0)})], input_tokens=1000, output_tokens=50)

    return answer


def build(agent, provider, folders, folder):
    keys = dict.fromkeys(("VLLM_API_KEY", "ANTHROPIC_API_KEY", "OPENAI_API_KEY"), KEY)
    environment = {"PATH": ":".join([*folders, "/usr/bin"]), "HOME": str(folder / "home"), **keys}
    with ModelServer(model(agent)) as server:
        words = ["build", "a rover game", "--agent", agent, "--model", f"{provider}/{MODEL}", "--base-url", server.url]
        command = [sys.executable, "-m", "playproof", *words, "--minutes", "8", "--max-turns", "10", "--json"]
        result = json.loads(subprocess.check_output(command, cwd=folder, env=environment))
    run = Run.open(Path(result["run"]))
    stored = b"".join(path.read_bytes() for path in run.path.rglob("*") if path.is_file())
    assert any("index.html" in ended.text and "HOME=" in ended.text for ended in run.events(CallEnded))
    assert all(KEY in str(request.headers) for request in server.requests) and KEY.encode() not in stored
    assert list(rebuild_bodies(run)) == [request.body for request in server.requests]
    figures = result["statistics"]
    assert figures["calls"] == len(server.requests) and not figures["tokens_estimated"]
    return (
        f"{run.scores()[-1].entrant.name}, {server.requests[0].path}: {result['status']}, score {result['score']}, "
        f"{figures['calls']} requests, {figures['input_tokens']} tokens in"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", action="append", required=True)
    parser.add_argument("--keep", type=Path, help="Keep the runs in this folder.")
    parser.add_argument("pairs", nargs="*", default=PAIRS)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = given.keep or Path(scratch)
        (folder / "home").mkdir(parents=True, exist_ok=True)
        for pair in given.pairs:
            agent, _, provider = pair.partition(":")
            print(build(agent, provider or "vllm", given.bin, folder), flush=True)


if __name__ == "__main__":
    main()
