import json

from playproof.build.task import choose_task
from playproof.proofs.status import requirement_statuses
from tests.building import DONE, call, run_build, then_done, with_basic_suite, write
from tests.flat import PROOFS, QUICK_PROOFS, write_flat_game
from tests.judging import role_of, scripted_judge
from tests.model_server import Raw

PRINTS = """<canvas id=c width=1280 height=720></canvas><script>
const pen = c.getContext("2d"); let won = false, x = 0;
onkeydown = (event) => event.code === "Space" ? won = true : x += 20;
(function frame() {
  pen.fillStyle = "#246"; pen.fillRect(0, 0, 1280, 720);
  pen.fillStyle = "#fd2"; pen.fillRect(100 + x, 500, 40, 40); pen.fillRect(0, 540, 1280, 30);
  pen.font = "60px serif"; if (won) pen.fillText("You win", 500, 200);
  requestAnimationFrame(frame);
})();</script>"""


def task(folder, *lines):
    (folder / "list.md").write_text("\n".join(lines))
    return with_basic_suite(choose_task("Make a platformer.", None, folder / "list.md"))


def writes(folder, *faults):
    return [write(file.name, file.read_text()) for file in write_flat_game(folder, "platformer", *faults).iterdir()]


def prove(name, scenario=None):
    return call("prove", requirement=name, scenario=scenario or QUICK_PROOFS[name])


def statuses(built):
    return {each.id: each.status for each in requirement_statuses(built.run)}


def test_printing_you_win_proves_no_win(tmp_path):
    attempts = [
        'press space\nexpect text "You win"',
        "press space\nexpect picture changed",
        'wait 1s\nexpect no text "x"',
    ]
    script = [write("index.html", PRINTS), *(prove("win", text) for text in attempts)]
    judge = scripted_judge(builder=then_done(script))
    built = run_build(tmp_path, judge, "proofs", "gate", task=task(tmp_path, "win: Reaching the flag wins."))
    assert ["text proves only text" in result for result in built.results[1:]] == [True, True, False], built.results
    assert "It has no input" in built.results[3]
    assert (statuses(built), built.run.scores()[-1].value) == ({"win": "unproved"}, 100)
    said = "win: Reaching the flag wins. Your last proof of it is refused. It has no input"
    assert [said in told for told in built.told("gate")] == [True, True]
    assert "It has no input" in requirement_statuses(built.run)[0].detail


def test_a_judge_who_sees_only_the_requirement_the_inputs_and_the_frames_can_refuse(tmp_path):
    script = [*writes(tmp_path / "game"), prove("win", PROOFS["platformer"]["run"])]
    judge = scripted_judge(shown=False, builder=then_done(script))
    built = run_build(tmp_path, judge, "proofs", task=task(tmp_path, "win: Reaching the flag wins."))
    [asked] = [request for request in built.requests if role_of(request) == "confirmer"]
    assert "Reaching the flag wins." in asked.last_text
    assert "key: hold right 0.3s" in asked.last_text and "something red moved right 50" in asked.last_text
    assert (b"data:image" in asked.raw, b"kit.js" in asked.raw) == (True, False)
    assert ("A judge did not see it" in built.results[-1], statuses(built)) == (True, {"win": "unproved"})


def test_a_drafted_list_is_frozen_and_a_broken_proof_is_traced_to_its_change(tmp_path):
    drafted = json.dumps({"game": True, "requirements": [{"id": "restart", "text": "R starts again."}]})
    broken, mended = (write("faults.js", f"export default {{ dead_restart: {on} }};") for on in ("true", "false"))
    script = [
        *writes(tmp_path / "game"),
        prove("restart"),
        write("a.txt", "a"),
        broken,
        write("b.txt", "b"),
        DONE,
        mended,
    ]
    built = run_build(tmp_path, scripted_judge(builder=then_done(script), drafter=lambda _: drafted), "proofs", "gate")
    [told] = built.told("gate")
    assert "at turn 7, broke it" in told
    assert ("+export default { dead_restart: true }" in told, "a.txt" in told) == (True, False)
    assert statuses(built) == {"restart": "proved"}
    assert (built.run.path / "requirements.md").read_text() == "- restart: R starts again.\n"
    assert (built.run.path / requirement_statuses(built.run)[0].scenario).is_file()


def test_with_no_judge_that_can_see_a_proof_is_unconfirmed(tmp_path):
    judge = scripted_judge(builder=then_done([*writes(tmp_path / "game"), prove("run")]))
    refusal = Raw.json(400, {"error": {"message": "image input is not supported"}})
    built = run_build(
        tmp_path,
        lambda ask: refusal if b"data:image" in ask.raw else judge(ask),
        "proofs",
        task=task(tmp_path, "run: It runs."),
    )
    assert statuses(built) == {"run": "unconfirmed"}
