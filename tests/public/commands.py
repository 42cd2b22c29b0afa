"""Writes the command reference. Run: python -m tests.public.commands > docs/commands.md"""

from typer.main import get_command

from playproof.cli.app import app

SHARED = ("--runs", "--json")


def commands(group=None, prefix=""):
    for name, command in (group or get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def flags(command):
    return [flag for each in command.params for flag in (*each.opts, *each.secondary_opts) if flag.startswith("-")]


def reference():
    lines = [
        "# Commands",
        "",
        "This page is generated from the commands' own help. Each also takes `--runs DIR` and `--json`.",
    ]
    for name, command in commands():
        lines += ["", f"## {name}", "", " ".join(command.help.split())]
        rows = [each for each in command.params if each.opts[0] not in SHARED]
        lines += ["", "| Argument | Meaning |", "|---|---|"] * bool(rows)
        for each in rows:
            is_flag = each.opts[0].startswith("-")
            written = " ".join(filter(None, [" / ".join(each.opts + each.secondary_opts) * is_flag, each.metavar]))
            default = each.show_default if isinstance(each.show_default, str) else each.default
            meaning = f"{each.help or ''} {f'Default: {default}.' if default not in (None, False, '') else ''}".strip()
            lines.append(
                "| "
                + " | ".join(it.replace("|", r"\|") for it in (f"`{written or each.name.upper()}`", meaning))
                + " |"
            )
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(reference(), end="")
