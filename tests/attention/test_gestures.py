"""Nods and shakes, and the many moves of a head that are neither."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis.strategies import floats, integers, sampled_from

from pepper_app.analysis import Analyzer
from pepper_app.attention.gestures import Gestures
from pepper_app.kinematics import HEAD_FROM_CAMERA


def found(angles, fps, seconds=3.0):
    gestures, times = Gestures(), np.arange(0, seconds, 1 / fps)
    facing = (
        [-math.cos(yaw) * math.cos(pitch), math.sin(yaw) * math.cos(pitch), math.sin(pitch)]
        for yaw, pitch in map(angles, times)
    )
    return [
        one
        for t, way in zip(times, facing, strict=True)
        if (one := gestures.add(t, np.array(way), np.array([1.3, 0, 1.5])))
    ]


@given(sampled_from(["nod", "shake"]), integers(9, 30), floats(0.1, 0.3), floats(0.4, 0.7), floats(-0.25, 0.25))
def test_two_swings_to_and_fro_are_one_gesture(kind, fps, size, period, rest):
    def angles(t):
        swing = size * math.sin(math.tau * min(max((t - 0.53) / period, 0), 2))
        return (rest, swing) if kind == "nod" else (rest + swing, 0)

    assert found(angles, fps) == [kind]


@given(integers(3, 30), floats(0.1, 0.7), floats(0.2, 2))
def test_a_look_down_and_up_again_is_no_nod(fps, depth, seconds):
    assert found(lambda t: (0, -depth * (0.5 < t < 0.5 + seconds)), fps) == []


def test_comparing_two_products_is_no_shake():
    assert found(lambda t: (0.3 * (int(t / 0.7) % 2), -0.4), 15, 20) == []


@pytest.mark.slow
def test_real_people_who_do_not_answer_make_almost_none(real_people):
    """docs/figures.md has what it prints."""
    seconds, made = 0, []
    for video in sorted((real_people / "videos").glob("*.mp4")):
        heads, last = {}, {}
        for result in Analyzer().files([video]):
            for face in result.faces:
                seconds += min(result.t - last.get(face.track, result.t), 0.2)
                last[face.track] = result.t
                facing, eyes = (HEAD_FROM_CAMERA.rotation @ vector for vector in (face.facing, face.eyes_m))
                made.append(heads.setdefault(face.track, Gestures()).add(result.t, facing, eyes))
    made = list(filter(None, made))
    print(f"\n{len(made)} gestures in {seconds:.0f} s of real faces: {made}")
    assert seconds > 60 and len(made) <= seconds / 60
