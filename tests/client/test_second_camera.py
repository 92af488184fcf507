"""A fixed camera stands in while Pepper's head is turned away. docs/figures.md has what the slow check prints."""

import http.server
import threading
import time
from contextlib import closing

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pepper_app.client import connect
from pepper_app.client_camera import level_camera, webcam
from pepper_app.geometry import direction, rotation
from pepper_app.kinematics import HEAD_FROM_CAMERA
from pepper_app.site.parser import load_site
from pepper_tools.sim.lab import Answer, Lab

angles = st.floats(-0.7, 0.7)


@given(angles, angles, angles, angles)
def test_one_gaze_as_both_cameras_see_it_gives_the_aim(pan, tilt, yaw, pitch):
    turn, seen = rotation("z", pan) @ rotation("y", tilt) @ HEAD_FROM_CAMERA.rotation, direction(yaw, pitch)
    assert level_camera(seen, turn @ seen) == pytest.approx(turn, abs=1e-6)


def test_a_slow_reader_of_a_stream_gets_fresh_pictures_with_their_own_times():
    sent = []

    class Stream(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=picture")
            self.end_headers()
            for number in range(50):
                jpeg = cv2.imencode(".jpg", np.full((48, 64, 3), 5 * number, np.uint8))[1].tobytes()
                sent.append(time.monotonic())
                self.wfile.write(b"--picture\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg))
                self.wfile.write(jpeg + b"\r\n")
                time.sleep(0.03)

    with http.server.HTTPServer(("127.0.0.1", 0), Stream) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        got = []
        with closing(webcam(f"http://127.0.0.1:{server.server_port}/", lambda moment: moment + 100)) as pictures:
            for image, t in pictures:
                got.append((round(image.mean() / 5), t - 100))
                time.sleep(0.2)
    numbers = [number for number, _ in got]
    assert 1 < len(got) < 25 and numbers == sorted(set(numbers))
    assert all(sent[number] <= t for number, t in got)


def answers_to_full_turns(finder, site, seed, trials, has_a_second_camera):
    """For each: its time less the truth, how long before that it may have landed, and whether its side is right."""
    rng = np.random.default_rng(seed)
    answers = [Answer(bool(rng.integers(2)), rng.uniform(0.4, 1.5), lasting=5) for _ in range(trials)]
    with (
        Lab(load_site(site), finder, seed, answers=answers) as lab,
        lab.running() as link,
        connect(link, follow=False) as pepper,
    ):
        if has_a_second_camera:
            pepper.second_camera(lab.second_camera())
        sides = [name for name, place in pepper.objects.items() if abs(place[1]) >= 0.3]
        for name in rng.choice(sides, trials):
            pepper.wait_for_eye_contact(timeout=5)
            pepper.sleep(1)
            turn = pepper.look_at(str(name), hold=3)
            look = pepper.wait_for_look(timeout=6, since=turn.started)
            pepper.sleep(turn.started + 6.7 - pepper.now())
            landed, truth = lab.participant.looks[-2]
            if look:
                is_right = pepper.objects[look.object][1] * pepper.objects[truth][1] > 0
                yield look.landed - landed, look.landed - look.earliest, is_right, look.object == truth


@pytest.mark.slow
@pytest.mark.parametrize(("site", "has_one", "people"), [("study", True, 8), ("table", True, 8), ("study", False, 2)])
def test_an_answer_to_a_full_turn_is_timed(finder, site, has_one, people):
    found = [one for seed in range(11, 11 + people) for one in answers_to_full_turns(finder, site, seed, 3, has_one)]
    late, doubt, side, thing = np.transpose(found)
    print(f"\n{site}, second camera {has_one}: {len(found)} of {3 * people} seen, {sum(abs(late) <= 0.3)} within 0.3 s")
    print(f"late by {np.median(late):.2f} s ({late.min():.2f} to {late.max():.2f}), after a gap of", end=" ")
    print(f"{np.median(doubt):.2f} s (at most {doubt.max():.2f}); side right {side.sum():g}, object {thing.sum():g}")
    assert sum(abs(late) <= 0.3) >= 0.85 * 3 * people if has_one else doubt.min() > 3
