import pytest

from playproof.runs.records import Event, Record
from playproof.runs.writer import reopen_run, start_run


class Order(Record):
    size: int = 1


class Baked(Event):
    TYPE = "test.baked"

    order: Order
    loaf: str


def bake(run, loaf, order):
    return run.once(Baked, lambda: Baked(order=order, loaf=loaf), order=order).loaf


def test_a_step_is_done_once_for_its_key_and_not_again_after_a_resume(tmp_path):
    with start_run(tmp_path, "test", "once", Order()) as run:
        assert [bake(run, "rye", Order()), bake(run, "oat", Order()), bake(run, "oat", Order(size=2))] == [
            "rye",
            "rye",
            "oat",
        ]
    with reopen_run(run.run) as resumed:
        assert bake(resumed, "corn", Order()) == "rye"
        assert resumed.recall(Baked, loaf="corn") is None
    assert [each.loaf for each in run.run.events(Baked)] == ["rye", "oat"]


def test_a_step_that_fails_is_not_logged_and_is_done_again(tmp_path):
    with start_run(tmp_path, "test", "once", Order()) as run:
        with pytest.raises(ZeroDivisionError):
            run.once(Baked, lambda: 1 / 0)
        assert bake(run, "rye", Order()) == "rye"
