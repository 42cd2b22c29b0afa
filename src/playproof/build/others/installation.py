"""Finds an agent program, and the least that must be mounted for it to run. Its settings are never among that."""

import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from playproof.build.others.adapter import AdapterValues, OtherAgent, fill
from playproof.errors import HarnessError, UsageError
from playproof.sandbox.box import Sandbox, temporary_sandbox
from playproof.sandbox.policy import PATH, SandboxPolicy

VERSION = re.compile(r"\d+\.\d+[\w.+-]*\w|\d+\.\d+")
VERSION_SECONDS = 120
LAST_WORDS_BYTES = 1500
# A shell's statuses for a program, or its interpreter, that cannot be run or found.
NOT_RUN = (126, 127)


@dataclass(frozen=True)
class Installation:
    program: Path
    mounts: tuple[Path, ...]
    path: tuple[Path, ...]
    """Folders that go on its PATH: that of an interpreter which the sandbox lacks."""


def find_installation(agent: OtherAgent, policy: SandboxPolicy) -> Installation:
    name = agent.adapter.command[0]
    search = os.pathsep.join([*(str(mount / "bin") for mount in policy.mounts), os.environ.get("PATH", PATH)])
    found = shutil.which(name, path=search)
    if not found:
        mend = f"Install it: {agent.adapter.install}" if agent.adapter.install else "Install it, or mend the adapter."
        raise HarnessError(f"The agent {agent.name} needs the program '{name}', which was not found. {mend}")
    program = Path(found).resolve()
    interpreter = _interpreter(program, search)
    mounts = [*_homes(program), *([interpreter] if interpreter else [])]
    safe = tuple(mount for mount in mounts if not Path.home().resolve().is_relative_to(mount))
    return Installation(program, safe, (interpreter.parent,) if interpreter else ())


def _homes(program: Path) -> Iterator[Path]:
    packages = [above for above in program.parents if above.name == "node_modules"]
    environment = program.parent.parent
    if packages:
        yield packages[-1]
    elif (environment / "pyvenv.cfg").is_file():
        yield environment
        python = (environment / "bin/python").resolve().parent.parent
        yield from python_parts(python)
        # uv reaches its Pythons through a link that is named after the minor version.
        named = re.search(r"^home\s*=\s*(.+)$", (environment / "pyvenv.cfg").read_text(), re.MULTILINE)
        if named and (linked := Path(named[1]).parent).resolve() == python:
            yield from python_parts(linked)
    else:
        yield program


def python_parts(prefix: Path) -> list[Path]:
    """Not the whole prefix, which may be ~/.local."""
    return [prefix / name for name in ("bin", "lib", "lib64")]


def _interpreter(program: Path, search: str) -> Path | None:
    """What `#!/usr/bin/env NAME` means to the user, such as a Node from a version manager."""
    with program.open("rb") as file:
        named = re.match(rb"#!\s*/usr/bin/env\s+(\w+)", file.readline(200))
    found = named and shutil.which(named[1].decode(), path=search)
    return Path(found).resolve() if found and str(Path(found).parent) not in PATH.split(":") else None


def launch_script(
    agent: OtherAgent, sandbox: Sandbox, found: Installation, values: AdapterValues, *, version: bool
) -> str:
    """Puts the adapter's files in place, and gives the script that starts the program."""
    adapter = agent.adapter
    for name, template in adapter.files.items():
        sandbox.scratch.write(f"home/{name}", fill(template, values).encode())
    sandbox.scratch.write("jobs/stdin", b"" if version else fill(adapter.stdin, values).encode())
    arguments = adapter.version_arguments if version else adapter.command[1:]
    return adapter.script(found.program, arguments, values, sandbox.scratch_path / "jobs/stdin", found.path)


def last_words(sandbox: Sandbox, log: str) -> str:
    try:
        with sandbox.scratch.open(log) as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - LAST_WORDS_BYTES))
            return " ".join(file.read().decode(errors="replace").split()) or "nothing"
    except OSError:
        return "nothing"


def try_agent(agent: OtherAgent, policy: SandboxPolicy) -> OtherAgent:
    """Really runs the program in a sandbox, and gives it back with the version that it reports."""
    found = find_installation(agent, policy)
    with temporary_sandbox(policy, found.mounts) as sandbox:
        values = AdapterValues(wire=agent.adapter.wires[0], home=str(sandbox.scratch_path / "home"))
        job = sandbox.start(launch_script(agent, sandbox, found, values, version=True))
        job.ended.wait(VERSION_SECONDS)
        said = last_words(sandbox, job.log)
        if job.status is None or job.status in NOT_RUN:
            raise HarnessError(
                f"{found.program} does not run in the sandbox. It said: {said}. Install it with npm, uv or pipx, "
                "or pass --mount for each folder that it needs."
            )
        with sandbox.scratch.open(job.log) as log:
            version = VERSION.search(log.read(20_000).decode(errors="replace")) if job.status == 0 else None
    now = version[0] if version else None
    if agent.version and agent.version != now:
        raise UsageError(f"This build began with {agent.name} {agent.version}, not {now}. Install that version again.")
    return agent.model_copy(update={"version": now})
