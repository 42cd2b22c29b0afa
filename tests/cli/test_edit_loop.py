"""`check` as a developer uses it between edits: watching, baselines, reference pictures and a project's own file."""

import json
import signal
import subprocess
import threading

import pytest

from playproof.browser.project import project_folders
from playproof.check.watching import FileWatcher, places_of
from playproof.player.pictures import changed
from tests.checking import COMMAND, check, detail, hear_ctrl_c, playproof, write_page
from tests.dev_server import SYNTAX_ERROR, dev_server

# The block stops at a wall, and `jump` is a name from the project's own file.
PAGE = """<body style="margin:0"><p id="said">Waiting</p><canvas width="900" height="100"></canvas><script>
const pen = document.querySelector("canvas").getContext("2d");
let x = 0, going = false, frames = 0;
onkeydown = () => going = true;
requestAnimationFrame(function frame(now) {
  if (going && x < 400) x += 10;
  if (++frames === 10) console.log(innerWidth, "by", innerHeight, "at", Math.round(frames * 1000 / now));
  pen.clearRect(0, 0, 900, 100);
  pen.fillRect(x, 20, 40, 40);
  if (x === 400) said.textContent = "Arrived";
  requestAnimationFrame(frame);
});</script>"""
WALLED = PAGE.replace("x < 400", "x < 300")
PLAY = ("--suite", "none", "--scenario", "tests")


@pytest.fixture
def project(tmp_path):
    write_page(tmp_path / "dist", PAGE)
    (tmp_path / "package.json").write_text("{}")
    (tmp_path / "playproof.game.toml").write_text('controls = { jump = "space" }')
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/run.scenario").write_text('press jump\nwait 1s\nexpect text "Arrived"\n')
    return tmp_path


def test_a_baseline_shows_the_first_frame_that_differs_and_ci_gets_a_summary(project):
    first = json.loads(playproof(project, "check", "dist", *PLAY, "--json").stdout)
    write_page(project / "dist", WALLED.replace("Waiting", "Waiting</p><p hidden>"))
    done = playproof(project, "check", "dist", *PLAY, "--baseline", first["run"], "--summary", "job.md", "--json")
    now = json.loads(done.stdout)
    [difference] = now["differences"]
    # The page is given 20 frames to load. The block then takes 30 to reach the new wall, and one more to pass it.
    assert (done.returncode, difference["frame"]) == (1, 20 + 30 + 1)
    assert "line 2, `wait 1s`" in difference["detail"]
    before, after = ((project / now["run"] / picture["path"]).read_bytes() for picture in difference["pictures"])
    assert changed(before, after).any()
    assert all(picture["caption"] in (project / now["report"]).read_text() for picture in difference["pictures"])
    assert "| **fail** | ` run ` | `` Line 3, `expect text" in (project / "job.md").read_text()


def test_one_flag_makes_and_renews_pictures_but_only_from_a_sound_play(project):
    (project / "tests/run.scenario").write_text('press jump\nwait 1s\nexpect picture like "shots/end.png"\n')
    picture, update = project / "tests/shots/end.png", ("check", ".", *PLAY, "--update-pictures", "--window", "800x600")
    assert playproof(project, *update).returncode == 0
    first = picture.read_bytes()
    assert first.startswith(b"\x89PNG")
    write_page(project / "dist", WALLED.replace("going = true", "(going = true, missing())"))
    assert (playproof(project, *update).returncode, picture.read_bytes()) == (1, first)
    write_page(project / "dist", WALLED)
    assert (playproof(project, *update).returncode, picture.read_bytes() == first) == (0, False)


def test_the_window_and_the_frame_rate_reach_the_game_and_the_era(project):
    done = playproof(project, "check", "dist", *PLAY, "--window", "800X600", "--fps", "50", "--json")
    result = json.loads(done.stdout)
    assert result["logs"][0]["console"] == ["[log] 800 by 600 at 50"]
    assert (result["era"]["facts"]["window"], result["era"]["facts"]["fps"]) == ("800x600", 50)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["dist", "--window", "big"], "is not a window"),
        (["dist", "--fps", "0"], "from 1 to 360"),
        (["dist", "--update-pictures"], "needs --scenario"),
        (["dist", "--scenario", "out.scenario", "--update-pictures"], "outside the scenario's folder"),
        (["nowhere", "--watch"], "does not exist"),
        (["dist", "--watch", "--suite", "big"], "Input should be"),
    ],
)
def test_bad_input_ends_the_command_before_any_play(project, arguments, cause):
    (project / "out.scenario").write_text('expect picture like "../escaped.png"')
    done = playproof(project, "check", *arguments)
    assert (done.returncode, cause in done.stderr, (project / "runs").exists()) == (2, True, False)


def test_a_watch_checks_again_after_each_save_and_outlives_a_mistake(project):
    with subprocess.Popen(
        [*COMMAND, "check", ".", *PLAY, "--watch", "--junit", "results.xml"],
        cwd=project,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=hear_ctrl_c,
    ) as watch:

        def next_round():
            return "".join(iter(lambda: next(watch.stdout), "Watching for changes. Press Ctrl-C to stop.\n"))

        try:
            assert "pass         run" in next_round()
            (project / "tests/new.scenario").write_text("prss space")
            assert "tests/new.scenario changed.\nerror: tests/new.scenario, line 1" in next_round()
            (project / "tests/new.scenario").unlink()
            next_round()
            write_page(project / "dist", WALLED)
            assert "dist/index.html changed.\nfail         run" in next_round()
        finally:
            watch.send_signal(signal.SIGINT)
    assert watch.returncode == 1


def test_a_dev_servers_watch_is_on_the_projects_own_files(project, monkeypatch):
    for folder in ("src", "node_modules", "runs", ".git"):
        (project / folder).mkdir()
    monkeypatch.chdir(project / "tests")
    files = FileWatcher(places_of("http://localhost:5173/"), [project / "runs"])
    for name in ("node_modules/a.js", "runs/a.json", ".git/index", "src/.main.ts.swp", "vite.log"):
        (project / name).touch()
    threading.Timer(0.3, (project / "src/main.ts").touch).start()
    assert files.wait() == [project / "src/main.ts"]


def test_only_a_server_on_this_machine_is_taken_to_serve_the_project_here(project, monkeypatch):
    monkeypatch.chdir(project)
    assert project_folders("http://localhost:5173/") == [project]
    assert project_folders("https://localhost.example.com/") == []


def test_a_compile_error_fails_loads_as_what_it_is(tmp_path):
    with dev_server(SYNTAX_ERROR) as server:
        result, _ = check(tmp_path, server.url, only=["loads"])
    assert detail(result, "loads").startswith("The dev server could not compile src/main.ts:7:22")
