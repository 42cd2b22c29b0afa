import os
import platform

from playproof.machine import system


def machine(tmp_path, monkeypatch, *programs, distribution="debian"):
    """A machine with only these programs, on which we are an ordinary user."""
    for name in programs:
        (tmp_path / name).write_text("#!/bin/sh\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    monkeypatch.delenv("PLAYPROOF_CHROMIUM", raising=False)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(platform, "freedesktop_os_release", lambda: {"ID": distribution})


def test_where_it_may_not_install_it_prints_one_command_for_all_that_is_missing(tmp_path, monkeypatch, capsys):
    machine(tmp_path, monkeypatch, "apt-get", "Xvfb")
    assert not system.install_missing()
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("Missing: Chromium, bubblewrap, CJK fonts, emoji fonts. Run: sudo sh -c 'apt-get update")
    assert " chromium bubblewrap " in line
    assert "xvfb" not in line


def test_ubuntu_is_not_sent_to_its_chromium_snap(tmp_path, monkeypatch):
    machine(tmp_path, monkeypatch, "apt-get", "chromium-browser", distribution="ubuntu")
    (tmp_path / "chromium-browser").write_text('#!/bin/sh\nexec /snap/bin/chromium "$@"')
    needed = system.plan()
    assert "playwright install chromium" in needed.as_user
    assert "recommends chromium" not in needed.as_root
