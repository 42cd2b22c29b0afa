import pytest

from playproof.config.settings import load_settings
from playproof.errors import UsageError


@pytest.fixture
def toml(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "playproof.toml"


def test_flags_beat_the_environment_which_beats_a_file_saved_on_windows(toml, monkeypatch):
    toml.write_bytes('seed = 1\r\nlabel = "file"\r\nmodel = "ollama/file"\r\n'.encode("utf-8-sig"))
    monkeypatch.setenv("PLAYPROOF_SEED", "2")
    monkeypatch.setenv("PLAYPROOF_LABEL", "environment")
    settings = load_settings(seed=0, label=None)
    assert (settings.seed, settings.label, settings.model) == (0, "environment", "ollama/file")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"max_truns = 3", "playproof.toml: unknown setting 'max_truns'. Did you mean 'max_turns'"),
        (b"minutes = -1", "'minutes' cannot be -1"),
        (b"seed = ", "not valid TOML"),
        ("seed = 1".encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_wrong_file_names_the_cause_and_the_mend(toml, content, message):
    toml.write_bytes(content)
    with pytest.raises(UsageError, match=message):
        load_settings()


def test_a_misspelt_variable_is_not_ignored(toml, monkeypatch):
    monkeypatch.setenv("PLAYPROOF_MODLE", "x")
    with pytest.raises(UsageError, match=r"PLAYPROOF_MODLE.*'model'"):
        load_settings()
