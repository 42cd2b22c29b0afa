import pytest

from tests.checking import write_page

PAGE = "<p id=said>Ready</p><script>onkeydown = () => { console.log('pressed'); said.textContent = 'Jumped' }</script>"


def test_the_installed_fixture_passes_a_sound_game_and_fails_with_the_evidence(playproof, tmp_path):
    game = write_page(tmp_path / "game", PAGE)
    assert playproof.play(game, 'press space\nexpect text "Jumped"').report.is_file()
    with pytest.raises(pytest.fail.Exception, match=r"(?s)Line 2.*says: Jumped.*\[log\] pressed.*Report: "):
        playproof.play(game, 'press space\nexpect text "Flew"')
