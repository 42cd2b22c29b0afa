from tests.building import DONE, GOOD_PAGE, call, run_build, write

SCRIPT = """<script>
function explode() { console.warn("about to", 1 + 1); null.x; }
addEventListener("keydown", function onKey({ key }) { if (key === "x") explode(); });
</script>"""


def test_the_playtest_tool_gives_the_console_and_the_whole_stack(tmp_path):
    script = [write("index.html", SCRIPT + GOOD_PAGE), call("playtest", scenario="press x"), DONE]
    told = run_build(tmp_path, script, "playtest").requests[2].last_text
    assert "[warning] about to 2" in told
    assert "    at explode (index.html:2:" in told and "    at onKey (index.html:3:" in told
