"""Text that is only a picture is read by OCR, and is never taken to be absent when it cannot be."""

import cv2
import numpy as np
import pytest

from playproof.browser.screen import Item, ItemKind
from playproof.player import reading
from playproof.player.ocr import Glyph
from playproof.player.spelling import UNREAD, spell
from playproof.scenario import reading as scenario_reading
from playproof.scenario.parser import parse_scenario
from playproof.scenario.reading import TextExpectation
from tests.checking import write_page
from tests.scenarios import wrong_verdicts

# Each text is copied pixel by pixel to a small canvas, which is then enlarged. Only the title is written.
BITMAP = """<body style="margin:0"><canvas id=c width=200 height=110 style="width:600px;image-rendering:pixelated">
</canvas><p>Coin Dash</p><script>
const pen = c.getContext("2d"), sheet = c.cloneNode().getContext("2d");
let score = null, over = false;
const draw = () => {
  sheet.clearRect(0, 0, 200, 110), sheet.font = "bold 14px sans-serif";
  if (score === null) sheet.fillText("PLAY", 140, 100);
  else sheet.fillText(`SCORE ${score}`, 5, 20);
  if (over) sheet.fillText("GAME OVER", 50, 60);
  const { data } = sheet.getImageData(0, 0, 200, 110);
  pen.fillStyle = "#124", pen.fillRect(0, 0, 200, 110), pen.fillStyle = "#fd3";
  for (let i = 0; i < 22000; i++) if (data[4 * i + 3] > 127) pen.fillRect(i % 200, Math.floor(i / 200), 1, 1);
};
c.onclick = ({ offsetX, offsetY }) => offsetX > 410 && offsetY > 260 && (score = 120, draw());
onkeydown = () => (score += 35, draw(), setTimeout(() => (over = true, draw()), 400));
draw();</script>"""


def test_a_bitmap_font_is_read_clicked_and_waited_for(tmp_path):
    cases = {
        'click "Play"; press x; expect number "Score" rose 35; expect no text "You win"; '
        'wait until text "Game over" 1s; expect number "Score" is 155': True,
        'click "Play"; expect text "Score 125"': False,
        'expect no text "Play"': False,
    }
    assert wrong_verdicts(tmp_path, write_page(tmp_path / "game", BITMAP), cases) == {}


def verdict(line, *texts, sure=True):
    [step] = parse_scenario(line, "", "", []).steps
    words = [Item(ItemKind.PICTURED, text, "", 100 * at, 20, 80, 20, sure) for at, text in enumerate(texts, 1)]
    return TextExpectation(step, ()).of(words)


@pytest.mark.parametrize(
    ("line", "texts", "holds"),
    [
        ('expect no text "Game over"', ["GAME OUER"], None),
        ('expect no text "Game over"', ["SCORE 10"], True),
        ('expect no text "Конец"', ["KOHEU"], None),
        ('expect text "Score 10"', ["SCORE 20"], False),
        ('expect text "Score 10"', [f"SCORE {UNREAD * 2}"], None),
        ('expect number "Score" is 3', [f"SCORE {UNREAD}", "3"], None),
        ('expect number "Score" is 3', ["SCORE", UNREAD, "3"], None),
    ],
)
def test_what_may_have_been_misread_is_inconclusive(line, texts, holds):
    assert verdict(line, *texts).holds is holds


def glyphs(*chances):
    return [Glyph(each, at / 10, False) for at, each in enumerate(chances)]


def test_a_sought_word_settles_a_doubtful_letter_but_no_digit():
    play = glyphs({"F": 0.7, "P": 0.3}, {"L": 1}, {"A": 1}, {"Y": 1})
    assert [spell(play, [sought])[0] for sought in ("Play", "Clay")] == ["PLAY", "FLAY"]
    assert spell(glyphs({"1": 1}, {"8": 0.55, "0": 0.45}), ["10"]) == (UNREAD * 2, False)
    assert spell(glyphs({"5": 1}, {"O": 0.6, "0": 0.4}, {"4": 1}), []) == ("504", True)
    for is_small, text in ((True, "30s"), (False, UNREAD * 3)):
        assert spell([*glyphs({"3": 1}, {"0": 1}), Glyph({"S": 0.999}, 0.2, False, is_small)], [])[0] == text
    assert spell(glyphs({"1": 1}, {"7": 1}, {"E": 0.99}), []) == (UNREAD * 3, False)


def test_with_no_ocr_writing_is_unreadable_and_the_message_names_the_command(monkeypatch):
    for module in (reading, scenario_reading):
        monkeypatch.setattr(module, "has_ocr", lambda: False)
    pixels = np.zeros((200, 600, 3), np.uint8)
    assert reading.pictured_texts(cv2.imencode(".png", pixels)[1].tobytes(), ()) == []
    cv2.putText(pixels, "GAME OVER", (50, 100), cv2.FONT_HERSHEY_SIMPLEX, 2, (255, 255, 255), 4)
    [found] = reading.pictured_texts(cv2.imencode(".png", pixels)[1].tobytes(), ())
    finding = verdict('expect no text "Game over"', found.text, sure=found.sure)
    assert finding.holds is None
    assert "pip install 'playproof[ocr]'" in finding.detail
