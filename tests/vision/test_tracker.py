from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from staging import JOINTS, Stage

from pepper_app.geometry import Intrinsics, angle_between
from pepper_app.kinematics import Joints
from pepper_app.vision.picture import Picture
from pepper_app.vision.tracker import FaceTracker

NEAR = (1.1, 0)


def test_a_still_face_gives_a_still_ray(finder):
    stage, tracker = Stage(NEAR).look_at([0.5, 0.2, 0.8]), FaceTracker(finder)
    rays = np.array([tracker.update(stage.picture(), frame / 30)[0].gaze for frame in range(30)])
    assert np.degrees(angle_between(rays, rays.mean(0))).mean() < 0.6


def test_tracks_stay_with_their_people_as_they_move(finder):
    stage, tracker = Stage((1.1, 0.3), (1.6, -0.5)), FaceTracker(finder)
    stage.people[0].walk_to(0.3, np.array([1.0, 0.0]))
    stage.people[1].walk_to(0.5, np.array([1.9, -0.7]))
    ids = {tuple(face.track for face in tracker.update(stage.picture(t), t)) for t in np.arange(0, 1.5, 0.1)}
    assert len(ids) == 1
    assert len(set(ids.pop())) == 2


def test_a_track_outlasts_a_glance_away(finder):
    stage, tracker = Stage(NEAR), FaceTracker(finder)

    def tracks(t, joints):
        return [face.track for face in tracker.update(stage.picture(t, joints), t, joints.robot_from_camera)]

    before = tracks(0, JOINTS)
    assert not any(tracks(t, Joints(0.5, 0.44)) for t in (0.5, 1.5, 2.5))
    assert tracks(2.6, JOINTS) == before != []


def test_a_newcomer_is_noticed_within_half_a_second_and_one_who_left_is_dropped(finder):
    stage, tracker = Stage(NEAR, (1.4, 0.5)), FaceTracker(finder)
    counts = []
    for frame in range(30):
        stage.scene.visitors = stage.people[: 1 if frame < 1 else 2 if frame < 20 else 0]
        counts.append(len(tracker.update(stage.picture(), frame / 30)))
    assert counts[16:] == [2] * 4 + [0] * 10


def cut_out(seed):
    return Stage(NEAR, seed=seed).picture().image[140:320, 260:380]


def collage(*placed):
    """Later faces are in front."""
    image = np.full((480, 640, 3), 128, np.uint8)
    for x, face in placed:
        image[140:320, x : x + 120] = face
    return Picture(image, Intrinsics.pepper())


@pytest.mark.parametrize("seeds", [(0, 2), (2, 0), (3, 6), (7, 4)])
def test_the_face_in_front_keeps_its_track_in_a_crossing(finder, seeds):
    (behind, in_front), tracker, tracks = map(cut_out, seeds), FaceTracker(finder), set()
    for frame in range(50):
        faces = tracker.update(collage((60 + 8 * frame, behind), (460 - 8 * frame, in_front)), frame / 25)
        tracks.add(min(faces, key=lambda face: abs(face.centre[0] - 520 + 8 * frame)).track)
    assert len(tracks) == 1
    assert len(faces) == 2


def test_a_jump_cut_to_someone_else_starts_a_new_track(finder):
    tracker, shots = FaceTracker(finder), [collage((260, cut_out(seed))) for seed in (0, 5)]
    tracks = [face.track for frame in range(20) for face in tracker.update(shots[frame // 10], frame / 25)]
    assert (set(tracks[:10]), set(tracks[10:])) == ({0}, {1})


def test_the_detector_rests_while_nothing_new_moves(finder, monkeypatch):
    stage, tracker, detect, runs = Stage(NEAR, seed=7), FaceTracker(finder), finder.detect, []
    monkeypatch.setattr(finder, "detect", lambda *arguments: runs.append(1) or detect(*arguments))
    for frame in range(40):
        if frame % 10 == 5:  # a bowed head's crown rises well above its face
            stage.look_at([0.5, 0.3 * (-1) ** (frame // 10), 0.8], t=frame / 10)
        assert tracker.update(stage.picture(frame / 10), frame / 10)
    assert len(runs) <= 4


def test_in_a_crowd_the_partner_is_read_in_every_frame_and_the_others_in_turn(finder):
    stage = Stage((1.9, 0), (1.2, 0.4), (1.2, -0.4), (2, 0.3), (2, -0.3))
    picture, partner, read = stage.picture(), None, []
    with ThreadPoolExecutor(1) as lookout:
        tracker = FaceTracker(finder, lookout)
        for frame in range(30):
            read.append([face.track for face in tracker.update(picture, frame / 10, partner=partner)])
            lookout.submit(int).result()
            if tracker.in_view:
                partner = min(tracker.in_view, key=lambda face: abs(face.eyes_m[0])).track
    assert len(tracker.in_view) == len({track for tracks in read[-10:] for track in tracks}) == 5
    assert all(partner in tracks for tracks in read[5:])
    assert sum(map(len, read[5:])) <= 2.2 * len(read[5:])


def test_where_a_still_camera_stands_changes_nothing(finder):
    stage, at_the_origin, on_the_robot = Stage((1.1, 0.4)), FaceTracker(finder), FaceTracker(finder)
    stage.people[0].walk_to(0.2, np.array([1.5, 0.1]))
    for t in np.arange(0, 1.2, 0.1):
        picture = stage.picture(t)
        (expected,), (face,) = (
            at_the_origin.update(picture, t),
            on_the_robot.update(picture, t, JOINTS.robot_from_camera),
        )
        assert [*face.gaze, *face.eyes_m] == pytest.approx([*expected.gaze, *expected.eyes_m], abs=1e-6)


def test_a_face_that_has_gone_is_not_looked_for_in_every_frame_of_a_video(finder, monkeypatch):
    tracker, follow, searches = FaceTracker(finder), finder.reader.follow, []
    assert tracker.update(collage((260, cut_out(0))), 0)
    monkeypatch.setattr(finder.reader, "follow", lambda *arguments: searches.append(1) or follow(*arguments))
    assert not any(tracker.update(collage(), frame / 60) for frame in range(1, 60))
    assert len(searches) == 4


def test_a_dark_face_is_read_better_when_it_is_tracked_and_a_new_look_still_shows(finder):
    errors, sideways = [], []
    for seed in range(5):
        stage, tracker = Stage(NEAR, seed=seed).look_at([0.5, 0.3, 0.8], 0.3), FaceTracker(finder)
        lit = finder.find(stage.picture())[0].gaze
        stage.scene.light = 0.1
        for frame in range(10):
            tracked, alone = tracker.update(picture := stage.picture(), frame / 5), finder.find(picture)
            errors += [[angle_between(a.gaze, lit), angle_between(b.gaze, lit)] for a in tracked for b in alone]
        stage.look_at([0.5, -0.3, 0.8], 0.3)
        *_, turned = (tracker.update(stage.picture(), t) for t in (1.9, 2, 2.1))
        sideways += [[a.gaze[0], b.gaze[0]] for a in tracked for b in turned]
    assert np.divide(*np.mean(errors, 0)) < 0.85
    before, after = np.mean(sideways, 0)
    assert before < -0.15 < 0.15 < after


def test_a_face_without_eyes_is_not_examined_at_every_sweep_but_is_found_when_it_shows_them(finder, monkeypatch):
    tracker, acquire, tries = FaceTracker(finder), finder.acquire, []
    monkeypatch.setattr(
        finder, "acquire", lambda *arguments: tries.append(1) or (acquire(*arguments) if shown else None)
    )
    found, face = [], cut_out(0)
    for frame in range(80):
        shown, picture = frame >= 60, collage((260, face))
        picture.image[400:, :100] = frame * 23 % 256  # so that the detector keeps sweeping
        found.append(bool(tracker.update(picture, frame / 10)))
        if frame == 59:
            assert len(tries) <= 6, "of 15 sweeps"
    assert found[-1]
