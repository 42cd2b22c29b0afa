"""The kernel really denies user namespaces here, to a user with no capabilities, within one tree of processes."""

import json
import os
import subprocess

import pytest

from tests.checking import COMMAND, write_page

# The limit belongs to the namespace that `unshare` has just made, so the machine's own is untouched.
LIMIT_OF_NONE = [
    *("unshare", "--map-user=1000", "--map-group=1000", "--keep-caps", "sh", "-c"),
    'echo 0 > /proc/sys/user/max_user_namespaces && exec setpriv --inh-caps=-all --ambient-caps=-all "$@"',
    "sh",
]
INSIDE_A_SANDBOX = [
    *("bwrap", "--unshare-user", "--disable-userns", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"),
    *("--dev-bind", "/", "/"),
]


def denied(folder, denial, *words):
    if subprocess.run([*denial, "true"], capture_output=True).returncode:
        pytest.skip(f"{denial[0]} cannot make the namespace in which to deny others.")
    environment = os.environ | {"npm_config_registry": "http://127.0.0.1:9"}
    return subprocess.run([*denial, *COMMAND, *words], cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("denial", "cause", "remedy"),
    [
        (LIMIT_OF_NONE, "user.max_user_namespaces is 0", "sudo sysctl -w user.max_user_namespaces="),
        (INSIDE_A_SANDBOX, "runs in a container", "Run Playproof outside it"),
    ],
)
def test_doctor_names_the_cause_and_the_remedy(tmp_path, denial, cause, remedy):
    done = denied(tmp_path, denial, "doctor", "--json")
    parts = {part["id"]: part for part in json.loads(done.stdout)["parts"]}
    assert (done.returncode, parts["browser"]["status"], parts["sandbox"]["status"]) == (3, "missing", "missing")
    told = parts["namespaces"]["detail"]
    assert "Chromium and bubblewrap" in told and cause in told and remedy in told


def test_a_check_stops_rather_than_play_with_no_sandbox(tmp_path):
    done = denied(tmp_path, LIMIT_OF_NONE, "check", str(write_page(tmp_path / "game", "")))
    assert (done.returncode, "needs a user namespace" in done.stderr) == (3, True)
