import json

import cv2
import numpy as np
import pytest

from playproof.agent.events import CallEnded
from playproof.agent.tools.syntax import first_problem
from tests.building import call, run_build, shell, write
from tests.model_server import Call, Say


def test_a_server_left_in_the_background_does_not_hang_the_shell_and_lasts_between_calls(tmp_path):
    script = [shell("(while sleep 0.05; do echo >> beats; done) & echo started"), shell("rm -f beats; sleep 0.3; ls")]
    assert run_build(tmp_path, script).results == ["started", "beats"]


def test_a_time_out_keeps_the_output_so_far_and_ends_the_command(tmp_path):
    script = [shell("echo early; (sleep 0.6; touch late) & wait", timeout=0.3), shell("sleep 0.6; ls")]
    stopped, listing = run_build(tmp_path, script).results
    assert stopped.startswith("early\n[Stopped after 0.3 s")
    assert "late" not in listing


def test_a_background_job_gives_only_its_new_output_and_can_be_stopped(tmp_path):
    script = [shell("echo one; until [ -e go ]; do sleep 0.02; done; echo two; sleep 99", background=True)]
    script += [shell("touch go; sleep 0.3"), call("job", job=1, stop=True), call("job", job=9)]
    first, _, second, missing = run_build(tmp_path, script).results
    assert first == "one\n[Running as job 1.]"
    assert second == "two\n[Job 1 is stopped.]"
    assert missing == "There is no job 9. Running: none."


def test_long_output_shows_its_two_ends_and_is_kept_in_a_file(tmp_path):
    long, middle = run_build(
        tmp_path, [shell("seq 99999"), call("read", path="/tmp/jobs/1.log", offset=5000, limit=1)]
    ).results
    assert long.startswith("1\n2\n") and long.endswith("99999") and len(long) < 17_000
    assert "The whole output is in /tmp/jobs/1.log" in long
    assert middle.startswith("5000\t5000\n")


def test_output_that_is_not_text_does_not_crash_the_run(tmp_path):
    script = [shell(r"printf 'a\xff\0\033[31mb'; touch $'bad\xff.js'; exit 3"), shell("echo '}' > $'bad\\xff.js'")]
    odd, checked = run_build(tmp_path, script, "syntax").results
    assert odd == "a\ufffd\ufffdb\n[Exit status 3.]"
    assert "Syntax error in bad" in checked


def test_a_pattern_kill_does_not_hit_the_command_that_ran_it(tmp_path):
    assert run_build(tmp_path, [shell("pkill -f my-own-server.js; echo alive")]).results == ["alive"]


def test_an_edit_that_misses_shows_the_nearest_lines_and_changes_nothing(tmp_path):
    source = "function jump() {\n    speed = 8;\n}\nfunction fall() {\n    speed = 8;\n}\n"
    script = [
        write("a.js", source),
        call("edit", path="a.js", old="function fall() {\n    speed = 9;", new=""),
        call("edit", path="a.js", old="function jump() {\n  speed = 8;", new=""),
        call("edit", path="a.js", old="speed = 8", new=""),
    ]
    built = run_build(tmp_path, script)
    assert built.results[1].endswith("The nearest match:\n4\tfunction fall() {\n5\t    speed = 8;")
    assert "differ only in white space:\n1\t" in built.results[2]
    assert "2 times" in built.results[3]
    assert (built.workspace / "a.js").read_text() == source


def test_an_edit_keeps_windows_line_endings_and_odd_bytes(tmp_path):
    script = [
        shell(r"printf 'a\r\nb\r\n\xe9\r\n' > f"),
        call("edit", file_path="f", old_string="a\nb", new_string="c\nd"),
    ]
    assert (run_build(tmp_path, script).workspace / "f").read_bytes() == b"c\r\nd\r\n\xe9\r\n"


def test_reading_again_says_unchanged_until_the_file_changes(tmp_path):
    read = call("read", path="/workspace/a.txt")
    results = run_build(tmp_path, [write("a.txt", "one"), read, read, write("a.txt", "two"), read]).results
    assert (results[1], results[4]) == ("1\tone", "1\ttwo")
    assert "unchanged" in results[2]


def test_a_picture_reaches_the_model_at_a_bounded_size(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    cv2.imwrite(str(project / "shot.png"), np.full((100, 4000, 3), 90, np.uint8))
    built = run_build(tmp_path, [call("read", path="shot.png")], workdir=project)
    kept = built.run.events(CallEnded)[0].images[0].path
    assert cv2.imread(str(built.run.path / kept)).shape == (32, 1280, 3)
    assert "data:image/jpeg;base64" in json.dumps(built.requests[-1].body)


def test_file_tools_do_not_follow_the_agents_links_out_of_the_workspace(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("hidden words")
    script = [shell(f"ln -s {secret} leak; ln -s {tmp_path} up"), call("read", path="leak"), write("leak", "x")]
    script += [write("up/new", "x"), call("read", path="../run.json"), call("read", path=str(secret))]
    built = run_build(tmp_path, script)
    assert all(result.failed for result in built.run.events(CallEnded)[1:])
    assert secret.read_text() == "hidden words" and not (tmp_path / "new").exists()
    assert b"hidden words" not in built.requests[-1].raw


def test_a_wrong_call_is_a_result_that_says_how_to_mend_it(tmp_path):
    cut = Say(calls=[Call("write", '{"path": "a.js", "content": "let')], cut_off=True)
    built = run_build(tmp_path, [call("shel"), call("write", path="a.js"), call("read", path="."), cut])
    assert "Did you mean 'shell'" in built.results[0]
    assert "content: Field required" in built.results[1]
    assert "Is a directory" in built.results[2]
    assert built.run.events(CallEnded)[3].failed and not list(built.workspace.iterdir())


@pytest.mark.parametrize(
    ("language", "source", "line"),
    [
        (".js", "let a = 1;\nlet b = [1, 2;\n", 2),
        (".js", "class A { #x = 1_000n; static { a ??= b?.c } }\nawait import('./x.js');", None),
        (".html", "<p>\n<script type=module>\nlet a;\nlet b = ;\n</script>", 4),
        (".html", "<script type=importmap>{\n'a': 1}</script>", 2),
        (".html", "<style>\na { color red }</style>", 2),
        (".html", "<body>\n<script>\nlet a;", 2),
        (".html", "<script type='x-shader/x-vertex'>void main() { vec3 a; }</script><p>a < b", None),
        (".css", "a { b: c }\nd { e: f;\ng { h: i }", 2),
        (".css", "@media (width >= 600px) { a { &:hover { --b:; } } } @keyframes k { 33.3% { a: b } }", None),
        (".json", '{"a": 1,\n}', 2),
        (".py", "x = 1\ndef f(:\n", 2),
    ],
)
def test_syntax_errors_are_found_at_their_line_and_modern_code_is_left_alone(language, source, line):
    problem = first_problem(language, source.encode())
    assert (problem.line if problem else None) == line
