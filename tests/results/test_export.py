import json
import shutil
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import pytest

from playproof.runs.listing import read_runs
from tests.building import DONE, GOOD_PAGE, call, run_build
from tests.checking import playproof, write_page
from tests.model_server import ModelServer
from tests.stored import unpack

FORMS = ("site", "bundle", "atif", "csv", "scores", "json", "markdown")
SECRET = "DATABASE_PASSWORD=correct-horse"


@pytest.fixture
def runs(tmp_path):
    return unpack(tmp_path / "runs")


def export(folder, form, *more):
    """Gives what was said, and the content of every file that was written, with git's objects unpacked."""
    done = playproof(folder, "export", form, "--out", out := folder / f"{form}.out", *more)
    assert done.returncode == 0, done.stderr
    if form == "bundle":
        with zipfile.ZipFile(out) as bundle:
            files = {name: bundle.read(name) for name in bundle.namelist()}
    else:
        files = {str(it.relative_to(folder)): it.read_bytes() for it in (out, *out.rglob("*")) if it.is_file()}
    for name in files:
        with suppress(zlib.error):
            files[name] = zlib.decompress(files[name])
    return done.stderr, files


def holding(files, text):
    return [name for name, content in files.items() if str(text).encode() in content or str(text) in name]


@pytest.mark.parametrize("form", ["site", "bundle"])
def test_what_lay_beside_a_stored_game_is_not_published(tmp_path, runs, form):
    for page in list((tmp_path / "runs").rglob("index.html")):
        (page.parent / "prod.env").write_text(SECRET)
        (page.parent / "project-4711.json").write_text(json.dumps({"private_key": SECRET}))
    _, files = export(tmp_path, form)
    assert holding(files, SECRET) == []
    assert sum(name.endswith("/kit.js") for name in files) >= 5


def test_a_project_that_was_improved_is_published_without_its_other_files(tmp_path):
    project = write_page(tmp_path / "clients/acme", GOOD_PAGE, deploy_txt=f"host = db.internal\n{SECRET}\n")
    script = [call("read", path="deploy.txt"), call("read", path="index.html")]
    assert SECRET in run_build(tmp_path, script, workdir=project).results[0]
    for form in ("site", "bundle", "atif"):
        _, files = export(tmp_path, form)
        assert holding(files, "correct-horse") + holding(files, "clients") + holding(files, tmp_path) == []
        assert holding(files, "= begin;")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    assert playproof(elsewhere, "verify", tmp_path / "bundle.out").stdout.startswith("ok")


@pytest.mark.parametrize("form", FORMS)
def test_no_export_shows_a_local_path(tmp_path, runs, form):
    """`llama-server` names a model by its path. Two such models stay two entrants."""
    shutil.copytree(runs["play"].path, twin := tmp_path / "runs/twin")
    for run, folder in ((runs["play"].path, "/data/private/q4"), (twin, "/data/private/q8")):
        for log in run.glob("*.jsonl"):
            log.write_text(log.read_text().replace('"scripted', f'"{folder}/model.gguf'))
    (runs["check"].path / "run.json").write_text("{")
    _, files = export(tmp_path, form)
    assert [holding(files, path) for path in (tmp_path, "/tmp/example", "/data/private", ".export-")] == [[]] * 4
    assert holding(files, "model.gguf")
    if form == "bundle":
        shutil.unpack_archive(tmp_path / "bundle.out", tmp_path / "theirs", "zip")
        episodes = [each for each in read_runs(tmp_path / "theirs")[0] if each.run.header.kind == "play" and each.score]
        assert len({each.score.entrant.id for each in episodes}) == 2


def test_a_missions_source_is_not_published_and_its_episode_still_verifies(tmp_path):
    mission = Path(shutil.copy(Path(__file__).parents[1] / "play/depot.toml", tmp_path))
    for level in ("dam-road", mission):
        assert playproof(tmp_path, "play", level, "--player", "rush", "--decisions", "2").returncode == 0
    for form in ("site", "bundle"):
        said, files = export(tmp_path, form)
        assert holding(files, "[[objectives]]") == []
    assert "needs depot.toml" in said

    def verify(bundle):
        return [each["holds"] for each in json.loads(playproof(elsewhere, "verify", bundle, "--json").stdout)]

    (elsewhere := tmp_path / "elsewhere").mkdir()
    assert verify(tmp_path / "bundle.out") == [True, None]
    playproof(tmp_path, "export", "bundle", "--with-missions")
    assert verify(tmp_path / "runs.zip") == [True, True]
    shutil.copy(mission, elsewhere)
    assert verify(tmp_path / "bundle.out") == [True, True]


@pytest.mark.parametrize("form", FORMS)
def test_damaged_runs_do_not_stop_the_others(tmp_path, runs, form):
    log = runs["one-shot"].path / "events.jsonl"
    log.write_text(log.read_text().replace("\n", "\n{broken\n", 1))
    header = runs["half a build"].path / "run.json"
    header.write_text(header.read_text().replace('"task"', '"tusk"'))
    shutil.rmtree(runs["judge"].path / "children")
    (runs["half an episode"].path / "events.jsonl").unlink()
    said, files = export(tmp_path, form)
    assert holding(files, "e1m1")
    if form in ("site", "bundle", "atif"):
        assert all(runs[name].id in said for name in ("one-shot", "half a build", "half an episode"))
        assert any(runs["build"].id in name for name in files)
        assert not any(runs["one-shot"].id in name for name in files)
    assert not list(tmp_path.glob(".*"))


def test_a_damaged_run_does_not_stop_the_export_of_decisions(tmp_path, runs):
    shutil.rmtree(runs["judge"].path / "children")
    done = playproof(tmp_path, "decisions", "export")
    assert (done.returncode, bool(done.stdout), runs["judge"].id in done.stderr) == (0, True, True)


def test_an_exported_build_says_that_it_cannot_go_on(tmp_path, runs):
    export(tmp_path, "bundle", runs["half a build"].id)
    shutil.unpack_archive(tmp_path / "bundle.out", tmp_path / "theirs", "zip")
    with ModelServer([DONE]) as server:
        done = playproof(tmp_path, "resume", tmp_path / "theirs" / runs["half a build"].id, "--base-url", server.url)
    assert (done.returncode, "exported copy" in done.stderr) == (2, True)
