"""The viewer, an exported site and the reports on disk, all in one real browser."""

import gzip
import json
import re
import shlex
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import product
from urllib.parse import urlsplit

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from playproof.agent.events import Told
from playproof.browser.chromium import FLAGS, find_chromium
from playproof.browser.server import serve_folder
from playproof.kinds import write_report
from playproof.marathon.events import RoundOutcome
from playproof.marathon.ledger import Ledger
from playproof.play.events import Decided
from playproof.results.leaderboard.votes import read_votes
from playproof.runs.folder import Run
from playproof.runs.listing import find_run
from playproof.runs.writer import reopen_run
from playproof.viewer.app import create_app, serving
from playproof.viewer.loopback import on_loopback
from playproof.viewer.serve_game import serve_game
from tests.checking import playproof
from tests.npm_registry import npm_registry, use_only
from tests.results.leaderboard.test_seasons import built
from tests.stored import MARKUP, unpack
from tests.viewer.examples import add_round, entered, with_game, with_prompt

LOOPBACK_ONLY = "--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@contextmanager
def browsing():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=find_chromium(playwright, None)[0], args=[*FLAGS, LOOPBACK_ONLY]
        )


@contextmanager
def static_server(folder):
    """Python's own, which knows nothing of the site. It notes what it is asked."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            server.asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def browser():
    with browsing() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        page, problems = context.new_page(), []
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


def game_in(page, number=0):
    frame = page.locator("iframe").nth(number).element_handle().content_frame()
    frame.wait_for_selector("canvas")
    return frame


def report(site, run):
    return f"{site}/runs/{run.id}/report.html"


def follow_by_keyboard(page, name):
    """Tabs to the next link or button with this text, and presses Enter."""
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent.trim()") == name:
            return page.keyboard.press("Enter")
    pytest.fail(f"Tab never reaches '{name}' on {page.url}")


def test_every_page_shows_wide_and_narrow_with_markup_as_text_and_links_back(page, site, runs):
    page.goto(site)
    expect(page.locator("main")).to_contain_text(MARKUP)
    paths = ["", "cost.html", "gallery.html", "runs.html", "compare", f"review/{runs['marathon'].id}"]
    paths.append(page.locator(".tabs a").first.get_attribute("href"))
    for path in [*paths, *(f"runs/{run.id}/report.html" for run in runs.values())]:
        assert page.goto(f"{site}/{path}").status == 200
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert page.locator("img[src=x]").count() == 0
    assert page.problems == []
    page.goto(report(site, runs["build"].children()[-1]).replace("/runs/", f"/runs/{runs['build'].id}/children/"))
    page.get_by_role("link", name="Play", exact=True).click()
    page.get_by_role("link", name="Its run").click()
    assert page.url == report(site, runs["build"])
    page.goto(
        write_report(runs["build"])
        .with_name("children")
        .joinpath(runs["build"].children()[0].id, "report.html")
        .as_uri()
    )
    page.get_by_role("link", name="The run that this is part of").click()
    assert page.url == (runs["build"].path / "report.html").as_uri()


def test_the_front_page_says_which_is_best_how_sure_and_at_what_cost(page, site, runs):
    for number in range(14):
        for seed in (0, 1):
            cost = None if number == 1 else 1.5 + number
            entered(runs["play"], f"model{number}", seed=seed, value=99 - number, value_max=99 - number, cost=cost)
    page.goto(site)
    expect(page.locator(".leaders .card").first).to_contain_text(
        re.compile(r"Playing the shooter.*model0.*99\.0.*\$1\.50 a run.*14 others may be as good", re.DOTALL)
    )
    expect(page.locator(".leaders .card")).to_have_count(2)
    assert not re.search(r"/os/v\d", page.inner_text("main"))
    table = page.locator(".ranking").first
    expect(table.locator("circle")).to_have_count(15)
    assert table.locator("thead text").all_text_contents() == ["0", "20", "40", "60", "80", "100"]
    expect(table.locator("tbody tr").nth(1)).to_contain_text("unknown")
    table.get_by_role("link", name="model13").click()
    expect(page.locator("#runs tbody tr:visible .name:first-child small")).to_have_text(["model13-1", "model13-0"])

    page.get_by_role("link", name="Cost").click()
    cost = page.locator(".chart").first
    expect(cost).to_contain_text(re.compile(r"dollars a run.*model1 \(not known\)", re.DOTALL))
    assert (cost.locator("> svg circle").count(), "minutes" in cost.text_content()) == (14, False)


def test_of_entrants_that_are_level_the_front_page_names_the_cheapest(page, site, runs):
    for name, cost in (("a", 2), ("b", 1), ("c", None)):
        entered(runs["play"], name, value=90, value_max=90, cost=cost)
    page.goto(site)
    card = page.locator(".leaders .card").first
    expect(card).to_contain_text(re.compile(r"3 are level.*b is the cheapest: \$1\.00 a run", re.DOTALL))


def test_runs_are_told_apart_and_searched_by_id_seed_task_and_era(page, site, runs):
    seventh = entered(runs["play"], "other", seed=7)
    page.goto(f"{site}/runs.html")
    for words, found in [
        (runs["judge"].id[-4:], [runs["judge"]]),
        ("seed 7", [seventh]),
        ("ROVER", [runs["half a build"]]),
        (runs["marathon"].scores()[-1].era.id, [runs["marathon"]]),
    ]:
        page.get_by_label("Search").fill(words)
        expect(page.locator("#runs tbody tr:visible")).to_contain_text([run.id for run in found])
        expect(page.locator("#count")).to_have_text("1 of 9 runs")
    page.locator("#runs a:visible").click()
    page.go_back()
    expect(page.locator("#count")).to_have_text("1 of 9 runs")


def log_decisions(writer, count):
    """More of an episode's decisions, each with the same view, and each a step further east."""
    decisions = writer.run.events(Decided)
    for number in range(len(decisions) + 1, len(decisions) + count + 1):
        state = decisions[0].step.state.model_copy(update={"x": 10.0 * number})
        step = decisions[0].step.model_copy(update={"number": number, "state": state})
        writer.log(decisions[0].model_copy(update={"step": step}))


def test_a_replay_has_a_pause_and_a_marker_and_a_live_update_keeps_it_and_the_scroll(page, site, runs):
    with reopen_run(runs["half an episode"]) as writer:
        log_decisions(writer, 30)
        page.goto(report(site, writer.run))
        page.get_by_role("button", name="Replay").click()
        page.get_by_role("button", name="Pause").click()
        page.locator("#replay input").fill("12")
        expect(page.locator("#marker")).to_have_attribute("cx", "120")
        page.locator("#decision-20 summary").last.click()
        place = page.locator("#decision-20").bounding_box()["y"]
        count = page.locator(".decision").count()
        log_decisions(writer, 2)
        expect(page.locator(".decision")).to_have_count(count + 2, timeout=20_000)
        assert page.locator("#decision-20").bounding_box()["y"] == pytest.approx(place, abs=1)
        expect(page.locator("#decision-20 pre").last).to_be_visible()
        expect(page.locator("#replay input")).to_have_value("12")
        expect(page.locator("#map .leg:not(.ahead)")).to_have_count(12)
        page.get_by_role("button", name="Go on").click()
        expect(page.locator("#marker")).not_to_have_attribute("cx", "120")


def test_a_long_episodes_report_holds_each_picture_once(page, runs):
    with reopen_run(run := runs["half an episode"]) as writer:
        log_decisions(writer, 40)
    text = write_report(run).read_text()
    assert text.count("data:image/jpeg") == len({each.view for each in run.events(Decided)})
    page.goto((run.path / "report.html").as_uri())
    box = page.locator("#decision-40 img").bounding_box()
    assert "data:image/jpeg" in page.locator("#decision-40 img").evaluate("(img) => getComputedStyle(img).content")
    assert box["width"] > box["height"] > 100


def test_a_marathons_report_shows_each_rounds_game_and_its_commands_play_that_round(page, runs, monkeypatch):
    monkeypatch.setenv("_PLAYPROOF_LAUNCHER", "/my checkout/run")
    page.goto(write_report(runs["marathon"]).as_uri())
    expect(page.locator("#curve .rounds img")).to_have_count(2)
    expect(page.locator("#ratchet")).to_contain_text("Every later round must still pass them")
    for row in Ledger.read(runs["marathon"]).rows:
        launcher, verb, named = shlex.split(page.inner_text(f"#round-{row.number} .command"))
        assert (launcher, verb) == ("/my checkout/run", "serve")
        with serve_game(find_run(named, runs["check"].path / "elsewhere")) as url:
            served = httpx2.get(url.replace("index.html", "faults.js"), trust_env=False).text
        assert served == (runs["marathon"].path / row.game / "faults.js").read_text()


@pytest.mark.parametrize("size", [(1280, 720), (900, 1100)])
def test_a_game_of_a_fixed_size_is_shown_whole(page, site, runs, size):
    centred = "margin:0;height:100vh;display:grid;place-content:center;overflow:hidden"
    for name in ("build", "one-shot"):
        with_game(runs[name], {"index.html": f'<body style="{centred}"><canvas width={size[0]} height={size[1]}>'})
    page.goto(f"{site}/compare")
    game_in(page).wait_for_function(f"innerWidth >= {size[0]} && innerHeight >= {size[1]}")
    frame, stage = (page.locator(name).first.bounding_box() for name in ("iframe", ".stage"))
    assert frame["width"] <= stage["width"] + 1 < 640 and frame["height"] <= stage["height"] + 1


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


def test_two_builds_are_voted_on_blind_with_their_prompt(page, site, runs, tmp_path):
    page.goto(f"{site}/compare")
    game_in(page)
    expect(page.locator("#prompt")).to_contain_text("A platform game")
    assert not any(word in page.content() for word in ("one-shot", "scripted", "-build-"))
    page.get_by_role("button", name="A is better").dblclick()
    expect(page.locator("main")).to_contain_text("one-shot")
    page.reload()
    rows = json.loads(playproof(tmp_path, "leaderboard", "--era", "free prompt", "--json").stdout)["tables"][0]["rows"]
    assert sorted((row["votes"]["n"], row["votes"]["mean"]) for row in rows) == [(1, 0), (1, 1)]


def test_after_back_the_vote_is_for_the_games_on_screen(page, site, runs, tmp_path):
    for run in [runs["build"], runs["one-shot"], *(entered(runs["build"], name, whole=True) for name in "abcdef")]:
        with_game(run, {"index.html": f"<canvas id={run.id}></canvas>"})
    page.goto(f"{site}/compare")
    first = [game_in(page, side).get_attribute("canvas", "id") for side in (0, 1)]
    page.get_by_role("link", name="Runs").click()
    page.get_by_role("link", name="Compare").click()
    game_in(page)
    page.go_back()
    page.go_back()
    shown = [game_in(page, side).get_attribute("canvas", "id") for side in (0, 1)]
    page.get_by_role("button", name="B is better").click()
    page.get_by_role("link", name="Another pair").click()
    [vote] = read_votes(tmp_path / "runs")[0]
    assert [vote.left, vote.right] == shown == first
    page.go_back()
    expect(page.get_by_role("status")).to_contain_text("B is better")


def test_games_are_paired_only_where_the_vote_is_fair_and_counts(page, site, runs):
    def refusal(*names):
        assert page.goto(f"{site}/compare?" + "&".join(f"run={runs[name].id}" for name in names)).status == 400
        return page.get_by_role("alert").inner_text()

    assert "different eras" in refusal("check", "build")
    with_prompt(runs["one-shot"], "A card game")
    assert "different prompts" in refusal("one-shot", "build")
    entered(runs["check"], "chess", whole=True)
    page.goto(f"{site}/compare")
    expect(page.locator("main")).to_contain_text("No two entrants have built a game from the same prompt")


def test_a_sweeps_run_is_followed_live_and_keeps_its_address_when_it_ends(page, site, runs, tmp_path):
    (job := tmp_path / "runs/.sweeps/job").mkdir(parents=True)
    home = runs["build"].path
    with reopen_run(Run.open(home.rename(job / home.name))) as writer:
        writer.log(Told(source="resume", text="Go on."))
        page.goto(f"{site}/runs.html")
        page.locator("tr[data-status=running] a").click()
        expect(page.locator("#transcript")).to_contain_text("decided thinking")
        writer.log(Told(source="user", text="Make the sky green."))
        expect(page.locator("#transcript")).to_contain_text("Make the sky green.", timeout=20_000)
    writer.run.path.rename(home)
    expect(page.locator("#live")).to_have_count(0, timeout=20_000)
    expect(page.locator("#proved")).to_contain_text("1 of 1")
    assert page.reload().status == 200


def test_a_review_takes_findings_and_sign_offs_and_loses_nothing_that_was_typed(page, runs, tmp_path):
    with serving(tmp_path / "runs", tmp_path / "cache") as site:
        page.goto(f"{site}/review/{runs['marathon'].id}")
        game_in(page).evaluate("window.inPlay = true")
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
        page.once("dialog", lambda asked_whether_to_leave: asked_whether_to_leave.dismiss())
        page.get_by_role("link", name="0", exact=True).click(no_wait_after=True)
        expect(page.get_by_label("A finding")).to_have_value(MARKUP)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("the viewer does not answer")
    with serving(tmp_path / "runs", tmp_path / "cache", urlsplit(site).port):
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#standing")).to_have_text("37.5 waypoint")
        expect(page.get_by_label("A finding")).to_have_value("")
        ledger = Ledger.read(runs["marathon"])
        assert ([it.text for it in ledger.review.open_findings], ledger.signed_off) == ([MARKUP], 1)
        assert (ledger.ratchet[-1].id, ledger.review.confirmed) == ("finding.1", {"art.3"})
        page.get_by_role("checkbox", name=MARKUP).check()
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#standing")).to_have_text("56.2 waypoint")
        assert game_in(page).evaluate("window.inPlay")


def test_a_form_sent_twice_adjusts_the_played_round_once_and_is_confirmed(page, site, runs):
    add_round(runs["marathon"], RoundOutcome.ROLLED_BACK)
    page.goto(review := f"{site}/review/{runs['marathon'].id}")
    page.get_by_label("Adjust the score by").fill("-5")
    page.get_by_label("Your name").fill("Ada")
    fields = page.evaluate("Object.fromEntries(new FormData(document.querySelector('form')))")
    page.get_by_role("button", name="Save").dblclick(delay=30)
    httpx2.post(review, data=fields, headers={"origin": site}, trust_env=False)
    assert [row.score for row in Ledger.read(runs["marathon"]).rows] == [37.5, 51.2, 51.2]
    expect(page.get_by_role("status")).to_have_text("Saved for round 1. Ada adjusted the score by -5.")
    expect(page.get_by_label("Your name")).to_have_value("Ada")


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


BUNDLED_GAME = {
    "index.html": """<!doctype html><link rel="stylesheet" href="/assets/main.css">
        <script type="importmap">{"imports": {"three/": "https://unpkg.com/three@1.0.0/"}}</script>
        <script type="module" src="/assets/main.js"></script><p>é</p>""",
    "assets/main.css": "p { width: 7px; }",
    "assets/main.js": """import { colour } from "three/three.js"; import "./chunk.js";
        window.starts = (window.starts ?? 0) + 1;
        addEventListener("keydown", (event) => event.preventDefault());
        const level = await (await fetch("/" + "assets/level.json")).json();
        new Worker("/assets/worker.js").onmessage = ({ data }) => {
          document.body.append(Object.assign(document.createElement("canvas"), { title: colour + level + data }));
        };""",
    "assets/chunk.js": 'import "./main.js";',
    "assets/worker.js": 'fetch("/assets/level.json").then((reply) => reply.json()).then(postMessage);',
    "assets/level.json": "3",
}


def test_an_engines_packed_files_and_threads_work_in_the_viewer_and_on_an_exported_site(page, site, runs, tmp_path):
    (runs["check"].path / "game/index.html").write_text(
        "<script src=engine.js.gz></script><script>document.title = started + crossOriginIsolated</script>"
    )
    (runs["check"].path / "game/engine.js.gz").write_bytes(gzip.compress(b"var started = 'isolated: ';"))
    (tmp_path / "public").mkdir()
    assert playproof(tmp_path, "export", "site", runs["check"].id, "--out", "public/results").stderr == ""
    with static_server(tmp_path / "public") as host:
        for top in (site, f"{host.url}/results"):
            page.goto(report(top, runs["check"]))
            page.get_by_role("link", name="Play", exact=True).click()
            page.wait_for_selector("iframe").content_frame().wait_for_function("window.started")
            with page.context.expect_page() as opened:
                page.get_by_role("link", name="Open in its own tab").click()
            expect(opened.value).to_have_title("isolated: true")
    (runs["check"].path / "game/engine.js.gz").rename(runs["check"].path / "game/engine.js.br").write_bytes(b"\x06")
    (runs["check"].path / "game/index.html").write_text("<script src=engine.js.br></script>")
    assert "Brotli" in playproof(tmp_path, "export", "site", runs["check"].id).stderr


def test_an_exported_site_works_under_a_sub_path_from_the_keyboard_and_walls_its_games_in(
    page, runs, tmp_path, monkeypatch
):
    with_game(runs["check"], BUNDLED_GAME)
    way_to_the_game = (runs["check"].scores()[-1].entrant.name, runs["check"].header.subject, "Play")
    (tmp_path / "public").mkdir()
    monkeypatch.setenv("PLAYPROOF_CACHE", str(tmp_path / "cache"))
    with npm_registry() as registry:
        use_only(registry, monkeypatch, tmp_path)
        library = {"three.js": 'export * from "./core.js";', "core.js": 'export const colour = "red";'}
        registry.publish("three", "1.0.0", library)
        assert playproof(tmp_path, "export", "site", "--out", "public/results").returncode == 0
    shutil.rmtree(tmp_path / "runs")
    for file in (tmp_path / "public/results").rglob("*.html"):
        links = re.findall(r'(?:href|src)="([^"#?:]+)["#?]', file.read_text()) if "files" not in file.parts else ()
        assert [link for link in links if not (file.parent / link).is_file()] == [], file
    with static_server(tmp_path / "public") as host, static_server(tmp_path / "cache") as other:
        page.goto(f"{host.url}/results/")
        for name in way_to_the_game:
            with page.expect_navigation(url=re.compile(r"\.html(\?|$)")):
                follow_by_keyboard(page, name)
        game = game_in(page)
        assert game.get_attribute("canvas", "title") == "red33"
        seen = "[starts, document.compatMode, document.querySelector('p').offsetWidth, document.body.innerText.trim()]"
        assert game.evaluate(seen) == [1, "CSS1Compat", 7, "é"]
        page.get_by_role("link", name="Its run").focus()
        page.keyboard.press("Tab")
        assert page.evaluate("document.activeElement.tagName") == "IFRAME"
        page.keyboard.press("Shift+Tab")
        assert page.evaluate("document.activeElement.tagName") == "A"
        assert page.problems == []

        ask = "(url) => fetch(url, {mode: 'no-cors'}).then(() => 'answered', () => 'refused')"
        assert game.evaluate(ask, other.url) == "refused"
        with page.expect_console_message(lambda message: "fram" in message.text.lower()):
            game.evaluate("(url) => { open(url); try { top.location = url } catch {} location = url }", other.url)
        assert (other.asked, page.url.startswith(host.url)) == ([], True)
        assert [path for path in host.asked if not path.startswith("/results/")] == []


def test_a_season_shows_every_task_by_family_and_tier_and_leads_to_all_of_its_runs(page, tmp_path):
    for name, family, tier in product("ab", [f"family{number}" for number in range(8)], (1, 2, 3)):
        if (name, family, tier) != ("b", "family0", 2):
            built(tmp_path / "runs", name, family, tier, 100 - 30 * tier)
    with serving(tmp_path / "runs", tmp_path / "cache") as site:
        page.goto(site)
        page.get_by_role("link", name="Cost, head to head and details").click()
        expect(page.locator(".cases th[colspan='3']")).to_have_count(8)
        whole, lacking = (row.locator("td").all_text_contents() for row in page.locator(".cases tbody tr").all())
        assert (whole, lacking[:3]) == (["70", "40", "10"] * 8, ["70", "\N{EN DASH}", "10"])
        assert page.locator(".cases").evaluate("table => table.scrollWidth <= table.parentElement.clientWidth")
        page.set_viewport_size({"width": 360, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.get_by_role("link", name="a", exact=True).click()
        expect(page.locator("#runs tbody tr:visible")).to_have_count(24)


def test_a_run_of_a_season_leads_back_to_the_seasons_table(page, site, runs):
    era = runs["play"].scores()[-1].era
    private = era.model_copy(update={"facts": era.facts | {"season": "private", "mission": "a digest"}})
    page.goto(report(site, entered(runs["play"], "other", era=private)))
    page.get_by_role("link", name="Its leaderboard").click()
    expect(page.locator(":target h2")).to_contain_text("Playing the shooter, private season")
