"""A machine laid out like Ubuntu 24.04. In place of AppArmor, programs fail as the real ones do with no profile."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from playproof.browser.chromium import find_chromium, launch, system_chromiums
from playproof.machine import apparmor, namespaces

NO_SANDBOX = "echo 'FATAL:zygote_host_impl_linux.cc(132)] No usable sandbox!' >&2; exit 133"
NO_LOOPBACK = "echo 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted' >&2; exit 1"


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def chromium():
    with sync_playwright() as playwright:
        return find_chromium(playwright, os.environ.get("PLAYPROOF_CHROMIUM"))[0]


@pytest.fixture
def ubuntu(tmp_path, monkeypatch):
    (tmp_path / "proc/sys/kernel").mkdir(parents=True)
    (tmp_path / "proc/sys/kernel/apparmor_restrict_unprivileged_userns").write_text("1\n")
    (tmp_path / "apparmor.d").mkdir()
    shipped, loaded, programs = tmp_path / "bwrap-userns-restrict", tmp_path / "loaded", tmp_path / "bin"
    program(programs / "sudo", '[ "$1" = -n ] || exec "$@"')
    program(programs / "apt-get", f'case "$*" in *apparmor-profiles) echo "profile bwrap" > {shipped};; esac')
    program(programs / "apparmor_parser", f'cat "$2" >> {loaded}')
    allowed = f"grep -qs 'profile bwrap' {loaded} && exec {shutil.which('bwrap')} \"$@\""
    monkeypatch.setattr(apparmor, "BUBBLEWRAP", program(programs / "bwrap", f"{allowed}\n{NO_LOOPBACK}"))
    monkeypatch.setattr(apparmor, "BUBBLEWRAP_PROFILE", shipped)
    monkeypatch.setattr(apparmor, "PROFILES", tmp_path / "apparmor.d")
    monkeypatch.setattr(namespaces, "PROC", tmp_path / "proc")
    monkeypatch.setattr(namespaces, "CONTAINER_MARKS", (tmp_path / ".dockerenv",))
    monkeypatch.setenv("PATH", f"{programs}:{os.environ['PATH']}")
    return tmp_path


def test_fix_gives_each_denied_program_a_profile_and_then_both_start(chromium, ubuntu):
    allowed = f"grep -qs 'userns,' {ubuntu}/loaded && exec {chromium} \"$@\""
    downloaded = program(ubuntu / "it's [mine]/chrome", f"{allowed}\n{NO_SANDBOX}")
    told = namespaces.explain(namespaces.find_denied(downloaded))
    assert "Chromium and bubblewrap, because AppArmor" in told and "doctor --fix" in told
    namespaces.allow_sandboxes(downloaded)
    assert namespaces.find_denied(downloaded) is None
    [profile] = (ubuntu / "apparmor.d").glob("playproof-chromium-*")
    assert rf""" "{ubuntu}/it's \[mine\]/chrome" flags=(unconfined) """ in profile.read_text()


def test_a_profile_that_is_there_is_not_overwritten(ubuntu):
    own = ubuntu / "apparmor.d/bwrap-userns-restrict"
    own.write_text("profile bwrap, as the administrator wants it")
    namespaces.allow_sandboxes(Path("false"))
    assert (ubuntu / "loaded").read_text() == own.read_text() == "profile bwrap, as the administrator wants it"


def test_in_a_container_the_hosts_apparmor_is_not_blamed(ubuntu):
    (ubuntu / ".dockerenv").touch()
    namespaces.allow_sandboxes(Path("false"))
    assert not (ubuntu / "loaded").exists()
    assert "runs in a container" in namespaces.explain(namespaces.find_denied(Path("false")))


def test_on_a_github_runner_chrome_is_used_since_its_chromium_cannot_start(chromium, tmp_path, monkeypatch):
    program(tmp_path / "bin/chromium", f'echo "$@" >> {tmp_path}/tried\n{NO_SANDBOX}')
    (tmp_path / "bin/chromium-browser").symlink_to("chromium")
    program(tmp_path / "bin/google-chrome-stable", f'exec {chromium} "$@"')
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    with sync_playwright() as playwright:
        browser = launch(playwright, find_chromium(playwright, None), tmp_path / "home", None, 9, ())
        assert browser.new_page().evaluate("6 * 7") == 42
    assert len((tmp_path / "tried").read_text().splitlines()) == 1


def test_a_link_to_a_snap_does_not_count(tmp_path, monkeypatch):
    (tmp_path / "chromium").symlink_to(program(tmp_path / "snap", ""))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert str(tmp_path / "chromium") not in system_chromiums()
