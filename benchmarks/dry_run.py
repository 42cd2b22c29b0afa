"""The CPU time of a sweep's dry run on a season, here and in another checkout.

Run: python -m benchmarks.dry_run OTHER_CHECKOUT
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

HERE = Path(__file__).parent.parent


def sweep_file(entrants):
    """No server is asked in a dry run, so the models need not exist."""
    tables = (f'[[entrants]]\nmodel = "llamacpp/model-{number}"\n' for number in range(entrants))
    return 'level = "season-1"\n' + "".join(tables)


def children_seconds():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def dry_run(checkout, entrants):
    """The CPU seconds of the whole command, with the start of Python, and the ids of the jobs that it lists."""
    command = [checkout.resolve() / ".venv/bin/playproof", "sweep", "grid.toml", "--dry-run", "--json"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "grid.toml").write_text(sweep_file(entrants))
        before = children_seconds()
        done = subprocess.run(
            command, cwd=folder, env=os.environ | {"XDG_CONFIG_HOME": folder}, capture_output=True, text=True
        )
    if done.returncode:
        sys.exit(f"The dry run failed in {checkout}: {done.stderr}")
    return children_seconds() - before, [job["id"] for job in json.loads(done.stdout)["jobs"]]


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="a checkout with its own .venv")
    parser.add_argument("--entrants", type=int, default=200)
    options = parser.parse_args()
    ours, our_jobs = dry_run(HERE, options.entrants)
    print(f"this checkout: {ours:.2f} s of CPU for {len(our_jobs)} jobs", flush=True)
    theirs, their_jobs = dry_run(options.other, options.entrants)
    print(f"{options.other}: {theirs:.2f} s of CPU for {len(their_jobs)} jobs")
    print(f"{theirs / ours:.1f} times as fast, with {'the same' if our_jobs == their_jobs else 'different'} jobs")


if __name__ == "__main__":
    main()
