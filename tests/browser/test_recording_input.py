"""What a person does that the page does not hear as plain keys and clicks: a key's repeat, and a drag, in a frame."""

import os
import subprocess
import time

from playproof.browser.display import private_display
from playproof.browser.keys import Button
from playproof.browser.xtest import XTestDevice
from tests.checking import COMMAND, playproof, write_page

HOST = '<body style="margin: 0"><iframe src="inner.html" width="1000" height="600" style="margin-left: 150px"></iframe>'
GAME = """<body style="margin: 0; display: flex; height: 100vh">
<div draggable="true" style="flex: 1"></div><div id="pile" style="flex: 1"></div><script>
  let repeats = 0, drops = 0;
  const show = () => pile.innerText = `Repeats ${repeats} and drops ${drops}`;
  onkeydown = (event) => show(repeats += event.repeat);
  ondragstart = (event) => event.dataTransfer.setData("text/plain", "ace");
  pile.ondragover = (event) => event.preventDefault();
  pile.ondrop = (event) => (event.preventDefault(), show(drops++));
</script>"""


def test_a_repeat_and_a_drop_in_a_frame_replay_as_they_were_recorded(tmp_path, monkeypatch):
    game = write_page(tmp_path / "game", HOST, inner_html=GAME)
    monkeypatch.setenv("XAUTHORITY", "")
    with private_display() as display:
        screen = os.environ | {"DISPLAY": display.name, "XAUTHORITY": str(display.authority)}
        command = [*COMMAND, "record", game, "--out", "play.scenario"]
        with subprocess.Popen(command, cwd=tmp_path, env=screen, stderr=subprocess.PIPE, text=True) as recording:
            assert "F9 finishes" in recording.stderr.readline()
            hands = XTestDevice(display)
            hands.focus()
            for x, down in ((280, True), (300, True), (400, None), (800, None), (810, None), (820, False)):
                hands.move_to(x, 400)
                if down is not None and x > 280:
                    hands.button(Button.LEFT, down)
                time.sleep(0.2)
            for key, seconds in (("d", 2.5), ("f8", 0.7), ("down", 0), ("enter", 0.7), ("f9", 0)):
                hands.key(key, True)
                time.sleep(seconds)
                hands.key(key, False)
            assert recording.wait(60) == 0
    text = (tmp_path / "play.scenario").read_text()
    assert 'and drops 1"' in text
    assert "Repeats 0" not in text
    played = playproof(tmp_path, "check", game, "--suite", "none", "--scenario", tmp_path / "play.scenario")
    assert played.returncode == 0, played.stdout + played.stderr
