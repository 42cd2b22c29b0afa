import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from playproof.errors import HarnessError, UsageError
from playproof.runs.folder import Run
from playproof.runs.listing import find_run, list_runs
from playproof.runs.records import ChildStarted, Conditions, Event, Record, Score
from playproof.runs.writer import reopen_run, start_run


class Said(Event):
    TYPE = "test.said"
    text: str


def start(folder, subject="a game"):
    return start_run(folder, "check", subject, Record())


def score(value):
    return Score(
        value=value, value_max=value, era=Conditions(name="e", facts={}), entrant=Conditions(name="m", facts={}), seed=0
    )


def test_a_torn_last_line_is_passed_over_and_the_next_writer_carries_on_the_numbers(tmp_path):
    with start(tmp_path) as writer:
        writer.log(Said(text="one\u2028line"))
    with (writer.path / "events.jsonl").open("ab") as log:
        log.write(b'{"n":3,"at":"20')
    assert writer.run.events(Said) == [Said(text="one\u2028line")]
    with reopen_run(writer.run) as again:
        again.log(Said(text="two"))
    assert [entry.n for entry in writer.run.entries()] == [1, 2, 3, 4]


def test_a_second_writer_is_refused_while_the_first_is_alive(tmp_path):
    with start(tmp_path) as writer:
        assert writer.run.ending().status == "running"
        with pytest.raises(UsageError, match="Another process"), reopen_run(Run.open(writer.path)):
            pass
    assert writer.run.ending().status == "finished"


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt(), "interrupted"), (HarnessError("down"), "fault")])
def test_a_run_that_is_cut_short_says_how(tmp_path, error, status):
    with pytest.raises(type(error)), start(tmp_path) as writer:
        raise error
    assert writer.run.ending().status == status


def test_a_run_opens_whole_after_being_moved(tmp_path):
    with start(tmp_path / "here") as parent, parent.child("check", "inner", Record()) as child:
        child.log(Said(text=child.keep(b"picture", ".jpg")))
    inner = Run.open(shutil.move(parent.path, tmp_path / "there")).children()[0]
    assert (inner.path / inner.events(Said)[0].text).read_bytes() == b"picture"


def test_a_list_shows_the_latest_score_and_names_what_it_cannot_open(tmp_path):
    with start(tmp_path, "../<odd> name") as good:
        good.score(score(10))
        good.score(score(20))
    with start(tmp_path) as newer:
        header = newer.path / "run.json"
        header.write_text(json.dumps(json.loads(header.read_text()) | {"format": 99}))
    rows, problems = list_runs(tmp_path)
    assert [(row.run.parent, row.score) for row in rows] == [(tmp_path, 20)]
    assert [each.value for each in good.run.scores()] == [10, 20]
    assert "format 99. Upgrade" in problems[0]


def test_an_era_is_its_facts_and_not_their_order_or_its_name():
    era = Conditions(name="a", facts={"suite": "voxel", "input": "os"})
    assert era.id == Conditions(name="b", facts={"input": "os", "suite": "voxel"}).id
    assert era.id != Conditions(name="a", facts={"suite": "voxel", "input": "synthetic"}).id


FILL_THE_DISK = """
import resource, signal, sys
from pathlib import Path
from playproof.errors import HarnessError
from tests.runs.test_run_folder import Said, start

signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
try:
    with start(Path(sys.argv[1])) as writer:
        writer.log(Said(text="before"))
        resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]), -1))
        writer.log(Said(text="x" * 5000))
except HarnessError as error:
    print(error)
"""


@pytest.mark.parametrize(("room", "status"), [(2000, "fault"), (150, "interrupted")])
def test_a_disk_that_fills_in_the_middle_of_a_line_loses_nothing_before_it(tmp_path, room, status):
    said = subprocess.check_output([sys.executable, "-c", FILL_THE_DISK, tmp_path, str(room)], text=True)
    assert "Cannot write" in said
    [row], problems = list_runs(tmp_path)
    assert (row.status, problems) == (status, [])
    with reopen_run(Run.open(row.run)) as again:
        again.log(Said(text="after"))
    assert [each.text for each in again.run.events(Said)] == ["before", "after"]
    numbers = [entry.n for entry in again.run.entries()]
    assert numbers == list(range(1, len(numbers) + 1))


def test_a_log_cut_at_any_byte_keeps_every_record_that_is_whole(tmp_path):
    with start(tmp_path) as writer:
        writer.log(Said(text="é{}"))
    log = writer.path / "events.jsonl"
    content = log.read_bytes()
    for cut in range(len(content) + 1):
        log.write_bytes(content[:cut])
        whole = content[: cut + 1].count(b"\n")
        assert len(list(writer.run.entries())) == whole
        with reopen_run(writer.run):
            pass
        assert [entry.n for entry in writer.run.entries()] == list(range(1, whole + 2))


def test_threads_that_log_at_once_get_a_number_each(tmp_path):
    with start(tmp_path) as writer, ThreadPoolExecutor(4) as threads:
        list(threads.map(writer.log, [Said(text="x")] * 400))
    assert [entry.n for entry in writer.run.entries()] == list(range(1, 402))


def test_a_child_outside_the_run_is_not_followed(tmp_path):
    with start(tmp_path) as other, start(tmp_path) as writer:
        writer.log(ChildStarted(kind="check", path=f"../{other.run.id}"))
    with pytest.raises(UsageError, match="damaged"):
        writer.run.children()


def test_runs_are_found_in_folders_and_a_copy_counts_once(tmp_path):
    with start(tmp_path / "alice/night") as run, start(tmp_path / ".staged"):
        run.score(score(10))
    shutil.copytree(tmp_path / "alice", tmp_path / "alice again")
    rows, problems = list_runs(tmp_path)
    assert [row.id for row in rows] == [run.run.id]
    assert "is a copy of alice/night/" in problems[0]
    assert find_run(run.run.id, tmp_path).header == run.run.header
