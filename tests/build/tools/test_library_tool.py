import pytest

from tests.building import call, run_build
from tests.npm_registry import npm_registry, use_only


@pytest.fixture
def registry(tmp_path, monkeypatch):
    with npm_registry() as registry:
        use_only(registry, monkeypatch, tmp_path)
        for version in ("1.0.0", "2.0.0"):
            files = {
                "build/main.js": "export * from './core.js';",
                "build/core.js": f"export const version = '{version}';",
                "extras/sky.js": "import { version } from 'engine'; export const sky = version;",
                "unused.js": "",
                "LICENSE": "MIT",
            }
            registry.publish("engine", version, files, module="build/main.js")
        yield registry


def test_a_library_comes_with_its_imports_and_an_add_on_matches_its_version(tmp_path, registry):
    names = ["engine@1.0.0", "engine/extras/sky.js", "engine/sky", "absent"]
    built = run_build(tmp_path, [call("library", name=name) for name in names], "libraries")
    vendor = built.workspace / "vendor/engine"
    assert 'import * as NAME from "./vendor/engine/build/main.js"' in built.results[0]
    assert "1.0.0" in (vendor / "build/core.js").read_text()
    assert 'from "./../build/main.js"' in (vendor / "extras/sky.js").read_text()
    assert (vendor / "LICENSE").exists() and not (vendor / "unused.js").exists()
    assert "It has: extras/sky.js" in built.results[2]
    assert "absent" in built.results[3]


@pytest.mark.parametrize(("rule", "tool"), [("libraries", "library"), ("playtest", "playtest")])
def test_a_tool_that_is_switched_off_is_neither_mentioned_nor_run(tmp_path, rule, tool):
    on, off = run_build(tmp_path, [], rule), run_build(tmp_path, [call(tool, name="engine")])
    assert tool in on.requests[0].tools
    assert tool.encode() not in off.requests[0].raw
    assert off.results[0].startswith(f"There is no tool named '{tool}'")
