import os
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

import psutil
import pytest

import playproof
from playproof.errors import HarnessError
from playproof.sandbox.box import Sandbox, try_sandbox
from playproof.sandbox.folder import Folder
from playproof.sandbox.policy import SandboxPolicy


def box(tmp_path, closed=(), hidden=(), **walls):
    (tmp_path / "work").mkdir(exist_ok=True)
    return Sandbox(Folder(tmp_path / "work", frozenset(closed)), tmp_path / "scratch", SandboxPolicy(**walls), hidden)


def run(sandbox, command):
    job = sandbox.start(command)
    assert job.ended.wait(30)
    return job.status, (sandbox.scratch.root / job.log).read_text()


def alive(mark):
    return [process for process in psutil.process_iter(["cmdline"]) if mark in (process.info["cmdline"] or ())]


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def test_commands_see_no_keys_no_other_files_and_not_playproof(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-made-up")
    (tmp_path / "secret").write_text("x")
    with box(tmp_path) as sandbox:
        assert "sk-made-up" not in run(sandbox, "env; cat /proc/[0-9]*/environ | tr -d '\\0'")[1]
        for path in (tmp_path / "secret", playproof.__file__, "/etc/shadow"):
            assert run(sandbox, f"test -e {path}")[0] == 1
        assert run(sandbox, "touch /usr/x || touch /x || touch /dev/x")[0] == 1
        assert run(sandbox, "echo hello > made && pwd && whoami") == (0, "/workspace\nagent\n")
    assert (tmp_path / "work/made").read_text() == "hello\n"


@pytest.mark.parametrize("network", [False, True])
def test_the_network_is_reached_only_when_allowed(tmp_path, network):
    with socket.create_server(("127.0.0.1", 0)) as ours, box(tmp_path, network=network) as sandbox:
        status, _ = run(sandbox, f"echo > /dev/tcp/127.0.0.1/{ours.getsockname()[1]}")
    assert (status == 0) is network


def test_a_mounted_folder_is_read_only_and_does_not_show_the_runs_within_it(tmp_path_factory, tmp_path):
    tools = tmp_path_factory.mktemp("tools")
    (tools / "bin").mkdir()
    (tools / "bin/greet").write_text("#!/bin/sh\necho hi")
    (tools / "bin/greet").chmod(0o755)
    (tools / "runs/other").mkdir(parents=True)
    with box(tmp_path, mounts=[tools], hidden=[tools / "runs"]) as sandbox:
        assert run(sandbox, f"greet; ls {tools}/runs; touch {tools}/new 2>/dev/null") == (1, "hi\n")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("for i in $(seq 40); do sleep 60 & done; wait", "more than 20 processes"),
        ("for i in 1 2 3; do (head -c 50M /dev/zero | tail | sleep 60) & done; wait", "more than 100 MB"),
        ("kill -9 $(cut -d' ' -f4 /proc/$PPID/stat); sleep 60", "killed the process that runs its jobs"),
    ],
)
def test_a_runaway_command_costs_the_sandbox_and_not_the_run(tmp_path, command, cause):
    with box(tmp_path, processes=20, memory_mb=100) as sandbox:
        job = sandbox.start(f"echo kept > file; {command}")
        assert job.ended.wait(30)
        assert cause in job.lost
        assert run(sandbox, "cat file") == (0, "kept\n")


@pytest.mark.parametrize("confined", [True, False])
def test_no_process_outlives_a_killed_harness(tmp_path, confined):
    mark = uuid.uuid4().hex
    program = f"""
import time
from pathlib import Path
from playproof.sandbox.box import *
policy = SandboxPolicy(confined={confined})
sandbox = Sandbox(Folder(Path({str(tmp_path)!r})), Path({str(tmp_path / "scratch")!r}), policy)
sandbox.start("(exec -a {mark} sleep 100) &")
time.sleep(100)
"""
    with subprocess.Popen([sys.executable, "-c", program]) as harness:
        started = soon(lambda: alive(mark))
        harness.kill()
    assert started
    assert soon(lambda: not alive(mark))


def test_without_bubblewrap_the_message_gives_the_ways_on(tmp_path, monkeypatch):
    try_sandbox()
    path = os.environ["PATH"]
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(HarnessError, match=r"needs bubblewrap.*container or virtual machine.*--unconfined"):
        try_sandbox()

    refusing = Path(tmp_path, "bwrap")
    refusing.write_text("#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    refusing.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{path}")
    with pytest.raises(HarnessError, match=r"uid map: Permission denied.*--unconfined"):
        try_sandbox()
    try_sandbox(SandboxPolicy(confined=False))
