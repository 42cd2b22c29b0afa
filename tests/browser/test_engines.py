"""What engines need of the browser: loading that holds the clock, workers, threads, service workers and sound."""

import gzip
import io
import json
import wave
from contextlib import contextmanager

import cv2
import numpy as np
import pytest

from playproof.browser.game import locate_game
from playproof.browser.session import TabOptions

PAGE = """<body><p id="out"></p><script>
  const seen = {}, note = (name, value) => (seen[name] = value, out.innerText = JSON.stringify(seen));
  let frame = 0;
  requestAnimationFrame(function count() { frame++; requestAnimationFrame(count); });
</script><script src="game.js"></script>"""
EMPTY_WASM = b"\0asm\x01\0\0\0"


def brotli(plain):
    """One block that is stored as it is, and the empty last one."""
    return ((len(plain) - 1) << 4 | 1 << 20).to_bytes(3, "little") + plain + b"\x03"


def silence(seconds):
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(round(16000 * seconds)))
    return file.getvalue()


@pytest.fixture
def opened(warm_browser, tmp_path):
    @contextmanager
    def opened(script, files):
        for name, body in {"index.html": PAGE, "game.js": script, **files}.items():
            (tmp_path / name).write_bytes(body.encode() if isinstance(body, str) else body)
        with warm_browser.open_tab(TabOptions(locate_game(str(tmp_path)), 0, "synthetic", tmp_path / ".cache")) as tab:
            tab.open()
            yield tab

    return opened


def seen(tab, *, twice=True):
    """What the page has noted, which playing the tape again must give too."""
    assert not tab.traffic.log.thrown, tab.traffic.log.thrown
    noted = json.loads(tab.view.words()[0].text)
    if twice:
        tab.replay(tab.tape)
        assert json.loads(tab.view.words()[0].text) == noted
    return noted


def test_no_frame_passes_while_an_engine_loads(opened):
    script = """
        setTimeout(async () => {
          const script = Object.assign(document.createElement("script"), { src: "engine.js" });
          await new Promise((onload) => document.body.append(Object.assign(script, { onload })));
          const cache = await caches.open("engine");
          await cache.add("big.data");
          const reader = (await cache.match("big.data")).body.getReader();
          let size = 0;
          for (let piece; !(piece = await reader.read()).done;) size += piece.value.length;
          await crypto.subtle.digest("SHA-1", new Uint8Array(size));
          await new Promise((onload) => Object.assign(new FileReader(), { onload }).readAsText(new Blob(["x"])));
          await new Promise((oncanplaythrough) => Object.assign(new Audio("jump.wav"), { oncanplaythrough }));
          new Worker("unpack.js").onmessage = ({ data }) => note("loaded", [frame, size, data]);
        }, 40);"""
    unpack = "fetch('big.data').then((reply) => reply.blob()).then((blob) => postMessage(blob.size));"
    files = {"engine.js": "", "big.data": bytes(8_000_000), "jump.wav": silence(0.1), "unpack.js": unpack}
    with opened(script, files) as tab:
        tab.clock.step(30)
        assert seen(tab) == {"loaded": [3, 8_000_000, 8_000_000]}


def test_compressed_files_arrive_unpacked_with_their_own_type(opened):
    script = """
        for (const name of ["a.wasm.br", "b.wasm.gz", "c.wasm.unityweb", "d.wasm", "e.wasm"]) {
          WebAssembly.instantiateStreaming(fetch(name)).then(() => note(name, true));
        }
        import("./framework.js.br");"""
    packed = gzip.compress(EMPTY_WASM)
    files = {"a.wasm.br": brotli(EMPTY_WASM), "b.wasm.gz": packed, "c.wasm.unityweb": packed, "d.wasm": packed}
    files |= {"e.wasm.br": brotli(EMPTY_WASM), "framework.js.br": brotli(b"note('framework', true)")}
    with opened(script, files) as tab:
        tab.clock.step(2)
        assert len(seen(tab, twice=False)) == 6


def test_a_game_that_unpacks_a_file_itself_gets_it_packed(opened):
    script = """
        fetch("level.json.gz")
        .then(({ body }) => new Response(body.pipeThrough(new DecompressionStream("gzip"))).json())
        .then((level) => note("level", level));"""
    with opened(script, {"level.json.gz": gzip.compress(b"7")}) as tab:
        tab.clock.step(2)
        assert seen(tab, twice=False) == {"level": 7}


def test_threads_share_memory_and_one_that_sleeps_holds_nothing_up(opened):
    script = """
        const cells = new Int32Array(new SharedArrayBuffer(8)), thread = new Worker("thread.js");
        thread.postMessage({ cells });
        thread.postMessage("run");
        setTimeout(() => note("shared", [crossOriginIsolated, cells[1]]), 100);"""
    thread = """let cells;
        onmessage = ({ data }) => {
          if (data.cells) return cells = data.cells;
          for (const until = performance.now() + 60; performance.now() < until;) Atomics.wait(cells, 0, 0, 20);
          cells[1] = 42;
          Atomics.wait(cells, 0, 0);
        };"""
    with opened(script, {"thread.js": thread}) as tab:
        tab.clock.step(10)
        assert seen(tab, twice=False) == {"shared": [True, 42]}


def test_a_game_loop_in_a_worker_runs_on_the_stepped_clock(opened):
    worker = """let ticks = 0, frames = 0;
        setInterval(() => postMessage([++ticks, frames]), 250);
        requestAnimationFrame(function loop() { frames++; requestAnimationFrame(loop); });"""
    with opened("new Worker('loop.js').onmessage = ({ data }) => note('loop', data);", {"loop.js": worker}) as tab:
        tab.clock.step(125)
        ticks, frames = seen(tab)["loop"]
    assert ticks == 8
    assert frames == pytest.approx(120, abs=1)


def test_a_service_worker_installs_and_answers_and_is_gone_when_the_game_is_opened_afresh(opened):
    script = """
        note("controlled", Boolean(navigator.serviceWorker.controller));
        navigator.serviceWorker.register("sw.js");
        navigator.serviceWorker.ready.then(() => note("ready", frame));
        setTimeout(() => {
          fetch("made-up").then((reply) => reply.text()).then((text) => note("answer", text));
          new Worker("dice.js").onmessage = ({ data }) => note("dice", data);
        }, 50);"""
    worker = """
        const files = ["dice.js", "https://unpkg.com/three"];
        oninstall = (event) => event.waitUntil(caches.open("game").then((cache) => cache.addAll(files)));
        onactivate = (event) => event.waitUntil(clients.claim());
        const answer = (request) => request.url.endsWith("made-up") ? new Response("hello") : fetch(request);
        onfetch = (event) => event.respondWith(answer(event.request));"""
    with opened(script, {"sw.js": worker, "dice.js": "postMessage(Math.random())"}) as tab:
        tab.clock.step(10)
        noted = seen(tab)
    assert (noted["controlled"], noted["ready"], noted["answer"]) == (False, 0, "hello")
    assert 0 < noted["dice"] < 1


def test_sound_follows_the_stepped_clock(opened):
    script = """
        const audio = new AudioContext(), music = new Audio("music.wav");
        const ms = () => Math.round(performance.now() / 10) * 10;
        onkeydown = async () => {
          onkeydown = null;
          await audio.resume();
          const buffer = audio.createBuffer(1, 16000, 8000);
          const source = new AudioBufferSourceNode(audio, { buffer, playbackRate: 2 });
          source.onended = () => note("buffer", ms());
          source.start(0.5);
          const beep = audio.createOscillator(), { gain } = audio.createGain();
          beep.addEventListener("ended", () => note("beep", ms()));
          beep.start();
          beep.stop(0.2);
          gain.setValueAtTime(1, 0).linearRampToValueAtTime(0, 12);
          const mixer = audio.createScriptProcessor(4096);
          let mixed = 0;
          mixer.onaudioprocess = ({ outputBuffer }) => mixed += outputBuffer.duration;
          mixer.connect(audio.destination);
          music.onended = () => note("music", [ms(), music.ended, music.paused, music.currentTime]);
          music.play();
          setTimeout(() => note("later", [audio.currentTime, gain.value, mixed].map((n) => +n.toFixed(1))), 6000);
        };"""
    with opened(script, {"music.wav": silence(3)}) as tab:
        tab.input.hold("space", True)
        tab.input.hold("space", False)
        tab.clock.step(365)
        noted = seen(tab)
    assert noted.pop("later") == pytest.approx([6, 0.5, 6], abs=0.11)
    assert noted == {"beep": 200, "buffer": 1500, "music": [3000, True, True, 3]}


@pytest.mark.parametrize("every_ms", [1000, 16], ids=["now and then", "in a fade"])
def test_a_game_that_draws_only_when_something_changes_shows_its_last_frame(opened, every_ms):
    script = """
        const gl = document.body.appendChild(document.createElement("canvas")).getContext("webgl");
        let shade = 0;
        const draw = () => (gl.clearColor(shade += 0.25, 0, 0, 1), gl.clear(gl.COLOR_BUFFER_BIT));
        setInterval(() => shade < 1 && draw(), EVERY_MS);"""
    with opened(script.replace("EVERY_MS", str(every_ms)), {}) as tab:
        tab.clock.step(270)
        picture = cv2.imdecode(np.frombuffer(tab.view.picture(), np.uint8), cv2.IMREAD_COLOR)
    assert picture[80, 100, 2] > 245
