"""The time from saving a file to the verdict of a ten-second scenario, under `check --watch`.

Run: python -m benchmarks.watch [VITE_PROJECT SOURCE_FILE SCENARIO]

It measures one of our 2D games as a folder. Given a Vite project with its packages installed, it also measures that at
its dev server, and as `vite build --watch` builds it. Each save adds a line to SOURCE_FILE, which is then put back.
"""

import signal
import socket
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.checking import COMMAND, hear_ctrl_c
from tests.flat import write_flat_game

SAVES = 7
TEN_SECONDS = 'start\nhold right 0.6s\nhold left 4.4s\npress space\nwait 5s\nexpect number "Coins" is 1\n'


@contextmanager
def running(command, folder):
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "stdin": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, preexec_fn=hear_ctrl_c, **output) as process:
        try:
            yield process.stdout
        finally:
            process.send_signal(signal.SIGINT)


def await_line(output, *words):
    return next(line for line in output if any(word in line for word in words))


def measure(name, game, folder, source, scenario, runs, built=lambda: None):
    """`built` waits for a bundler, whose time is then left out."""
    command = [*COMMAND, "check", game, "--suite", "none", "--scenario", scenario, "--watch", "--runs", runs]
    original, times = source.read_text(), []
    with running(command, folder) as output:
        try:
            await_line(output, "Watching")
            for save in range(SAVES):
                time.sleep(1)
                source.write_text(f"{original}\nglobalThis.saved = {save};\n")
                built()
                began = time.perf_counter()
                verdict = await_line(output, f" {scenario.stem} ")
                times.append(round(time.perf_counter() - began, 2))
                assert verdict.startswith("pass"), verdict
                await_line(output, "Watching")
        finally:
            source.write_text(original)
    print(f"{name}: median {statistics.median(times)} s of {times}", flush=True)


def measure_vite(project, source, scenario, runs):
    vite = project / "node_modules/.bin/vite"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with running([vite, "--host", "127.0.0.1", "--port", str(port)], project) as output:
        await_line(output, "Local")
        measure("a Vite dev server", f"http://127.0.0.1:{port}/", project, source, scenario, runs)
    with running([vite, "build", "--watch"], project) as output:
        await_line(output, "built in")
        name = "a Vite build, from the end of the build"
        measure(name, "dist", project, source, scenario, runs, lambda: await_line(output, "built in"))


def main():
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        game, scenario = write_flat_game(scratch / "game", "platformer"), scratch / "ten-seconds.scenario"
        scenario.write_text(TEN_SECONDS)
        measure("a folder", game, scratch, game / "game.js", scenario, scratch / "runs")
        if sys.argv[1:]:
            measure_vite(*(Path(argument).resolve() for argument in sys.argv[1:]), scratch / "runs")


if __name__ == "__main__":
    main()
