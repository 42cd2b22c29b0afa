import base64
import json

import pytest

from playproof.browser.console import Console
from playproof.browser.dev_server import compile_error
from playproof.browser.source_maps import SourceMaps, SourcePlace
from tests.bundle import SCRIPT, SOURCE_MAP

URL = "http://game.localhost/assets/main.js"
THROWS_AT = (1, SCRIPT.index(".x") + 2)
INLINE = f"data:application/json;base64,{base64.b64encode(json.dumps(SOURCE_MAP).encode()).decode()}"


def maps_of(link, source_map=SOURCE_MAP):
    files = {URL: f"{SCRIPT}\n//# sourceMappingURL={link}\n", f"{URL}.map": json.dumps(source_map)}
    return SourceMaps(lambda url: files[url].encode() if url in files else None)


@pytest.mark.parametrize("link", ["main.js.map", INLINE], ids=["linked", "inline"])
def test_a_place_in_a_minified_bundle_is_found_in_the_source(link):
    assert maps_of(link).locate(URL, *THROWS_AT) == SourcePlace("src/main.ts", 5, 23, None, "return coins[index].x")


def test_webpacks_sources_are_named_by_their_path_in_the_project():
    maps = maps_of("main.js.map", SOURCE_MAP | {"sources": ["webpack://game/./src/main.ts"]})
    assert maps.locate(URL, *THROWS_AT).file == "src/main.ts"


@pytest.mark.parametrize("link", ["gone.map", "data:;base64,%%%", "data:,{", "http://[", "file:///etc/hostname"])
def test_a_map_that_is_missing_or_damaged_leaves_the_place_in_the_script(link):
    assert str(maps_of(link).locate(URL, 1, 9)) == "assets/main.js:1:9"


@pytest.mark.parametrize("mappings", ["", "!", "AgggggggggggggggggggggB", "AKAA", "A"])
def test_mappings_that_lead_nowhere_leave_the_place_in_the_script(mappings):
    assert str(maps_of("main.js.map", SOURCE_MAP | {"mappings": mappings}).locate(URL, 1, 9)) == "assets/main.js:1:9"


def test_a_stack_has_the_names_that_the_minifier_took_away():
    stack = f"Error\n    at o ({URL}:1:{THROWS_AT[1]})\n    at {URL}:1:{SCRIPT.index('o(3)') + 1}"
    assert [(place.function, place.line) for place in maps_of(INLINE).calls(stack)] == [("collect", 5), (None, 8)]


def test_a_flooded_console_keeps_its_first_and_last_messages_and_counts_the_rest():
    console = Console()
    console.add("log", "already told")
    for text in ["same"] * 3 + [f"frame {n}" for n in range(500)] + ["x" * 9000]:
        console.add("log", text)
    told = console.since(1)
    assert (told[0], told[10], told[-2]) == (
        "[log] same (3 times)",
        "(462 messages are left out here.)",
        "[log] frame 499",
    )
    assert len("".join(told)) < 2000
    assert console.since(console.count) == ()


def test_vite_8s_compile_error_has_its_place_in_the_message():
    message = "Transform failed with 1 error:\n\n[PARSE_ERROR] Expected `)`\n  ╭─[ src/a.ts:3:11 ]\n 3 │ if (a < 1 {\n"
    page = f"const error = {json.dumps({'message': message, 'id': '/game/src/a.ts', 'frame': ''})}"
    lines = str(compile_error("http://localhost:5173/src/a.ts?t=1", 500, page)).splitlines()
    assert lines[0] == "The dev server could not compile src/a.ts:3:11: [PARSE_ERROR] Expected `)`"
    assert lines[-1] == " 3 │ if (a < 1 {"


def test_any_servers_words_on_a_script_that_it_failed_to_give_are_kept():
    error = compile_error("http://localhost:8000/out.js", 503, 'Expected ";"\n  src/a.js:3:1')
    assert str(error) == 'The server failed to give out.js, with HTTP 503: Expected ";"\n  src/a.js:3:1'
