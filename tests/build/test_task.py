import pytest

from playproof.build.task import choose_task
from playproof.errors import UsageError


def test_minecraft_is_the_one_line_the_static_files_rule_and_150_minutes():
    task = choose_task(None, "minecraft")
    assert task.prompt.startswith("Build a Minecraft clone that runs in the browser.\n")
    assert "static files" in task.prompt
    assert (task.suite, task.minutes) == ("voxel", 150)


def test_a_free_prompt_is_scored_by_gameplay_and_is_not_a_template():
    task = choose_task("a {{ snake }} game", None)
    assert task.suite == "gameplay"
    assert task.prompt.startswith("a {{ snake }} game\n")


def test_a_task_folder_saved_on_windows_works(tmp_path):
    (tmp_path / "prompt.md").write_bytes("\ufeffBaue ein Spiel.\r\nSchön.\r\n".encode())
    (tmp_path / "task.toml").write_bytes(b'\xef\xbb\xbfsuite = "voxel"\r\nminutes = 5\r\n')
    task = choose_task(None, str(tmp_path))
    assert task.prompt.startswith("Baue ein Spiel.\nSchön.\n")
    assert (task.suite, task.minutes) == ("voxel", 5)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "has no prompt.md"),
        ({"prompt.md": " \n"}, "is empty"),
        ({"prompt.md": "x", "task.toml": "minuts = 3"}, "Did you mean 'minutes'"),
        ({"prompt.md": "x", "task.toml": "suite = 'easy'"}, "Input should be 'voxel'"),
    ],
)
def test_a_bad_task_folder_names_the_cause(tmp_path, files, message):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(UsageError, match=message):
        choose_task(None, str(tmp_path))
