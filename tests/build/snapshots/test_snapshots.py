import subprocess

import pytest

from playproof.build.snapshots import Snapshots
from playproof.build.workspace import require_workdir
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.marathon.versions import commit, show_standing
from playproof.runs.writer import start_run
from playproof.sandbox.folder import Folder
from tests.build.projects import LARGE, modes, put
from tests.building import call, run_build, shell, write


def git(folder, *words):
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
    return subprocess.run(["git", "-C", folder, *identity, *words], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def snapshots(tmp_path):
    (tmp_path / "work").mkdir()
    with start_run(tmp_path / "runs", "build", "test", Settings()) as run:
        yield Snapshots(run, Folder(tmp_path / "work"))


def test_each_change_is_a_commit_that_git_can_read_whatever_the_agent_tells_git(tmp_path):
    trap = f"git init -q . && git config core.fsmonitor 'touch {tmp_path}/sprung' && echo '*.js' > .gitignore"
    built = run_build(tmp_path, [shell(trap), write("a.js", "one"), shell("ls"), write("a.js", "two")])
    repository = built.run.path / "snapshots.git"
    assert git(repository, "log", "--format=%s").split("\n") == ["Turn 4", "Turn 2", "Turn 1", "Start", ""]
    assert git(repository, "show", "HEAD~1:a.js") == "one"
    assert git(repository, "fsck") == ""
    assert not (tmp_path / "sprung").exists()


def test_going_back_does_not_write_through_a_link_that_took_a_folders_place(snapshots, tmp_path):
    work = snapshots.workspace
    work.write("js/a.js", b"good")
    good = snapshots.take(1)
    work.remove("js/a.js")
    (tmp_path / "outside").mkdir()
    work.link("js", str(tmp_path / "outside"))
    work.write("new/b.js", b"later")

    assert snapshots.restore(good, 2) == ["js", "js/a.js", "new/b.js"]
    assert snapshots.taken[-1].tree == good.tree
    assert [path.name for path in work.root.iterdir()] == ["js"]
    assert not list((tmp_path / "outside").iterdir())


def test_what_is_played_has_no_link_that_leads_out_and_has_the_packages_it_loads(snapshots, tmp_path):
    work = snapshots.workspace
    (tmp_path / "secret").write_text("x")
    work.write("index.html", b"<script src='node_modules/p/p.js'></script>")
    work.write("node_modules/p/p.js", b"")
    work.link("same.html", "index.html")
    work.link("leak", "../secret")
    work.link("node_modules/leak", "../../secret")
    snapshots.export(snapshots.take(1), tmp_path / "out")
    assert sorted(name for name, _ in Folder(tmp_path / "out").walk()) == [
        "index.html",
        "node_modules/p/p.js",
        "same.html",
    ]


def test_lines_of_game_and_of_tests_are_counted_apart_and_libraries_not_at_all(snapshots):
    for name in ("index.html", "js/latest.js", "tests/a.js", "b.test.js", "smoke_test.py", "vendor/c.js", "d.min.js"):
        snapshots.workspace.write(name, b"a\n\nb\n")
    assert snapshots.lines(snapshots.take(1)) == (4, 6)


def test_a_workdir_is_improved_in_place_and_its_history_keys_and_runs_are_out_of_reach(tmp_path):
    (tmp_path / "game.js").write_text("slow")
    git(tmp_path, "init", "-q")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-qm", "mine")
    (tmp_path / "api").mkdir()
    (tmp_path / "api/.env.local").write_text("KEY=made-up-key")
    history = {path: path.read_bytes() for path in (tmp_path / ".git").rglob("*") if path.is_file()}

    script = [shell("git log --format=%s; ls runs"), call("edit", path="game.js", old="slow", new="fast")]
    script += [
        shell("cat api/.env.local; mv api moved; git add .; rm -rf .git"),
        write(".git/HEAD", "x"),
        call("read", path="api/.env.local"),
    ]
    built = run_build(tmp_path, script, workdir=tmp_path)

    assert built.results[0] == "mine"
    assert (tmp_path / "game.js").read_text() == "fast"
    assert history == {path: path.read_bytes() for path in (tmp_path / ".git").rglob("*") if path.is_file()}
    assert b"made-up-key" not in (built.run.path / "events.jsonl").read_bytes()
    assert git(built.run.path / "snapshots.git", "ls-tree", "-r", "--name-only", "HEAD") == "game.js\n"


def test_a_home_folder_is_not_taken_for_a_project(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    with pytest.raises(UsageError, match="holds more than a project"):
        require_workdir(tmp_path, tmp_path / "runs")


def test_a_large_file_is_kept_only_if_the_game_is_made_of_it(snapshots):
    snapshots.workspace.write("index.html", b"<audio src=music.ogg></audio>")
    for name in ("music.ogg", "runaway.log"):
        snapshots.workspace.write(name, bytes(LARGE))
    first = snapshots.take(1)
    assert sorted(snapshots.files) == ["index.html", "music.ogg"]
    snapshots.workspace.write("music.ogg", b"spoilt")
    snapshots.restore(first, 2)
    assert [(snapshots.workspace.root / name).stat().st_size for name in ("music.ogg", "runaway.log")] == [LARGE] * 2


def test_a_marathons_game_folder_keeps_what_the_user_put_there(tmp_path):
    with start_run(tmp_path, "marathon", "test", Settings()) as run:
        put(work := run.path / "work", {"index.html": "one", "old.js": "", "run.sh": ""})
        (work / "run.sh").chmod(0o755)
        show_standing(run, commit(run, work, 0, "first"))
        put(game := run.path / "game", {"notes.txt": "mine"})
        (game / "run.sh").chmod(0o700)
        (work / "old.js").unlink()
        put(work, {"index.html": "two"})
        show_standing(run, commit(run, work, 1, "second"))
    assert {file.name: file.read_text() for file in game.iterdir()} == {
        "index.html": "two",
        "notes.txt": "mine",
        "run.sh": "",
    }
    assert modes(game)["run.sh"] == "0o100700"
