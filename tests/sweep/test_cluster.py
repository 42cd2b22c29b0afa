import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from playproof.runs.listing import read_runs
from tests.playing import DEPOT
from tests.sweeping import statuses

# Nothing that Ray starts can reach another machine, or outlive the test.
ISOLATED = ["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--unshare-pid", "--proc", "/proc", "--die-with-parent"]


@pytest.mark.skipif(not find_spec("ray") or not shutil.which("bwrap"), reason="It needs the ray extra and bubblewrap.")
def test_a_job_travels_to_a_ray_node_and_back_and_is_resumed_there(tmp_path):
    # Without this file, a head asks cloud metadata addresses where it is.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    shutil.copy(DEPOT, tmp_path)
    environment = {
        "HOME": str(tmp_path),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Ray then takes loopback for its address, and looks for no other.
        "RAY_TMPDIR": "/dev/shm",
        "VLLM_API_KEY": "unused",  # With such a key set, a run from elsewhere that names an address needs trust.
    }
    command = [*ISOLATED, "--tmpfs", "/dev/shm", sys.executable, "-m", "tests.sweep.on_ray", tmp_path]
    subprocess.run(command, cwd=Path(__file__).parents[2], env=os.environ | environment, check=True, timeout=300)
    results = json.loads((tmp_path / "results.json").read_text())
    assert [(statuses(result), result["cost"]) for result in results] == [(["capped"], 1), (["done"], 2)]
    [stored], problems = read_runs(tmp_path / "runs")
    assert (stored.score.spent.cost, problems) == (2, [])
