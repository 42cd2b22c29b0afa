from pathlib import Path

import pytest

from playproof.build.others.adapter import Adapter
from playproof.config.datafiles import read_toml
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.play.doom.missions.mission import Mission

DEPOT = (Path(__file__).parents[1] / "play/depot.toml").read_text("utf-8")


@pytest.mark.parametrize(
    ("shape", "text", "cause"),
    [
        (Settings, "seed = 1\nlabel = \u201cq4\u201d\n", "line 2.*curly quotes"),
        (Settings, 'label = "q4\u201d\nseed = 1', "curly quotes"),
        (Settings, 'label = "q4\u201d', "curly quotes"),
        (Adapter, 'command = [\n  "a",\n  \u2018b\u2019,\n]', "line 3.*curly quotes"),
        (Settings, "seed\xa0= 1", "no-break space"),
        (Settings, 'label = "it\u2019s" 4', r"column \d+\)\.$"),
        (Settings, r'runs = "C:\Users\me"', "single quotes"),
        (Settings, "label = True", "small letters"),
        (Settings, "temperature = 0,7", "decimal point"),
        (Settings, "```toml\nseed = 1\n```", "Markdown fence"),
        (Settings, "seed: 1", "name = value"),
        (Settings, "model = llamacpp/qwen", "double quotes"),
        (Settings, "MAX_TURNS = 3", "'max_turns'. Capital and small letters differ"),
        (Mission, DEPOT.replace("from =", "From =", 1), "'from'. Capital"),
        (Mission, DEPOT.replace("theme =", "Theme =", 1), "'theme'. Capital"),
        (Mission, DEPOT.replace("theme =", "them =", 1), "Did you mean 'theme'"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_message_names_the_cause(tmp_path, shape, text, cause):
    (file := tmp_path / "file.toml").write_text(text, "utf-8")
    with pytest.raises(UsageError, match=cause):
        read_toml(file, shape)
