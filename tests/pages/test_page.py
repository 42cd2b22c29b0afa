import json
import signal
import subprocess
import sys
from contextlib import suppress

import cv2
import numpy as np
import pytest

from playproof.check.results import Advisory, CheckRequest, Measured, ScenarioVerdict, SelfReport, Started, Verdict
from playproof.errors import HarnessError, UsageError
from playproof.kinds import write_report
from playproof.pages import pictures
from playproof.player.findings import CaptionedPicture
from playproof.runs.records import Conditions, Score
from playproof.runs.writer import start_run
from playproof.viewer.serve_game import serve_game
from tests.building import run_build, shell
from tests.model_server import Say
from tests.plain_browser import plain_page

HOSTILE = """</title></pre>"'><script>document.title='taken'</script><img id=planted src=x>{{ 7*7 }}"""
JPEG = cv2.imencode(".jpg", np.full((54, 96, 3), 128, np.uint8))[1].tobytes()
ENTRY = "mon jeu #1.html"


def check_run(folder, text="evidence", error=None, picture=None):
    facts = Conditions(name=text, facts={text: text})
    with suppress(HarnessError, KeyboardInterrupt), start_run(folder, "check", text, CheckRequest(game=text)) as run:
        (run.path / "game").mkdir()
        (run.path / "game" / ENTRY).write_text('<script type="module" src="main.js"></script>')
        (run.path / "game/main.js").write_text("document.title = 'playing';")
        shots = (CaptionedPicture(caption=text, path=picture or run.keep(JPEG, ".jpg")),)
        run.log(Started(entry=ENTRY))
        run.log(Verdict(id="loads", status="pass", detail="overturned"))
        run.log(
            Verdict(id="loads", status="fail", detail=text, pictures=shots, scenario=run.keep(text.encode(), ".txt"))
        )
        run.log(ScenarioVerdict(id=text, status="pass", detail=text))
        run.log(Advisory(id=text, detail=text))
        run.log(SelfReport(passed=3, failed=0, total=3, world_hash=text, detail=text))
        run.log(
            Measured(suite="basic", suite_reason=text, input="os", score=50, score_max=75, fingerprint=text, era=facts)
        )
        run.score(Score(value=50, value_max=75, era=facts, entrant=facts, seed=0))
        if error:
            raise error
    return run.run


def test_hostile_markup_stays_text_in_a_page_that_needs_no_other_file(tmp_path):
    check = write_report(check_run(tmp_path / "runs", HOSTILE)).rename(tmp_path / "moved.html")
    (tmp_path / "built").mkdir()
    script = [shell(f"cat <<'END'\n{HOSTILE}\nEND\necho $((6 * 111))"), Say(HOSTILE, reasoning=HOSTILE)]
    build = write_report(run_build(tmp_path / "built", script, label=HOSTILE).run)
    with plain_page(tmp_path) as page:
        noise = []
        page.on("console", lambda message: noise.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or noise.append(request.url))
        page.set_viewport_size({"width": 360, "height": 700})

        def opened(report):
            page.goto(report.as_uri())
            page.evaluate("document.querySelectorAll('.fold').forEach((fold) => fold.open = true)")
            assert page.locator("script, #planted").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") <= 360

        opened(check)
        assert page.title().startswith(HOSTILE)
        for part in ("h1", "#checks p", "#checks pre", "figcaption", "#scenarios h3", "#advisories", "#self-reported"):
            assert HOSTILE in page.inner_text(part), part
        assert (page.inner_text("#score b"), page.inner_text("#score-max b")) == ("50", "75")
        assert page.evaluate("document.querySelector('#checks img').naturalWidth") == 96
        assert "overturned" not in page.content()

        opened(build)
        assert page.inner_text("#transcript").count(HOSTILE) >= 4
        assert f"{HOSTILE}\n666" in page.inner_text(".call")
        assert "Make a game." in page.inner_text("#prompt")
        assert page.inner_text("#score b") == "0"
        assert noise == []


@pytest.mark.parametrize(
    ("error", "said"), [(KeyboardInterrupt(), "was interrupted"), (HarnessError("No browser."), "No browser.")]
)
def test_a_run_that_did_not_finish_says_so_and_shows_no_score(tmp_path, error, said):
    page = write_report(check_run(tmp_path, error=error)).read_text("utf-8")
    assert said in page
    assert 'id="no-score"' in page
    assert 'id="score' not in page


def test_a_picture_outside_the_run_or_over_the_budget_is_named_and_not_embedded(tmp_path, monkeypatch):
    (tmp_path / "private.jpg").write_bytes(JPEG)
    pages = [write_report(check_run(tmp_path, picture="../private.jpg"))]
    monkeypatch.setattr(pictures, "BUDGET_BYTES", len(JPEG) - 1)
    pages.append(write_report(check_run(tmp_path)))
    for page in pages:
        assert "data:image" not in page.read_text("utf-8")
        assert "Not in this page" in page.read_text("utf-8")


def test_serve_plays_a_game_of_modules_until_it_is_stopped(tmp_path):
    run = check_run(tmp_path)
    command = [sys.executable, "-m", "playproof", "serve", run.id, "--runs", tmp_path, "--no-open", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = json.loads("".join(server.stdout.readline() for _ in range(4)))["url"]
            address = url.split("/")[2]
            with plain_page(tmp_path, allowed=[address]) as page:
                page.goto(url)
                assert page.title() == "playing"
            with pytest.raises(UsageError, match="--port"), serve_game(run, int(address.split(":")[1])):
                pass
        finally:
            server.send_signal(signal.SIGTERM)
    assert server.returncode == 0
    (run.path / "game" / ENTRY).unlink()
    with pytest.raises(UsageError, match="keeps no game"), serve_game(run):
        pass
