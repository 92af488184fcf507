"""The work on one frame: from its picture to faces, from faces to gaze rays, and from rays to a decision."""

import time
from concurrent.futures import Executor
from dataclasses import replace

from pepper_app.attention.decision import IDLE
from pepper_app.attention.machine import Attention
from pepper_app.attention.observation import Observation, in_robot_frame
from pepper_app.robot.camera import Frame
from pepper_app.shop.controls import Controls
from pepper_app.shop.snapshot import Snapshot, picture_of
from pepper_app.site.model import Site
from pepper_app.states import State
from pepper_app.vision.face import Face
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.tracker import FaceTracker

EYE_COLOURS = {
    State.IDLE: 0xFFFFFF,
    State.MUTUAL_GAZE: 0x0060FF,
    State.FOLLOWING_GAZE: 0xFFA000,
    State.TARGET_REACHED: 0x00FF30,
    State.RETURN_TO_NEUTRAL: 0xA040FF,
}
NOTICING_COLOUR = 0x00FFFF


class Pipeline:
    """It calls neither the robot nor the event log."""

    def __init__(self, finder: FaceFinder, lookout: Executor | None = None) -> None:
        self._tracker = FaceTracker(finder, lookout)
        self._attention: Attention | None = None
        self._partners_track: int | None = None

    def step(self, frame: Frame, controls: Controls) -> Snapshot:
        # A pause or a new site starts the deciding code afresh.
        if controls.paused:
            self._attention = None
        elif self._attention is None or self._attention.site is not controls.site:
            self._attention = Attention(controls.site)

        started = time.perf_counter()
        read, faces = self._track_faces(frame, controls.site) if self._attention else ([], [])
        seen = time.perf_counter()
        people = tuple(in_robot_frame(face, frame.joints.robot_from_camera) for face in read)
        in_view = tuple(face.track for face in faces)
        observation = Observation(
            frame.t,
            frame.joints,
            people,
            controls.glance,
            in_view,
            controls.answer,
            controls.known_point,
            controls.follow,
        )
        if self._attention:
            decision = self._attention.step(observation)
        else:
            decision = replace(IDLE, head=controls.held_head or IDLE.head)
        self._partners_track = decision.gaze.track if decision.gaze else None
        colour = controls.eye_colour or (NOTICING_COLOUR if decision.noticing else EYE_COLOURS[decision.state])
        colour = colour if controls.script_colour is None else controls.script_colour
        decided = time.perf_counter()
        return Snapshot(frame, controls, faces, observation, decision, colour, seen - started, decided - seen)

    def _track_faces(self, frame: Frame, site: Site) -> tuple[list[Face], list[Face]]:
        """The faces that were read in this frame, and all that are in view."""
        if frame.yuv is None or not frame.steady:
            return [], []
        picture, robot_from_camera = picture_of(frame, site), frame.joints.robot_from_camera
        return self._tracker.update(picture, frame.t, robot_from_camera, self._partners_track), self._tracker.in_view
