"""Playproof installs with no compiler on each machine that the docs name."""

import subprocess
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from packaging import tags
from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename
from uv import find_uv_bin

ROOT = Path(__file__).parents[2]


def uv(*words):
    done = subprocess.run([find_uv_bin(), *words], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_uv_resolves_the_package_from_wheels_alone():
    def resolve(target):
        machine = ("--python-platform", target, "--python-version", "3.12")
        return uv("pip", "compile", "pyproject.toml", "--all-extras", "--only-binary", ":all:", *machine)

    # Each waits on the registry, so they wait together.
    with ThreadPoolExecutor() as threads:
        resolved = threads.map(resolve, ["x86_64-apple-darwin", "aarch64-apple-darwin", "aarch64-unknown-linux-gnu"])
    assert ["playwright==" in each for each in resolved] == [True] * 3


@pytest.mark.parametrize(
    ("machine", "macos", "kernel", "has_engine"),
    [
        ("x86_64", 13, "22.6.0", False),
        ("x86_64", 14, "23.6.0", False),
        ("x86_64", 15, "24.6.0", False),
        ("arm64", 13, "22.6.0", False),
        ("arm64", 14, "23.6.0", False),
        ("arm64", 15, "24.0.0", True),
        ("aarch64", None, "6.8.0-51-generic", True),
    ],
)
def test_all_that_is_locked_for_a_machine_has_a_wheel_for_it(machine, macos, kernel, has_engine):
    """uv cannot be told a target's kernel, on which some markers turn, so they are settled here."""
    facts = {"sys_platform": "darwin" if macos else "linux", "platform_machine": machine, "platform_release": kernel}
    facts |= {"python_version": "3.12", "python_full_version": "3.12.0"}
    linux = [f"manylinux2014_{machine}", *(f"manylinux_2_{minor}_{machine}" for minor in range(17, 29))]
    platforms = list(tags.mac_platforms((macos, 0), machine)) if macos else linux
    usable = {*tags.cpython_tags((3, 12), ["cp312"], platforms), *tags.compatible_tags((3, 12), "cp312", platforms)}
    locked = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    wheels = [
        parse_wheel_filename(wheel["url"].rpartition("/")[2]) for each in locked for wheel in each.get("wheels", ())
    ]
    at_hand = {f"{name}=={version}" for name, version, _, fits in wheels if fits & usable}

    pins = uv("export", "--frozen", "--all-extras", "--no-hashes", "--no-emit-project", "--no-annotate", "--no-header")
    requirements = map(Requirement, pins.splitlines())
    wanted = {f"{each.name}{each.specifier}" for each in requirements if not each.marker or each.marker.evaluate(facts)}
    assert wanted - at_hand == set()
    assert any(pin.startswith("vizdoom==") for pin in wanted) == has_engine
