"""Which states the search keeps, and which it goes back to."""

from random import Random

from playproof.explore.archive import CELL_PIXELS, DOOM_FRAMES, Archive
from playproof.explore.plays import Announcement, Moment, Play
from playproof.explore.words import News, read_hud
from tests.explore.screens import texts


def moment(frame, cell, score=0, lives=3, level=1):
    shown = texts(f"Score: {score}", f"Lives: {lives}", f"Level: {level}")
    return Moment(frame, (cell * CELL_PIXELS + 10, 10), (0, 0), frame, None, shown, read_hud(shown))


def play(*moments, ending=None):
    last = moments[-1].frame
    [end] = texts("The end")
    return Play((last,), moments=list(moments), ending=ending and Announcement(ending, end, last, end))


def archive_of(*plays):
    archive = Archive()
    return archive, [archive.add(each, fixed_view=False, is_novel=False) for each in plays]


def frames_kept(archive):
    return sorted(state.moment.frame for state in archive.states.values())


def test_a_new_place_score_or_level_is_a_new_state():
    plays = [moment(6, 0), moment(12, 0), moment(12, 1), moment(12, 1, score=10), moment(12, 1, level=2)]
    assert archive_of(*(play(moment(6, 0), each) for each in plays))[1] == [1, 0, 1, 1, 1]


def test_of_two_ways_to_a_state_the_healthier_is_kept_and_then_the_shorter():
    archive, _ = archive_of(play(moment(600, 2)), play(moment(60, 2, lives=1)), play(moment(300, 2)))
    assert frames_kept(archive) == [300]


def test_a_state_just_before_a_loss_is_not_kept():
    doomed = 300 - DOOM_FRAMES + 6
    hurt = play(moment(6, 0), moment(doomed, 1), moment(300, 2, lives=2), moment(400, 3, lives=2))
    assert frames_kept(archive_of(hurt)[0]) == [6, 400]
    moments = (moment(6, 0), moment(doomed, 1), moment(300, 2))
    assert frames_kept(archive_of(play(*moments, ending=News.LOSS))[0]) == [6]
    assert frames_kept(archive_of(play(*moments, ending=News.WIN))[0]) == [6, doomed]


def test_a_state_from_which_play_was_soon_lost_gives_way_to_an_earlier_one():
    archive, _ = archive_of(play(moment(6, 0), moment(600, 1, score=10), moment(660, 2, score=500)))
    last = archive.choose(0, Random(0))
    assert last.moment.frame == 660
    archive.note_loss(last, 2000)
    assert archive.choose(0, Random(0)) is last
    archive.note_loss(last, 720)
    assert archive.choose(0, Random(0)).moment.frame == 6


def choices(seed):
    first = [moment(6 + 60 * cell, cell) for cell in range(8)]
    archive, _ = archive_of(play(*first, moment(900, 0, level=2), moment(960, 5, level=2)))
    chance = Random(seed)
    return [state and state.moment.frame for state in (archive.choose(turn, chance) for turn in range(140))]


def test_the_furthest_level_comes_first_and_the_rest_are_not_forgotten():
    chosen = choices(0)
    assert set(chosen[:3]) <= {900, 960}
    assert None in chosen, "No fresh game is ever begun."
    assert {frame for frame in chosen if frame and frame < 900}
    assert chosen == choices(0)
