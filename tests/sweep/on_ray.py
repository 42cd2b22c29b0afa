"""Runs a sweep twice on a Ray cluster of one node, and stores the results. `test_cluster.py` gives it no network."""

import json
import os
import sys
from pathlib import Path

from ray.cluster_utils import Cluster

from tests.paid_model import PAID, paid_server
from tests.sweeping import swept


def main(folder):
    # The node has its own settings, and so seals runs with another secret than the driver.
    os.environ["XDG_CONFIG_HOME"] = str(folder / "node")
    node = {"num_cpus": 1, "num_gpus": 0, "include_dashboard": False, "object_store_memory": 100 << 20}
    cluster = Cluster(initialize_head=True, head_node_args=node)
    os.environ["XDG_CONFIG_HOME"] = str(folder / "driver")
    with paid_server(dollars=1) as server:
        text = f'level = "./depot.toml"\ndecisions = 2\nseeds = 1\nmodel = "{PAID}"\nbase_url = "{server.url}"\n'
        # Each in a process of its own, since a process connects to Ray once.
        results = [swept(folder, f"{text}max_cost = {cap}", "--ray", cluster.address, env=os.environ) for cap in (1, 2)]
    cluster.shutdown()
    (folder / "results.json").write_text(json.dumps(results))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
