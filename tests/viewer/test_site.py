import json
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from playproof.agent.events import Told
from playproof.browser.chromium import FLAGS, find_chromium
from playproof.browser.server import serve_folder
from playproof.marathon.ledger import Ledger
from playproof.runs.writer import reopen_run
from playproof.viewer.app import create_app, serving
from playproof.viewer.loopback import on_loopback
from tests.checking import playproof
from tests.stored import MARKUP, unpack

LOOPBACK_ONLY = "--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@contextmanager
def browsing():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=find_chromium(playwright, None)[0], args=[*FLAGS, LOOPBACK_ONLY]
        )


@pytest.fixture
def page():
    with browsing() as browser:
        page, problems = browser.new_page(), []
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("dialog", problems.append)
        page.problems = problems
        yield page


@pytest.fixture
def runs(tmp_path):
    return unpack(tmp_path / "runs")


@pytest.fixture
def site(tmp_path, runs):
    with serving(tmp_path / "runs", tmp_path / "cache") as address:
        yield address


def game_in(page):
    frame = page.wait_for_selector("iframe").content_frame()
    frame.wait_for_selector("canvas")
    return frame


def test_every_page_shows_wide_and_narrow_with_markup_as_text(page, site, runs):
    paths = ["", "cost.html", "gallery.html", "runs.html", "compare", f"review/{runs['marathon'].id}"]
    for path in [*paths, *(f"runs/{run.id}/report.html" for run in runs.values())]:
        assert page.goto(f"{site}/{path}").status == 200
        for width in (1280, 390):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert page.locator("img[src=x]").count() == 0
    page.goto(site)
    expect(page.locator("table").first).to_contain_text(MARKUP)
    expect(page.locator("main")).to_contain_text("waypoint")
    assert page.problems == []


def test_runs_are_filtered_and_an_episode_is_replayed_on_its_map(page, site, runs):
    page.goto(f"{site}/runs.html")
    page.select_option("[name=kind]", "play")
    page.select_option("[name=status]", "finished")
    page.locator("#runs a:visible").click()
    page.locator("#replay input").fill("1")
    expect(page.locator("#map .leg:not(.ahead)")).to_have_count(1)
    expect(page.locator("#replay p")).to_contain_text("1. go w1")


def test_a_build_is_played_with_a_click_from_an_origin_that_cannot_reach_the_viewer(page, runs, tmp_path):
    viewer, asked = create_app((tmp_path / "runs").resolve(), tmp_path / "cache"), []

    async def noting(scope, receive, send):
        asked.append(scope["query_string"].decode())
        await viewer(scope, receive, send)

    # A browser hides the reply from any other origin, so only the server can tell whether the request was stopped.
    ask = "(url) => fetch(url, {mode: 'no-cors'}).then(() => 'answered', () => 'refused')"
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain/index.html").write_text("<p>A page with no wall.")
    with on_loopback(noting, 0) as site, serve_folder(tmp_path / "plain") as port:
        page.goto(f"{site}/gallery.html")
        page.get_by_role("link", name="Play", exact=True).first.click()
        frame = game_in(page)
        assert urlsplit(frame.url).hostname.endswith(".localhost")
        assert frame.evaluate(ask, "?own-file") == "answered"
        assert frame.evaluate(ask, f"{site}/runs.html?from-game") == "refused"
        page.goto(f"http://127.0.0.1:{port}/")
        page.evaluate(ask, f"{site}/runs.html?from-plain-page")
    assert "from-plain-page" in asked
    assert "from-game" not in asked


def test_two_builds_are_voted_on_blind(page, site, tmp_path):
    page.goto(f"{site}/compare")
    game_in(page)
    assert not any(word in page.content() for word in ("one-shot", "scripted", "-build-"))
    page.get_by_role("button", name="A is better").click()
    expect(page.locator("main")).to_contain_text("one-shot")
    page.reload()
    rows = json.loads(playproof(tmp_path, "leaderboard", "--era", "free prompt", "--json").stdout)["tables"][0]["rows"]
    assert sorted((row["votes"]["n"], row["votes"]["mean"]) for row in rows) == [(1, 0), (1, 1)]


def test_a_run_is_followed_live_with_its_control_decisions(page, site, runs):
    with reopen_run(runs["build"]) as writer:
        writer.log(Told(source="resume", text="Go on."))
        page.goto(f"{site}/runs/{runs['build'].id}/report.html")
        expect(page.locator("#transcript")).to_contain_text("decided thinking")
        writer.log(Told(source="user", text="Make the sky green."))
        expect(page.locator("#transcript")).to_contain_text("Make the sky green.", timeout=20_000)
    expect(page.locator("#live")).to_have_count(0, timeout=20_000)


def test_a_review_takes_findings_and_sign_offs_and_loses_nothing_that_was_typed(page, site, runs, tmp_path):
    page.goto(f"{site}/review/{runs['marathon'].id}")
    game_in(page)
    page.get_by_label("A finding").fill(MARKUP)
    page.get_by_label("The feature that it spoils").select_option("run")
    page.get_by_label("It looks good.").check()
    page.get_by_label("This review is done").check()
    page.get_by_text("Attach a scenario").click()
    page.get_by_label("The scenario", exact=True).fill("fly away")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("'fly' does not fit")
    (tmp_path / "bug.scenario").write_text("press r\nexpect no errors\n")
    page.set_input_files("[type=file]", tmp_path / "bug.scenario")
    expect(page.locator("[name=scenario]")).to_have_value("press r\nexpect no errors\n")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#standing")).to_have_text("37.5 waypoint")
    ledger = Ledger.read(runs["marathon"])
    assert ([it.text for it in ledger.review.open_findings], ledger.review.signed_off) == ([MARKUP], 1)
    assert (ledger.ratchet[-1].id, ledger.review.confirmed) == ("finding.1", {"art.3"})
    page.get_by_label(MARKUP).check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#standing")).to_have_text("56.2 waypoint")


def test_other_hosts_cross_site_writes_and_other_files_are_refused(site, runs, tmp_path):
    (tmp_path / "secret.jpg").write_text("secret")
    assert (runs["check"].path / "game/index.html").is_file()
    review = f"{site}/review/{runs['marathon'].id}"
    with httpx2.Client(trust_env=False) as client:
        assert client.get(site, headers={"host": "example.com"}).status_code == 403
        assert client.post(review, data={"adjust": "9"}, headers={"origin": "http://example.com"}).status_code == 403
        for path in ("runs/%2e%2e/secret.jpg", f"runs/{runs['check'].id}/game/index.html", "play?game=.&entry=x"):
            assert client.get(f"{site}/{path}").status_code == 404
    assert Ledger.read(runs["marathon"]).score == 56.2
    own = httpx2.post(review, data={"adjust": "9"}, headers={"origin": site}, trust_env=False)
    assert (own.status_code, Ledger.read(runs["marathon"]).score) == (303, 65.2)


def test_the_exported_site_works_from_any_folder_without_the_runs(page, runs, tmp_path):
    (tmp_path / "public").mkdir()
    assert playproof(tmp_path, "export", "site", "--out", "public/results").returncode == 0
    shutil.rmtree(tmp_path / "runs")
    with serve_folder(tmp_path / "public") as port:
        page.goto(f"http://127.0.0.1:{port}/results/index.html")
        page.get_by_role("link", name="Gallery").click()
        page.locator(".gallery h3 a").first.click()
        page.get_by_role("link", name="Play", exact=True).first.click()
        game_in(page)
    assert page.problems == []
