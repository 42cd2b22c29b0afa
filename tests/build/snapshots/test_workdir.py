"""A build in the user's own project: what going back undoes, and what the run stores."""

import json
import os
import subprocess

import pytest

from playproof.build.workspace import MOST_FILES, require_few_files
from playproof.errors import UsageError
from tests.build.projects import LARGE, modes, open_project, put
from tests.building import BROKEN_PAGE, GOOD_PAGE, call, run_build, shell, then_done, write

SECRET = "made-up-secret"


def stored_bytes(run):
    """All that a run holds, with its snapshots unpacked."""
    objects = ["git", "-C", run.path / "snapshots.git", "cat-file", "--batch-all-objects", "--batch"]
    return subprocess.check_output(objects) + b"".join(it.read_bytes() for it in run.path.rglob("*") if it.is_file())


def test_the_hand_over_undoes_the_agents_work_and_nothing_else(tmp_path):
    project = tmp_path / "project"
    put(project, {"index.html": GOOD_PAGE, "run.sh": "go", "private/plan.txt": SECRET, "video.bin": "", "gone.bin": ""})
    for name in ("video.bin", "gone.bin"):
        os.truncate(project / name, LARGE)
    for name, mode in {"index.html": 0o640, "run.sh": 0o750, "private/plan.txt": 0o600, "private": 0o700}.items():
        (project / name).chmod(mode)
    before = modes(project)
    wrecking = shell("echo x > video.bin; echo x >> run.sh; rm -r gone.bin private; echo x > litter.js")
    script = then_done([write("index.html", BROKEN_PAGE), wrecking, shell("true")])

    def model(request):
        if request.number == 2:
            put(project, {"mine.txt": "The user wrote this meanwhile."})
        return script(request)

    built = run_build(tmp_path, model, "hand-over", workdir=project)

    assert built.handed.instead_of and (project / "index.html").read_text() == GOOD_PAGE
    assert (project / "mine.txt").exists()
    assert [(project / name).stat().st_size for name in ("video.bin", "gone.bin")] == [LARGE, LARGE]
    assert modes(project) == before | {"mine.txt": modes(project)["mine.txt"]}
    assert (project / "private/plan.txt").read_text() == SECRET
    assert SECRET.encode() not in stored_bytes(built.run)
    assert b"meanwhile" not in stored_bytes(built.run)


def test_the_run_stores_nothing_that_only_lies_beside_the_game(tmp_path):
    project = tmp_path / "project"
    account = json.dumps({"private_key": f"-----BEGIN PRIVATE KEY-----\n{SECRET}"})
    files = {"prod.env": SECRET, "account.json": account, ".aws/credentials": SECRET, "ops/deploy.sh": SECRET}
    put(project, files | {"game.js": "slow", "todo.txt": SECRET})
    script = [
        shell("cat prod.env account.json .aws/*; mv ops tools"),
        call("edit", path="game.js", old="slow", new="fast"),
    ]
    built = run_build(tmp_path, script, workdir=project)

    assert SECRET.encode() not in stored_bytes(built.run) + b"".join(request.raw for request in built.requests)
    assert (project / "tools/deploy.sh").read_text() == SECRET
    assert [copy.read_text() for copy in (tmp_path / "cache/workdirs").glob("*/*")] == ["slow"]


def test_a_file_goes_back_no_further_than_the_users_last_edit(tmp_path):
    with open_project(tmp_path, {"a.js": "first", "b.js": "first", "c.js": "first"}) as (project, snapshots):
        start = snapshots.take(0)
        with snapshots.agent_at_work():
            put(project, {"a.js": "agent", "b.js": "agent", "new/made.js": "agent"})
        snapshots.take(1)
        put(project, {"a.js": "user", "b.js": "user", "new/added.js": "user"})
        (project / "c.js").unlink()
        with snapshots.agent_at_work():
            put(project, {"b.js": "agent again"})
        last = snapshots.take(2)

        assert snapshots.restore(start, 2) == ["b.js", "new/made.js"]
        assert {name: (project / name).read_text() for name in snapshots.names()} == dict.fromkeys(
            ["a.js", "b.js", "new/added.js"], "user"
        )
        snapshots.restore(last, 2)
        assert [(project / name).read_text() for name in ("b.js", "new/made.js")] == ["agent again", "agent"]


def test_a_file_that_the_user_adds_while_a_command_runs_is_neither_stored_nor_deleted(tmp_path):
    with open_project(tmp_path, {"js/a.js": ""}) as (project, snapshots):
        start = snapshots.take(0)
        with snapshots.agent_at_work("node js/a.js > js/out.txt; mkdir made; touch made/$RANDOM"):
            put(project, {"js/out.txt": "out", "made/1": "one", "js/mine.js": SECRET})
        snapshots.take(1)
        assert sorted(snapshots.files) == ["js/out.txt", "made/1"]
        snapshots.restore(start, 1)
        assert sorted(modes(project)) == ["js", "js/a.js", "js/mine.js"]


def test_going_back_mends_links_and_kinds_of_file_and_never_writes_through_a_link(tmp_path):
    odd = os.fsdecode(b"caf\xe9.txt")
    with open_project(tmp_path, {"js/a.js": "good", "data": "file", odd: "odd"}) as (project, snapshots):
        (project / "link").symlink_to("data")
        (project / "empty").mkdir()
        (project / "data").chmod(0o444)
        (outside := tmp_path / "outside").mkdir()
        before, start = modes(project), snapshots.take(0)
        with snapshots.agent_at_work():
            subprocess.run(["rm", "-rf", "js", "data", "link", odd], cwd=project, check=True)
            (project / "js").symlink_to(outside)
            put(project, {"data/inner": "x", "link": "x", "empty/x": "x"})
        snapshots.restore(start, 1)
        assert (modes(project), list(outside.iterdir())) == (before, [])
        assert [(project / name).read_text() for name in ("js/a.js", "link", odd)] == ["good", "file", "odd"]


def test_a_resumed_build_can_still_undo_what_was_deleted(tmp_path):
    with open_project(tmp_path, {"notes.txt": SECRET}) as (project, snapshots):
        start = snapshots.take(0)
        with snapshots.agent_at_work():
            (project / "notes.txt").unlink()
    with open_project(tmp_path, {"added.txt": "between sessions"}) as (project, snapshots):
        assert snapshots.restore(start, 1) == ["notes.txt"]
    assert sorted(modes(project)) == ["added.txt", "notes.txt"]
    assert not list((tmp_path / "cache/workdirs").iterdir())


def test_each_version_is_played_with_its_large_files_and_those_that_no_code_names(tmp_path):
    files = {"index.html": "<audio src=music.ogg></audio>", "music.ogg": "", "unnamed.dat": "first"}
    with open_project(tmp_path, files) as (project, snapshots):
        os.truncate(project / "music.ogg", LARGE)
        start = snapshots.take(0)
        assert sorted(snapshots.files) == ["index.html", "music.ogg"]
        with snapshots.agent_at_work():
            put(project, {"unnamed.dat": "second"})
        snapshots.export(snapshots.take(1), tmp_path / "new")
        snapshots.export(start, tmp_path / "old")
    assert [(tmp_path / each / "unnamed.dat").read_text() for each in ("old", "new")] == ["first", "second"]
    assert (tmp_path / "old/music.ogg").stat().st_size == LARGE


def test_the_limit_of_files_is_the_one_that_the_manual_gives(tmp_path, pytestconfig):
    for number in range(MOST_FILES):
        (tmp_path / str(number)).touch()
    put(tmp_path, {"node_modules/a.js": ""})
    require_few_files(tmp_path, tmp_path / "runs", tmp_path / "cache")
    put(tmp_path, {"one-more": ""})
    with pytest.raises(UsageError, match="over 20,000 files, not counting"):
        require_few_files(tmp_path, tmp_path / "runs", tmp_path / "cache")
    assert f"{MOST_FILES:,} files" in (pytestconfig.rootpath / "docs/build.md").read_text()


def test_what_a_killed_call_deleted_keeps_its_backup_after_a_resume(tmp_path):
    with open_project(tmp_path, {"notes.txt": "mine", "other.txt": "untouched"}) as (project, snapshots):
        snapshots.take(0)
        # A kill leaves the change unlogged, and the backups as they are.
        (project / "notes.txt").unlink()
        snapshots.close = lambda: None
    with open_project(tmp_path, {}) as (project, snapshots):
        snapshots.take(1)
    assert [copy.read_text() for copy in (tmp_path / "cache/workdirs").glob("*/*")] == ["mine"]
