"""Runs real checks and the real command for tests."""

import io
import signal
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import pytest

from playproof.check.results import CheckRequest, Status
from playproof.check.runner import LIMITS, run_check
from playproof.cli.app import main
from playproof.config.settings import load_settings
from playproof.runs.writer import start_run
from playproof.suites.table import ALL_CHECK_IDS

PAGES = Path(__file__).parent / "suites/pages"
COMMAND = [sys.executable, "-m", "playproof"]


def check(folder, game, *, only=None, limits=LIMITS, **asked):
    """Gives the result and the run's folder. `only` names the checks to play."""
    if only is not None:
        asked["skip"] = sorted(set(ALL_CHECK_IDS) - set(only))
    request = CheckRequest(game=str(game), **asked)
    with start_run(folder / "runs", "check", "test", request) as run:
        return run_check(run, request, load_settings(cache=folder / "cache"), limits), run.path


def with_status(result, status):
    return {verdict.id for verdict in result.checks if verdict.status is status}


def failed(result):
    return with_status(result, Status.FAIL)


def detail(result, name):
    return next(verdict.detail for verdict in result.checks if verdict.id == name)


def write_page(folder, html, **files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in {"index_html": html, **files}.items():
        (folder / name.replace("_", ".")).write_text(text, encoding="utf-8")
    return folder


def variant(folder, page, *swaps):
    """Writes one of the small pages, with each (old, new) swapped in."""
    html = (PAGES / f"{page}.html").read_text(encoding="utf-8")
    for old, new in swaps:
        assert old in html
        html = html.replace(old, new)
    return write_page(folder / "game", html)


def playproof(folder, *arguments, input="", env=None):
    """Runs the command in this process, whose imports and browsers are warm. With `env` it gets one of its own."""
    if env is not None:
        return playproof_process(folder, *arguments, input=input, env=env)
    argv, on_stop = ["playproof", *map(str, arguments)], signal.getsignal(signal.SIGTERM)
    stdin, stdout, stderr = (io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8") for text in (input, "", ""))
    with (
        chdir(folder),
        patch.multiple(sys, argv=argv, stdin=stdin, stdout=stdout, stderr=stderr),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    signal.signal(signal.SIGTERM, on_stop)
    for stream in (stdout, stderr):
        stream.seek(0)
    return subprocess.CompletedProcess(argv, ended.value.code or 0, stdout.read(), stderr.read())


def playproof_process(folder, *arguments, **options):
    """Runs the command in a new process, for tests of what it imports, inherits or leaves behind."""
    return subprocess.run([*COMMAND, *map(str, arguments)], cwd=folder, capture_output=True, text=True, **options)


def hear_ctrl_c():
    """A `preexec_fn`. A child of a shell's background job would ignore Ctrl-C."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
