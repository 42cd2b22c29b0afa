import json
from contextlib import contextmanager

import cv2
import numpy as np
import pytest

from playproof.judge.marking import from_tours
from playproof.judge.panel import mark_by_panel, merge
from playproof.judge.rubric import choose_rubric
from playproof.judge.visual import grade_looks
from playproof.models.connect import open_model
from playproof.player.findings import CaptionedPicture
from playproof.proofs.asking import Judge
from playproof.proofs.evidence import Evidence, ScenarioResult
from playproof.proofs.features import Feature, Shown
from playproof.proofs.result_summary import chosen_frames, describe_result
from playproof.runs.records import Record
from playproof.runs.writer import start_run
from tests.judging import against_anchors, features_asked, marks, system_of
from tests.model_server import MODEL, ModelServer


@contextmanager
def judging(folder, answer):
    with (
        ModelServer(answer) as server,
        open_model(f"vllm/{MODEL}", server.url) as client,
        start_run(folder, "judge", "game", Record()) as run,
    ):
        yield Judge(client, run), server.requests


def played(run, *captions):
    pictures = (cv2.imencode(".jpg", np.full((72, 128, 3), 20 * at, np.uint8))[1] for at in range(len(captions)))
    paths = [run.keep(picture.tobytes(), ".jpg") for picture in pictures]
    frames = [CaptionedPicture(caption=caption, path=path) for caption, path in zip(captions, paths, strict=True)]
    return ScenarioResult(seed=0, scenario="start", holds=True, detail="", frames=frames)


@pytest.mark.parametrize(("beats", "voxel", "grade"), [(0, True, 1.25), (3, False, 8.75), (4, True, 10)])
def test_the_visual_grade_is_the_share_of_anchors_beaten_in_both_orders(tmp_path, beats, voxel, grade):
    with judging(tmp_path, lambda request: against_anchors(request, beats)) as (judge, requests):
        found = grade_looks(judge, [played(judge.run, "The first screen", "View of the sky")], voxel=voxel)
    first, second = ([part for part in it.messages[-1]["content"] if "image_url" in part] for it in requests)
    assert (found.grade, len({str(part) for part in first}), first[::-1]) == (grade, 5, second)
    assert "2: View of the sky" in requests[0].last_text


def test_a_judge_that_prefers_whatever_comes_first_gives_a_middling_grade(tmp_path):
    def answer(request):
        verdict = "better" if "first picture is the game" in request.last_text else "worse"
        return json.dumps({"references": [dict.fromkeys(("art", "richness", "interface"), verdict)] * 4})

    with judging(tmp_path, answer) as (judge, _):
        found = grade_looks(judge, [played(judge.run, "The first screen", "View")], voxel=False)
    assert (found.grade, found.low, found.high) == (5, 0, 10)


def test_the_frames_keep_the_key_moment_and_say_when_each_was_taken():
    captions = [
        *["The dragon is slain"] * 7,
        "Before the key input",
        "After the key input",
        *["At line 9"] * 6,
        "The end",
    ]
    frames = [CaptionedPicture(caption=caption, path=str(at)) for at, caption in enumerate(captions)]
    assert [frame.path for frame in chosen_frames(frames)] == ["7", "8", "9", "11", "14", "15"]
    told = describe_result(ScenarioResult(seed=0, scenario="start", holds=True, detail="", frames=frames[6:9]))
    assert told.endswith("Frames: 1: a screenshot; 2: before the key input; 3: after the key input.")


def test_later_seats_are_spared_what_they_cannot_change(tmp_path):
    rubric = choose_rubric("minecraft")
    agreed, disputed = list(rubric.features)[:2]
    opinions = {"player": 1, "sceptic": 4, "artist": 2, "designer": 4, "engineer": 3}

    def answer(request):
        own = next(mark for seat, mark in opinions.items() if f"the {seat}'s" in system_of(request))
        return marks(request, lambda name: own if name == disputed else 2)

    with judging(tmp_path, answer) as (judge, requests):
        evidence = [Evidence(feature=name, trial=played(judge.run, "The end")) for name in (agreed, disputed)]
        seats = mark_by_panel([judge], rubric, evidence, sparing=True)
    assert merge(seats) == {agreed: 2, disputed: 3}
    assert [features_asked(request) for request in requests] == [[agreed, disputed]] * 3 + [[disputed]] * 2


def test_a_panel_is_not_shown_the_same_views_again_for_another_seed(tmp_path):
    with start_run(tmp_path, "judge", "game", Record()) as run:
        first, other = played(run, "The first screen", "View"), played(run, "The first screen", "View", "View later")
    tours = [first, first.model_copy(update={"seed": 1}), other]
    art = Feature(id="art", text="The art has one style.", shown=Shown.LOOKS)
    assert [each.trial for each in from_tours([art], tours)] == [first, other]
