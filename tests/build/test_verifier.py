from playproof.agent.limits import Limits
from playproof.build.events import Purpose
from playproof.build.gate import describe
from playproof.build.request import BuildRequest
from playproof.build.snapshots import Snapshots
from playproof.build.task import choose_task
from playproof.build.verifier import Verifier, best_version
from playproof.check.results import CheckRequest, Measured, Verdict, check_era
from playproof.config.settings import Settings
from playproof.runs.writer import start_run
from playproof.sandbox.folder import Folder
from tests.building import with_basic_suite


def test_finished_plays_are_adopted_and_smooth_neither_shuts_the_gate_nor_costs_a_version(tmp_path):
    request = BuildRequest(
        task=with_basic_suite(choose_task("x", None)), model="a/b", input="os", limits=Limits(minutes=1)
    )
    (tmp_path / "work").mkdir()
    with start_run(tmp_path / "runs", "build", "test", request) as run:
        snapshots = Snapshots(run, Folder(tmp_path / "work"))
        for turn, smooth in enumerate(["pass", "fail"]):
            snapshots.workspace.write("index.html", smooth.encode())
            asked = CheckRequest(game=f"/moved/{snapshots.take(turn).tree}", suite="basic", input="os")
            with run.child("check", "played before a kill", asked) as child:
                child.log(Verdict(id="loads", status="pass", detail=""))
                child.log(Verdict(id="smooth", status=smooth, detail="9 frames a second."))
                era = check_era(asked.suite, "os")
                child.log(Measured(suite="basic", input="os", score=0, score_max=0, fingerprint=None, era=era))

        verifier = Verifier(run, request, Settings(), snapshots)
        _, slow = (verifier.verify(snapshot, Purpose.GATE) for snapshot in snapshots.taken)

        finding = describe(slow, Purpose.GATE, sees=False)
        assert finding.passed and "FAIL smooth: 9 frames a second." in finding.text
        assert best_version(snapshots, verifier) == snapshots.taken[-1]
        assert len(run.run.children()) == 2
