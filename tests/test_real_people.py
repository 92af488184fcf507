"""Floors under the figures in docs/figures.md. They need photographs that are not ours to ship."""

import json

import pytest

from pepper_app.analysis import Analyzer


def test_gaze_at_a_table(cli, real_people):
    scores = json.loads(cli("evaluate", real_people / "table-gaze", "--json").stdout)
    assert min(camera["with_a_face"] for camera in scores.values()) >= 0.99
    assert 0.8 <= scores["realsense"]["in_90_region"] <= 0.95
    error = scores["realsense"]["mean_error_degrees"]
    assert error < 9.7, "worse than the shipped model"
    if error >= 9:
        pytest.xfail(f"the target is under 9°, and the model has {error:.2f}°")


@pytest.mark.parametrize(("way", "axis", "sign"), [("left", 0, 1), ("right", 0, -1), ("down", 1, 1)])
def test_directions(real_people, way, axis, sign):
    centre, turned = Analyzer().files(
        real_people / "directions" / f"rtgene_gaze_{name}.jpg" for name in ("center", way)
    )
    assert sign * turned.faces[0].gaze[axis] > max(sign * centre.faces[0].gaze[axis], 0) + 0.05
