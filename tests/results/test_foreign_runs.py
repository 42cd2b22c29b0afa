"""Runs that come from elsewhere. The stored ones stand for them: nobody here has signed them."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest

from playproof.runs.folder import Run
from playproof.viewer.serve_game import serve_game
from tests.building import DONE
from tests.checking import playproof, write_page
from tests.model_server import ModelServer
from tests.stored import unpack
from tests.viewer.test_site import browsing


@pytest.fixture
def runs(tmp_path):
    return unpack(tmp_path / "runs")


@pytest.fixture
def other_host():
    """A server that stands for the user's network, and notes what it is asked."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(200)
            self.end_headers()

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.host = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def edit(run, change):
    header = json.loads((run.path / "run.json").read_text())
    change(header["settings"])
    (run.path / "run.json").write_text(json.dumps(header))
    return Run.open(run.path)


def test_verify_and_rescore_do_not_honour_its_hosts(tmp_path, runs, other_host):
    run = edit(runs["check"], lambda settings: settings.update(allow_hosts=[other_host.host]))
    with (run.path / "game/index.html").open("a") as page:
        page.write(f"<script>fetch('http://{other_host.host}/hello', {{mode: 'no-cors'}}).catch(() => 0)</script>")
    bundle = shutil.make_archive(tmp_path / "theirs", "zip", tmp_path / "runs", run.id)
    assert (playproof(tmp_path, "verify", bundle).returncode, other_host.asked) == (0, [])
    done = playproof(tmp_path, "rescore", run.id)
    assert (done.returncode, "playproof trust" in done.stdout, other_host.asked) == (2, True, [])
    playproof(tmp_path, "verify", bundle, "--allow-host", other_host.host)
    assert set(other_host.asked) == {"/hello"}


@pytest.mark.parametrize(
    ("named", "change"),
    [
        ("unconfined", lambda settings, folder: settings["walls"].update(confined=False)),
        ("network", lambda settings, folder: settings["walls"].update(network=True)),
        ("mounts", lambda settings, folder: settings["walls"].update(mounts=[folder])),
        ("workdir", lambda settings, folder: settings.update(workdir=folder)),
        ("command", lambda settings, _: settings.update(agent={"name": "codex", "adapter": {"command": ["true"]}})),
    ],
)
def test_resume_does_not_act_on_what_its_header_asks_for(tmp_path, runs, named, change):
    folder = str(write_page(tmp_path / "mine", "<p>Mine"))
    run = edit(runs["half a build"], lambda settings: change(settings, folder))
    with ModelServer([DONE]) as server:
        done = playproof(tmp_path, "resume", run.id, "--base-url", server.url)
    assert (done.returncode, server.requests) == (2, [])
    assert f"{named} = " in done.stderr and f"playproof trust {run.path}" in done.stderr


def test_its_address_gets_a_key_only_once_it_is_trusted_and_trust_moves_with_it(tmp_path, runs, monkeypatch):
    monkeypatch.setenv("VLLM_API_KEY", "secret")
    with ModelServer([DONE]) as server:
        run = edit(runs["half an episode"], lambda settings: settings.update(base_url=server.url))
        assert (playproof(tmp_path, "resume", run.id).returncode, server.requests) == (2, [])
        assert server.url in playproof(tmp_path, "trust", run.id).stdout
        moved = run.path.rename(tmp_path / run.id)
        assert (playproof(tmp_path, "resume", moved).returncode, len(server.requests)) == (0, 1)
    edit(Run.open(moved), lambda settings: settings.update(base_url="http://127.0.0.1:9"))
    assert "playproof trust" in playproof(tmp_path, "resume", moved).stderr


def test_a_run_inside_it_is_held_to_the_rule_too(tmp_path, runs):
    lane = next(child for child in runs["marathon"].children() if child.header.kind == "build")
    edit(lane, lambda settings: settings["walls"].update(confined=False))
    with ModelServer([DONE]) as server:
        assert "unconfined" in playproof(tmp_path, "resume", runs["marathon"].id, "--base-url", server.url).stderr


def test_it_cannot_lead_out_of_its_folder(tmp_path, runs):
    mine = write_page(tmp_path / "mine", "<p>My own page")
    shutil.rmtree(workspace := runs["half a build"].path / "workspace")
    workspace.symlink_to(mine)
    with ModelServer([DONE]) as server:
        done = playproof(tmp_path, "resume", runs["half a build"].id, "--base-url", server.url)
    assert (done.returncode, "'workspace' leads out" in done.stderr) == (2, True)
    log = runs["marathon"].path / "events.jsonl"
    log.write_text(log.read_text().replace('"rounds/01"', '"../../mine"'))
    done = playproof(tmp_path, "export", "site")
    assert (done.returncode, "'../../mine' leads out" in done.stderr) == (0, True)
    assert not any("My own page" in page.read_text() for page in (tmp_path / "site").rglob("*.html"))


def test_a_served_game_has_no_network_but_for_the_hosts_that_the_user_names(runs, other_host):
    run = edit(runs["check"], lambda settings: settings.update(allow_hosts=[other_host.host]))
    script = """async (host) => {
        const worker = new Worker(URL.createObjectURL(new Blob(["postMessage(1)"])));
        await new Promise((ran, failed) => Object.assign(worker, {onmessage: ran, onerror: failed}));
        await fetch("game.js");
        await fetch(`http://${host}/fetch`, {mode: "no-cors"}).catch(() => 0);
        await new Promise((end) => Object.assign(new Image(), {onerror: end, src: `http://${host}/image`}));
        await new Promise((end) => new WebSocket(`ws://${host}/socket`).onerror = end);
    }"""
    with browsing() as browser:
        for hosts, reached in (((), []), ([other_host.host], ["/fetch", "/image", "/socket", "/leave"])):
            with serve_game(run, 0, *([hosts] if hosts else [])) as url:
                (page := browser.new_page()).goto(url)
                page.wait_for_selector("canvas")
                page.evaluate(script, other_host.host)
                with page.expect_event("framenavigated"):
                    page.evaluate(f"location = 'http://{other_host.host}/leave'")
                assert other_host.asked[:4] == reached


def test_a_served_game_takes_its_libraries_from_the_cache(runs):
    starts = ("cdn.tailwindcss.com", "unpkg.com/three@0.160.0/build/three.js", "cdn.jsdelivr.net/npm/", "example.com/a")
    (runs["check"].path / "game/load.js").write_text(json.dumps([f"https://{start}" for start in starts]))
    with serve_game(runs["check"]) as url, httpx2.Client(trust_env=False) as client:
        site = url.removesuffix("/index.html")
        sent = client.get(f"{site}/load.js").json()
        assert client.get(url, headers={"host": "example.com"}).status_code == 400
        assert client.get(f"{site}/%2e%2e/run.json").status_code == 404
    assert sent == [*(f"{site}/.libraries/{start}" for start in starts[:3]), "https://example.com/a"]
