"""One step of the loop: a frame goes in; head motion, light, speech and events come out."""

import math
import time
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

from pepper_app.attention.machine import Attention, Decision, State
from pepper_app.attention.observation import Observation, in_robot_frame
from pepper_app.geometry import Transform
from pepper_app.robot.camera import Frame
from pepper_app.robot.pepper import Pepper
from pepper_app.site import Site
from pepper_app.vision.face import Face
from pepper_app.vision.finder import FaceFinder, Picture
from pepper_app.vision.tracker import FaceTracker

Event = dict[str, Any]
Publish = Callable[[Event], None]

EYE_COLOURS = {
    State.IDLE: 0xFFFFFF,
    State.MUTUAL_GAZE: 0x0060FF,
    State.FOLLOWING_GAZE: 0xFFA000,
    State.TARGET_REACHED: 0x00FF30,
    State.RETURN_TO_NEUTRAL: 0xA040FF,
}
NOTICING_COLOUR = 0x00FFFF
HOLD_PERIOD = 1.0


@dataclass(frozen=True)
class Step:
    """Everything about one frame, for whoever watches."""

    frame: Frame
    faces: list[Face]
    observation: Observation
    decision: Decision
    vision_seconds: float
    decision_seconds: float


class Application:
    def __init__(
        self, site: Site, finder: FaceFinder, pepper: Pepper, publish: Publish, background: Executor | None = None
    ) -> None:
        self._site, self._pepper, self._publish = site, pepper, publish
        self._tracker, self._attention = FaceTracker(finder, background), Attention(site)
        self._state = State.IDLE
        self._held = -math.inf
        self._announce(0, self._state, None)

    def step(self, frame: Frame) -> Step:
        started = time.perf_counter()
        robot_from_camera = frame.joints.robot_from_camera
        faces = self._see(frame, robot_from_camera)
        seen = time.perf_counter()
        observation = Observation(
            frame.t, frame.joints, tuple(in_robot_frame(face, robot_from_camera) for face in faces)
        )
        decision = self._attention.step(observation)
        step = Step(frame, faces, observation, decision, seen - started, time.perf_counter() - seen)
        self._act(frame.t, decision)
        return step

    def _see(self, frame: Frame, robot_from_camera: Transform) -> list[Face]:
        if frame.yuv is None or not frame.steady:
            return []
        camera = self._site.camera.window(0, 0, frame.yuv.shape[1] / 640)  # NAOqi may send another size than was asked
        return self._tracker.update(Picture(frame.bgr(), camera), frame.t, robot_from_camera)

    def _act(self, t: float, decision: Decision) -> None:
        if decision.state is not self._state:
            self._state, name = decision.state, decision.target.name if decision.target else None
            self._announce(t, decision.state, name)
            if name and decision.state is State.TARGET_REACHED and self._site.speak:
                self._pepper.say(name)
        if t - self._held >= HOLD_PERIOD:
            self._held = t
            self._pepper.hold()
        self._pepper.turn_head(*decision.head, decision.speed)
        self._pepper.light_eyes(NOTICING_COLOUR if decision.noticing else EYE_COLOURS[decision.state])

    def _announce(self, t: float, state: State, name: str | None) -> None:
        self._publish({"t": round(t, 2), "event": "state", "state": state.value, "object": name})
