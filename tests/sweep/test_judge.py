import json

from tests.building import GOOD_PAGE
from tests.judging import scripted_judge
from tests.model_server import MODEL, ModelServer, Raw
from tests.paid_model import PAID, charged, paid_server
from tests.sweeping import board, statuses, sweep, swept


def test_a_missing_judge_run_is_made_up_without_the_builders_server(tmp_path):
    def grade(request):
        if request.number == 0:
            return Raw.json(400, {"error": {"message": "broken"}})
        return charged(1, scripted_judge()(request))

    with paid_server(grade) as judge:
        with ModelServer([f"```html\n{GOOD_PAGE}\n```"]) as builder:
            text = 'task = "./rover"\nagent = "one-shot"\nseeds = 1\nretries = 0\n'
            text += f'model = "vllm/{MODEL}"\nbase_url = "{builder.url}"\n'
            text += f'[judge]\nmodel = "{PAID}"\nbase_url = "{judge.url}"\nrubric = "none"\nseeds = 1\n'
            (tmp_path / "rover").mkdir()
            (tmp_path / "rover/prompt.md").write_text("A rover game.")
            (tmp_path / "rover/task.toml").write_text('suite = "basic"')
            first = sweep(tmp_path, text)
        assert (first.returncode, statuses(json.loads(first.stdout))) == (3, ["failed"])
        second = swept(tmp_path, text)
    assert (statuses(second), second["cost"], len(judge.requests)) == (["done"], 2, 3)
    found = board(tmp_path)
    [row] = found["tables"][0]["rows"]
    assert (row["score"]["n"], [grade["mean"] for grade in row["grades"].values()]) == (1, [6.25])
    assert (found["missing"], found["problems"]) == ([], [])
    assert swept(tmp_path, text, "--dry-run")["jobs"] == []
    [job] = swept(tmp_path, text.replace(PAID, "vllm/other"), "--dry-run")["jobs"]
    assert job["name"].endswith("(its judge)")
    [job] = swept(tmp_path, f'{text}panel = ["vllm/other"]', "--dry-run")["jobs"]
    assert job["name"].endswith("(its judge)")
