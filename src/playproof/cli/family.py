"""`playproof family`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from playproof.cli import options
from playproof.errors import UsageError

family = Typer(no_args_is_help=True, rich_markup_mode=None, help="Make and test a family of games of your own.")

NewFolder = Annotated[Path, Argument(metavar="DIR", help="A folder that does not exist yet.")]


@family.command()
def copy(
    name: Annotated[str, Argument(metavar="FAMILY", help="A shipped family, such as crates.")],
    folder: NewFolder,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Copy a shipped family to a folder, to change it and keep it private."""
    from playproof.cli.output import print_json, say
    from playproof.config.datafiles import suggest
    from playproof.config.outputs import require_new
    from playproof.families.family import shipped_families

    if name not in (shipped := shipped_families()):
        raise UsageError(f"There is no family '{name}'. {suggest(name, shipped)}")
    require_new(folder)
    folder.mkdir()
    for file in shipped[name].iterdir():
        (folder / file.name).write_bytes(file.read_bytes())
    if as_json:
        print_json({"path": folder.resolve()})
    else:
        given = str(folder) if "/" in str(folder) else f"./{folder}"
        say(f"Wrote {folder}. Its tasks are {given}-1, {given}-2 and {given}-3.")


@family.command()
def reference(
    task: Annotated[str, Argument(metavar="ID", help="A family and a tier, such as crates-3 or ./my-family-3.")],
    folder: NewFolder,
    seed: options.InstanceSeed = None,
    fault: Annotated[str | None, Option(metavar="RULE", help="Plant the fault of the rule with this id.")] = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """Write the reference game of an instance, which keeps all of its rules."""
    from playproof.cli.output import print_json, say
    from playproof.config.datafiles import suggest
    from playproof.config.outputs import require_new
    from playproof.config.settings import load_settings
    from playproof.families.reference import write_reference
    from playproof.families.task import choose_family_task

    chosen, seed = choose_family_task(task), load_settings(seed=seed).seed
    require_new(folder)
    drawn = chosen.draw(seed)
    if fault is not None and fault not in drawn.rules:
        raise UsageError(f"{chosen.id} has no rule '{fault}' on seed {seed}. {suggest(fault, drawn.rules)}")
    write_reference(drawn.instance, folder, fault=fault)
    if as_json:
        print_json({"path": folder.resolve(), "rules": drawn.rules})
    else:
        say(f"Wrote {folder}.")


@family.command("test")
def try_family(
    name: Annotated[
        str, Argument(metavar="FAMILY|ID", help="A family's folder or name, with a tier or for all three.")
    ],
    seed: options.InstanceSeed = None,
    seeds: Annotated[int, Option(min=1, max=100, help="Test this many instances of each tier, from --seed up.")] = 1,
    input: options.Input = None,
    runs: options.Runs = None,
    as_json: options.Json = False,
) -> None:
    """See that a family's reference game scores 100, and that each planted fault fails its own rule."""
    from playproof.cli.output import print_json, progress, say
    from playproof.config.settings import load_settings
    from playproof.families.self_test import try_instance
    from playproof.families.task import choose_family_task, family_folder, tasks_of

    settings, results = load_settings(seed=seed, input=input), []
    tasks = [choose_family_task(each) for each in (tasks_of(name) if family_folder(name) else [name])]
    for task in tasks:
        for each in range(settings.seed, settings.seed + seeds):
            with progress() as watcher:
                results.append(found := try_instance(task, each, settings, watcher.doing))
            kept, caught = (found.rules - len(wrong) for wrong in (found.broken, found.uncaught))
            lines = [
                f"{'ok' if found.is_sound else 'fail':<5} {task.id}, seed {each}: the reference game keeps {kept} of "
                f"{found.rules} rules, and {caught} of {found.rules} faults fail their own rule.",
                *(f"      The reference game breaks '{rule}'. {why}" for rule, why in found.broken.items()),
                *(f"      The fault of '{rule}' passes that rule's trials." for rule in found.uncaught),
            ]
            say("\n".join(lines), stderr=as_json)
    if as_json:
        print_json(results)
    raise Exit(int(not all(found.is_sound for found in results)))
