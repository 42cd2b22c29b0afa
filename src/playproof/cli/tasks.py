"""`playproof tasks`."""

import sys
from typing import Annotated

from typer import Argument

from playproof.cli import options
from playproof.errors import UsageError


def tasks(
    task: Annotated[str | None, Argument(metavar="[ID]", help="Print the prompt of this task.")] = None,
    seed: options.InstanceSeed = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """List the tasks that can be built, or print the prompt of one."""
    from playproof.build.task import choose_task, listed_tasks
    from playproof.cli.output import print_json
    from playproof.cli.tables import print_table
    from playproof.config.settings import load_settings

    if task is not None:
        seed = load_settings(seed=seed).seed
        drawn = choose_task(None, task).at_seed(seed)
        if as_json:
            print_json({"id": drawn.name, "seed": seed, "prompt": drawn.prompt})
        else:
            sys.stdout.buffer.write(f"{drawn.prompt.rstrip()}\n".encode())
    elif seed is not None:
        raise UsageError("--seed draws the prompt of one task. Name it, as in `playproof tasks crates-1 --seed 7`.")
    elif as_json:
        print_json(listed_tasks())
    else:
        rows = [[it.id, str(it.season or "-"), str(it.tier or "-"), it.title] for it in listed_tasks()]
        print_table(("task", "season", "tier", "game"), rows)
