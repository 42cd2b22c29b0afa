import json

import pytest

from tests.public import versions


def test_no_code_that_decides_a_result_has_changed_without_its_version_being_weighed():
    assert versions.current() == json.loads(versions.PINNED.read_text()), versions.__doc__


@pytest.mark.parametrize(
    ("changed", "noticed"), [("LEAST_TURN = 6\n", True), ('"""Why."""\nLEAST_TURN = 5  # Degrees.\n', False)]
)
def test_a_new_threshold_is_noticed_and_a_new_comment_is_not(tmp_path, changed, noticed):
    def pin(text, version):
        (tmp_path / "look.py").write_text(text)
        return {"SCORER_VERSION": {"version": version, "code": versions.digest(["."], tmp_path)}}

    was = pin("LEAST_TURN = 5\n", 1)
    assert bool(versions.unraised(was, pin(changed, 1))) is noticed
    assert versions.unraised(was, pin(changed, 2)) == []
