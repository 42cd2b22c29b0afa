import pytest

from playproof.browser.libraries import CDN_URL, NoSuchLibraryFile
from tests.plain_browser import SITE, plain_page

CDNJS = "https://cdnjs.cloudflare.com/ajax/libs"
FOUND = {
    f"{CDNJS}/three.js/r128/three.min.js": "build/three.min.js",
    f"{CDNJS}/three.js/0.128.0/three.module.min.js?v=2": "build/three.module.js",
    f"{CDNJS}/stats.js/r17/Stats.min.js": "build/stats.min.js",
    "https://cdn.jsdelivr.net/npm/three@0.128/examples/js/Controls.min.js": "examples/js/Controls.js",
    "https://cdn.jsdelivr.net/npm/three": "build/three.min.js",
    "https://cdn.jsdelivr.net/gh/mrdoob/three.js@r128/build/three.js": "build/three.js",
    "https://unpkg.com/three@%5E0.128.0": "build/three.js",
    "http://unpkg.com/three/examples/js/Controls": "examples/js/Controls.js",
    "https://threejs.org/build/three.js": "build/three.js",
    "https://cdn.babylonjs.com/v6.0.0/gui/babylon.gui.min.js": "babylon.gui.min.js",
    f"{CDNJS}/three.js/128/three.min.js": "build/three.min.js",
    "https://ajax.googleapis.com/ajax/libs/threejs/r128/three.min.js": "build/three.min.js",
    "https://cdn.babylonjs.com/havok/HavokPhysics.wasm": "lib/umd/HavokPhysics.wasm",
    "https://preview.babylonjs.com/cannon.js": "build/cannon.js",
    "https://cdn.tailwindcss.com": "tailwindcss.js",
    "https://cdn.tailwindcss.com/3.4.1?plugins=forms": "tailwindcss-with-all-plugins.js",
    "https://ga.jspm.io/npm:es-module-shims@1.0.0/shims.js": "shims.js",
}
MISSING = [
    f"{CDNJS}/three.js/r128/examples/js/Controls.js",
    f"{CDNJS}/three.js/r999/three.min.js",
    "https://unpkg.com/three/examples/js/Controls.min.js",
    "https://unpkg.com/three/build/Three.js",
    "https://esm.sh/three/examples/none.js",
]
OTHER_HOSTS = [
    "https://threejs.org/docs/index.html",
    "https://unpkg.com.example.org/three",
    "https://example.org/?https://unpkg.com/three",
    "https://cdn.jsdelivr.net/gh/someone/else/file.js",
]


def named(*paths):
    return {path: f"// {path}" for path in paths}


def test_each_cdn_gives_the_file_that_it_really_has_and_no_other(registry, cache):
    builds = named("build/three.js", "build/three.min.js", "build/three.module.js", "examples/js/Controls.js", "a.css")
    registry.publish("three", "0.128.0", builds, main="build/three.js", jsdelivr="build/three.min.js")
    registry.publish("stats.js", "0.17.0", named("build/stats.min.js", "src/Stats.js"))
    registry.publish("babylonjs-gui", "6.0.0", named("babylon.gui.min.js"))
    registry.publish("@babylonjs/havok", "1.0.0", named("lib/umd/HavokPhysics.wasm"))
    registry.publish("cannon", "0.6.2", named("build/cannon.js"))
    registry.publish("tailwindcss-cdn", "3.4.10", named("tailwindcss.js", "tailwindcss-with-all-plugins.js"))
    registry.publish("es-module-shims", "1.0.0", named("shims.js"))
    assert cache.get("https://threejs.org/examples/textures/terrain/grass.jpg").body.startswith(b"\x89PNG")
    assert {url: cache.get(url).body.decode()[3:] for url in FOUND} == FOUND
    assert cache.get("https://unpkg.com/three/a.css").content_type == "text/css"
    for url in MISSING:
        with pytest.raises(NoSuchLibraryFile):
            cache.get(url)
    assert all(map(CDN_URL.search, [*FOUND, *MISSING]))
    assert not any(map(CDN_URL.search, OTHER_HOSTS))


@pytest.fixture
def evaluate(cache, tmp_path):
    (tmp_path / "index.html").write_text('<script type="importmap">{"imports": {"engine": "/own.js"}}</script>')
    (tmp_path / "own.js").write_text("export const Thing = 'the page';")

    def answer(route):
        library = cache.get(route.request.url)
        route.fulfill(
            body=library.body, content_type=library.content_type, headers={"Access-Control-Allow-Origin": "*"}
        )

    with plain_page(tmp_path, tmp_path) as page:
        page.route(CDN_URL, answer)
        page.goto(SITE)
        yield page.evaluate


def test_modules_link_in_a_browser_and_none_is_loaded_twice(registry, evaluate):
    engine = {
        "build/engine.js": "export * from './core'; // import 'missing';",
        "build/core.js": "export class Thing {}",
        "extras/bare.js": "export { Thing } from 'engine';",
        "extras/relative.js": "export const { Thing } = await import('../build/engine.js');",
    }
    exports = {".": {"require": "./none.cjs", "import": "./build/engine.js"}, "./addons/*": "./extras/*"}
    registry.publish("engine", "1.2.0", engine, exports=exports)
    registry.publish("engine", "2.0.0", engine, exports=exports)
    plugin = {"index.js": "export{Thing}from'engine'"}
    registry.publish("@team/plugin", "1.0.0", plugin, peerDependencies={"engine": ">=1.0.0 <2"})
    registry.publish("loose", "1.0.0", plugin, peerDependencies={"engine": "*"})
    old = {
        "index.js": "exports.answer = require('./twice')(require('./n.json').n); exports.mode = process.env.NODE_ENV;",
        "twice.js": "module.exports = function (n) { return 2 * n; }; // no newline",
        "n.json": '{"n": 21}',
    }
    registry.publish("old", "1.0.0", old)

    copies = (
        "async (urls) => new Set(await Promise.all(urls.map(async (url) => (await import(url)).Thing.prototype))).size"
    )
    names = ["engine@1", "engine@1.2.0/build/engine.js", "engine@1/addons/bare.js", "engine@1.2/extras/relative"]
    for link in (
        "esm.sh/{}",
        "cdn.skypack.dev/{}",
        "jspm.dev/{}",
        "unpkg.com/{}?module",
        "cdn.jsdelivr.net/npm/{}/+esm",
    ):
        assert evaluate(copies, [f"https://{link.format(name)}" for name in [*names, "@team/plugin"]]) == 1, link
    assert evaluate(copies, ["https://esm.sh/engine@1", "https://esm.sh/loose"]) == 2
    assert evaluate(copies, ["https://esm.sh/engine@1", "https://esm.sh/loose?deps=engine@1.2.0"]) == 1
    for url in (
        "https://esm.sh/loose?external=engine",
        "https://esm.sh/*loose",
        "https://ga.jspm.io/npm:loose@1.0.0/index.js",
        "https://esm.sh/loose&external=engine/",
    ):
        assert evaluate("async (url) => (await import(url)).Thing", url) == "the page"
    read = "async (url) => { const m = await import(url); return [m.answer, m.default.answer, m.mode]; }"
    assert evaluate(read, "https://cdn.skypack.dev/old") == [42, 42, "production"]
