"""What a sandbox lets in, as a bubblewrap command line."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from playproof.errors import HarnessError
from playproof.runs.records import Record
from playproof.sandbox.folder import Folder

WORKSPACE = Path("/workspace")
SCRATCH = Path("/tmp")

PROGRAMS = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
# What programs need from /etc in order to start, draw text and check a certificate.
ETC = ("alternatives", "chromium", "chromium.d", "fonts", "ld.so.cache", "localtime", "mime.types", "ssl/certs")
ETC_FOR_NETWORK = ("resolv.conf", "hosts", "nsswitch.conf", "pki/ca-trust", "pki/tls/certs", "ca-certificates")
PATH = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin"

WITHOUT_SANDBOX = (
    "--one-shot needs no sandbox, and --unconfined lets the model run commands on this machine with all your rights."
)
WAYS_ON = f"Run Playproof in a Linux container or virtual machine that allows user namespaces. {WITHOUT_SANDBOX}"


class SandboxPolicy(Record):
    confined: bool = True
    network: bool = False
    memory_mb: int = 4096
    processes: int = 256
    mounts: tuple[Path, ...] = ()
    """More folders to read, such as a Node that is installed outside /usr. The bin/ of each goes on the PATH."""

    @property
    def reaches_network(self) -> bool:
        return self.network or not self.confined


def environment(policy: SandboxPolicy, scratch: Path) -> dict[str, str]:
    """All that commands are told. Nothing else is inherited, so no key is."""
    path = PATH if policy.confined else os.environ.get("PATH", PATH)
    return {
        "PATH": ":".join([*(str(mount / "bin") for mount in policy.mounts), path]),
        "HOME": str(scratch / "home"),
        "TMPDIR": str(scratch),
        "LANG": "C.UTF-8",
        "TERM": "dumb",
        "PAGER": "cat",
        "PYTHONUNBUFFERED": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
    }


def bubblewrap(
    policy: SandboxPolicy, workspace: Folder, scratch: Path, hidden: Iterable[Path], lent: Iterable[Path]
) -> list[str]:
    """The words that go before a command to confine it."""
    program = shutil.which("bwrap")
    if not program:
        cause = "is not installed (`playproof doctor` says how)" if sys.platform == "linux" else "runs only on Linux"
        raise HarnessError(f"The agent's sandbox needs bubblewrap, which {cause}. {WAYS_ON}")
    # Without a user namespace of its own and --cap-drop, root would keep nearly all its powers inside.
    words = [program, "--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"]
    words += ["--die-with-parent", "--new-session", "--hostname", "localhost"]
    if policy.network:
        words.append("--share-net")
    # A tmpfs would be memory that no process is charged for, and Ubuntu 22.04's bubblewrap cannot cap its size.
    words += ["--proc", "/proc", "--dev", "/dev", "--bind", str(scratch), "/dev/shm"]
    words += ["--bind", str(scratch), str(SCRATCH), "--bind", str(workspace.root), str(WORKSPACE)]
    words += _readable(policy, [*hidden, Path(__file__).resolve().parents[1]], lent)
    words += _closed(workspace)
    return [*words, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", str(WORKSPACE), "--"]


def _readable(policy: SandboxPolicy, hidden: list[Path], lent: Iterable[Path]) -> Iterator[str]:
    etc = [Path("/etc", name) for name in ETC + (ETC_FOR_NETWORK if policy.network else ())]
    folders = [*map(Path, PROGRAMS), *policy.mounts, *lent]
    for own in Path(__file__).with_name("etc").iterdir():
        yield from ("--ro-bind", str(own), f"/etc/{own.name}")
    for path in [*folders, *etc]:
        yield from ("--ro-bind-try", str(path), str(path))
    for path in hidden:
        if path.exists() and any(map(path.is_relative_to, folders)):
            yield from _covered(path, path)


def _closed(workspace: Folder) -> Iterator[str]:
    root = workspace.root
    names = [Path(name) for name in workspace.closed if (root / name).exists() and not (root / name).is_symlink()]
    # A mount point cannot be renamed, so what is closed cannot be moved to a name that is not.
    for above in sorted({above for name in names for above in name.parents[:-1]}):
        yield from ("--bind", str(root / above), str(WORKSPACE / above))
    for name in names:
        if name == Path(".git"):
            yield from ("--ro-bind", str(root / name), str(WORKSPACE / name))
        else:
            yield from _covered(root / name, WORKSPACE / name)


def _covered(outside: Path, inside: Path) -> list[str]:
    if outside.is_dir():
        return ["--tmpfs", str(inside), "--remount-ro", str(inside)]
    return ["--ro-bind", os.devnull, str(inside)]
