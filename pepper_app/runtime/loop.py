"""One step of the loop: a frame goes in; head motion, light and events come out."""

import math
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any

from pepper_app.attention.decision import IDLE, Decision
from pepper_app.attention.machine import Attention
from pepper_app.attention.observation import Glance, Observation, in_robot_frame
from pepper_app.robot.camera import Frame
from pepper_app.robot.head import RobotHead
from pepper_app.site.model import Site
from pepper_app.states import State
from pepper_app.vision.face import Face
from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.picture import Picture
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
class Snapshot:
    """Everything about one frame, for whoever watches."""

    frame: Frame
    faces: list[Face]
    observation: Observation
    attention: Attention | None  # None while paused
    decision: Decision
    eye_colour: int
    vision_seconds: float
    decision_seconds: float


def picture_of(frame: Frame, site: Site) -> Picture:
    assert frame.yuv is not None
    zoom = frame.yuv.shape[1] / 640  # NAOqi may send another size than was asked
    return Picture(frame.yuv, site.camera if zoom == 1 else site.camera.window(0, 0, zoom))


def state_event(t: float, decision: Decision) -> Event:
    event = {
        "t": round(t, 2),
        "event": "state",
        "state": decision.state.value,
        "object": decision.target and decision.target.name,
    }
    if decision.unlisted:
        event["place"] = decision.unlisted
    return event | {"asked": True} if decision.asked else event


class Application:
    """Other threads steer it by setting `site`, `eye_colour` and `held_head`, and through `ask` and `pause`."""

    def __init__(
        self, site: Site, finder: FaceFinder, pepper: RobotHead, publish: Publish, background: Executor | None = None
    ) -> None:
        self.site, self._pepper, self.publish = site, pepper, publish
        self.eye_colour: int | None = None
        self.held_head: tuple[float, float] | None = None  # where the head is while paused
        self.pauses: set[str] = set()
        self._requests: deque[Glance] = deque(maxlen=1)
        self._tracker = FaceTracker(finder, background)
        self._attention: Attention | None = None
        self._before, self._held = IDLE, -math.inf
        publish(state_event(0, IDLE))

    @property
    def robot_may_act(self) -> bool:
        return self._pepper.may_act

    @property
    def paused(self) -> bool:
        return bool(self.pauses) or not self.robot_may_act

    def pause(self, reason: str, paused: bool) -> None:
        (self.pauses.add if paused else self.pauses.discard)(reason)

    def ask(self, glance: Glance) -> None:
        self._requests.append(glance)

    def step(self, frame: Frame) -> Snapshot:
        site, request = self.site, self._requests.pop() if self._requests else None
        if self.paused:
            self._attention = None
        elif self._attention is None or self._attention.site is not site:
            self._attention = Attention(site)

        started = time.perf_counter()
        faces = self._track_faces(frame, site) if self._attention else []
        seen = time.perf_counter()
        people = tuple(in_robot_frame(face, frame.joints.robot_from_camera) for face in faces)
        observation = Observation(frame.t, frame.joints, people, request)
        decision = (
            self._attention.step(observation) if self._attention else replace(IDLE, head=self.held_head or IDLE.head)
        )
        colour = self.eye_colour or (NOTICING_COLOUR if decision.noticing else EYE_COLOURS[decision.state])
        step = Snapshot(
            frame, faces, observation, self._attention, decision, colour, seen - started, time.perf_counter() - seen
        )

        if decision.is_news_after(self._before):
            self.publish(state_event(frame.t, decision))
        self._before = decision
        return step

    def act(self, step: Snapshot) -> None:
        """Apart from `step`, so that a call that fails loses no decision."""
        if step.frame.t - self._held >= HOLD_PERIOD:
            self._held = step.frame.t
            self._pepper.reclaim()
        self._pepper.turn_head(*step.decision.head, step.decision.speed)
        self._pepper.light_eyes(step.eye_colour)

    def _track_faces(self, frame: Frame, site: Site) -> list[Face]:
        if frame.yuv is None or not frame.steady:
            return []
        return self._tracker.update(picture_of(frame, site), frame.t, frame.joints.robot_from_camera)
