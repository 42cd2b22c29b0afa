"""A sweep of 60 episodes: killed twice, verified from a bundle, timed, and run on Ray with a node killed.

    python -m benchmarks.sweeps FOLDER local
    unshare --net sh -c 'ip link set lo up; python -m benchmarks.sweeps FOLDER ray'

Ray's head calls out to other hosts unless it is stopped from doing so, so `ray` refuses to run with a network.
"""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

from playproof.runs.listing import read_runs
from tests.checking import COMMAND, playproof

GRID = """
level = "map01"
decisions = 7
monsters = false
seeds = 20
[grid]
player = ["reference", "explorer", "random"]
"""


def sweep(folder, runs, *flags):
    (folder / "grid.toml").write_text(GRID)
    command = [*COMMAND, "sweep", "grid.toml", "--runs", runs, *flags]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=(folder / "log").open("a"))


def until(process, runs, count):
    while process.poll() is None and len(list(runs.glob("2*"))) < count:
        time.sleep(0.1)
    time.sleep(1.3)
    assert process.poll() is None, "The sweep ended before anything was killed."


def results(runs):
    return sorted((it.score.entrant.name, it.score.seed, it.score.value) for it in read_runs(runs)[0])


def local(folder):
    for count in (15, 40):
        until(process := sweep(folder, "killed"), folder / "killed", count)
        process.kill()
        process.wait()
    assert sweep(folder, "killed").wait() == 0
    found = results(folder / "killed")
    print(f"killed twice: {len(found)} results, {len({each[:2] for each in found})} of them distinct", flush=True)
    times = []
    for workers in ("1", "2"):
        began = time.perf_counter()
        assert sweep(folder, f"timed-{workers}", "--workers", workers).wait() == 0
        times.append(time.perf_counter() - began)
    print(
        f"60 episodes: {times[0]:.0f} s on one worker, {times[1]:.0f} s on two: {times[0] / times[1]:.2f} times",
        flush=True,
    )
    playproof(folder, "export", "bundle", "--runs", "killed", check=True)
    verdicts = json.loads(playproof(folder / "timed-1", "verify", folder / "runs.zip", "--json").stdout)
    print(f"the bundle: {sum(each['holds'] for each in verdicts)} of {len(verdicts)} hold")


def on_ray(folder):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "Run this in a namespace with only loopback."
    (home := folder / "home").mkdir()
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    os.environ.update(HOME=str(home), RAY_USAGE_STATS_ENABLED="0", RAY_USAGE_STATS_REPORT_URL="http://127.0.0.1:9")
    subprocess.run(
        [Path(sys.executable).with_name("ray"), "get-auth-token", "--generate"], check=True, capture_output=True
    )
    from ray.cluster_utils import Cluster

    cluster = Cluster(initialize_head=True, head_node_args={"num_cpus": 0, "include_dashboard": False})
    try:
        nodes = [cluster.add_node(num_cpus=1) for _ in range(2)]
        until(process := sweep(folder, "ray", "--ray", cluster.address), folder / "ray", 25)
        cluster.remove_node(nodes[0], allow_graceful=False)
        assert process.wait() == 0
    finally:
        cluster.shutdown()
    found = results(folder / "ray")
    print(f"on Ray, with a node killed: {len(found)} results; the same scores: {found == results(folder / 'killed')}")


if __name__ == "__main__":
    (given := Path(sys.argv[1]).resolve()).mkdir(exist_ok=True)
    {"local": local, "ray": on_ray}[sys.argv[2]](given)
