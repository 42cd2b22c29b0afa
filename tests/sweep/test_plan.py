from unittest.mock import patch

from playproof.play.doom.missions import assignment
from tests.sweeping import plan


def test_a_mission_is_compiled_once_for_all_its_entrants(tmp_path):
    assignment._compiled.cache_clear()
    with patch.object(assignment, "compile_mission", wraps=assignment.compile_mission) as compiling:
        jobs = plan(tmp_path, 'level = "bunker"\nseeds = 1\n[grid]\nplayer = ["rush", "random", "explorer"]').jobs
    assert (len(jobs), compiling.call_count) == (3, 1)
