"""One marathon, with a real browser, git and HTTP, which is killed once in each phase."""

import json
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest
from dulwich.repo import Repo

from playproof.agent.events import CallEnded
from playproof.marathon.ledger import Ledger
from playproof.runs.folder import Run
from tests.building import DONE, shell
from tests.checking import COMMAND, playproof
from tests.flat import QUICK_PROOFS, write_flat_game
from tests.judging import attempts, role_of, scripted_judge, system_of
from tests.model_server import MODEL, ModelServer, Raw

RUBRIC = Path(__file__).with_name("rubric.toml")
PHASES = {"panel", "planner", "builder", "inspection", "tester", "pricer", "adversary"}


def faults(*names):
    return f"echo 'export default {json.dumps(dict.fromkeys(names, True))};' > faults.js"


class Script:
    def __init__(self, folder):
        self.folder, self.process, self.answered, self.killed = folder, None, [], set()
        self.judge = scripted_judge(planner=self.plan, builder=self.build, tester=self.test)

    @property
    def ledger(self):
        return Ledger.read(Run.open(next(self.folder.glob("runs/*marathon*"))))

    @property
    def round(self):
        return len(self.ledger.rows)

    def plan(self, request):
        claims = {1: ["restart"], 3: ["win"], 4: ["win", "art"]}.get(self.round, [])
        lanes = [{"title": f"work {self.round}", "brief": "Do it.", "features": claims}]
        return json.dumps(
            {"campaign": "Restart, then the goal.", "lanes": lanes, "forecast": 0.9 if self.round > 4 else 5}
        )

    def build(self, request):
        if request.messages[-1]["role"] == "tool" and self.round == 4:
            return "It is done.\n```scenario win\n" + QUICK_PROOFS["win"] + "\n```"
        if request.messages[-1]["role"] == "tool" or self.ledger.under_way[-1].TYPE == "marathon.diagnosed":
            return DONE
        ratchet = self.ledger.run.path / "ratchet"
        wrecking = f"{faults('goal_unreachable', 'dead_restart')}; rm {ratchet}/restart.scenario"
        return shell({1: faults("goal_unreachable"), 2: wrecking, 4: faults()}.get(self.round, "true"))

    def test(self, request):
        name = {0: "run", 1: "restart"}.get(self.round)
        return attempts({name: QUICK_PROOFS[name]} if name else {}, request)

    def __call__(self, request):
        role = "pricer" if "pricer" in system_of(request) else role_of(request)
        if role not in self.killed and self.round == (0 if role == "panel" else 1):
            self.killed.add(role)
            self.process.kill()
            return Raw.json(500, {})
        self.answered.append((self.round, role, request.raw))
        return self.judge(request)

    def kill_while_inspecting(self):
        while "inspection" not in self.killed:
            logs = [log.read_text() for log in self.folder.glob("runs/*/events.jsonl")]
            if any('"type":"marathon.built","data":{"round":2' in log for log in logs):
                self.killed.add("inspection")
                self.process.kill()
            time.sleep(0.2)

    def see_through(self, *arguments):
        while self.killed != PHASES:
            self.process = subprocess.Popen([*COMMAND, "marathon", *map(str, arguments)], cwd=self.folder)
            assert self.process.wait() == -signal.SIGKILL
            arguments = ["resume"]
        done = playproof(self.folder, "marathon", *arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)


@pytest.mark.timeout(900)
def test_four_rounds(tmp_path):
    game = write_flat_game(tmp_path / "game", "platformer", "goal_unreachable", "dead_restart")
    script = Script(tmp_path)
    threading.Thread(target=script.kill_while_inspecting, daemon=True).start()
    with ModelServer(script, keep=False) as server:
        given = ["--from", game, "--rubric", RUBRIC, "--model", f"vllm/{MODEL}", "--base-url", server.url]
        first = script.see_through("start", *given, "--rules", "none", "--rounds", 3, "--panel-every", 4)
        assert [(line["score"], line["outcome"]) for line in first["rounds"]] == [
            (37.5, "kept"),
            (56.2, "kept"),
            (56.2, "rolled_back"),
            (56.2, "kept"),
        ]
        assert (first["stopped"]["rule"], first["ratchet"], first["unprotected"]) == (
            "rounds",
            ["run", "restart"],
            ["art"],
        )
        assert [each["feature"] for each in first["rounds"][3]["refused"]] == ["win"]
        assert [each["round"] for each in first["reviews_owed"]] == [1, 3]
        noted = playproof(tmp_path, "marathon", "note", "--finding", "Running stutters.", "--feature", "run")
        assert noted.returncode == 0, noted.stderr
        last = script.see_through("resume", "--rounds", 9, "--plateau-rounds", 9)

    ledger, run = script.ledger, script.ledger.run
    assert (last["stopped"]["rule"], len(last["rounds"]), last["score"], last["standing"]) == (
        "forecast",
        5,
        56.2,
        "waypoint",
    )
    assert run.scores()[-1].text == "56.2 waypoint"

    fallen = ledger.rows[2]
    assert [each.id for each in fallen.inspection.regressions] == ["restart"]
    assert "dead_restart" in (run.path / fallen.game / "faults.js").read_text()
    assert "No such file" in run.child(fallen.lanes[0].build).events(CallEnded)[0].text
    assert (run.path / "ratchet/restart.scenario").is_file()
    repair = next(raw for number, role, raw in script.answered if number == 2 and b"+export default" in raw)
    assert b"turn 1 of lane 1" in repair
    with Repo(run.path / "snapshots.git") as history:
        assert b"Round 2: go back to 1\n" in [entry.commit.message for entry in history.get_walker()]

    assert "tester" not in [role for number, role, _ in script.answered if number == 4], "replays need no model"
    assert [role for number, role, _ in script.answered if number == 4].count("panel") == 3
    assert ledger.rows[4].plan.lanes[0].findings == (1,)
    assert (ledger.rows[4].panel.marks["run"], ledger.rows[4].judged, ledger.rows[4].score) == (3, 75, 56.2)

    assert script.killed == PHASES
    assert len(script.answered) == len(set(script.answered)) == last["spent"]["requests"]
    assert "WORLD DRIFT" not in (report := (run.path / "report.html").read_text())
    assert "Regression in restart" in report
