"""The queue, the core and its outputs. It has no threads of its own: threads.py or the simulator calls it."""

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field

from pepper_app.attention.observation import Observation, in_robot_frame
from pepper_app.commands import Command
from pepper_app.interaction.core import Core
from pepper_app.interaction.events import Event
from pepper_app.interaction.inputs import Input, Tick
from pepper_app.robot.camera import Frame
from pepper_app.robot.part import Part
from pepper_app.vision.face import Face
from pepper_app.vision.tracker import FaceTracker
from pepper_app.web.event_log import EventLog
from pepper_app.web.sight import LatestSight, Sight

Outputs = list[Command | Event]
TICK = 0.25  # time must pass for the core even while no frame comes


@dataclass(eq=False)
class Duty:
    """Something to do again and again, on a thread of its own. It may raise RobotError."""

    work: Callable[[], object]
    period: float
    woken: threading.Event = field(default_factory=threading.Event)  # has it done at once


class Application:
    """It runs as long as `see` gets frames, one thread calls `decide`, and its `duties` are done."""

    def __init__(self, core: Core, tracker: FaceTracker, events: EventLog, clock: Callable[[], float]) -> None:
        self.core, self._tracker, self._events, self._clock = core, tracker, events, clock
        self.latest = LatestSight()
        self.parts: dict[str, Part] = {}
        self.duties: list[Duty] = []
        self.on_input: Callable[[float, Input], object] = lambda t, given: None
        self._inbox: queue.SimpleQueue[tuple[Input, Future[Outputs]]] = queue.SimpleQueue()
        self._stepped = clock()

    def post(self, given: Input) -> Future[Outputs]:
        """Any thread may call it. The future has what the core made of the input."""
        self._inbox.put((given, outputs := Future[Outputs]()))
        return outputs

    def decide(self, wait: bool = True) -> None:
        """Gives the core all that is in the queue. With `wait`, it waits for an input, or until a tick is due."""
        due = min(self._stepped + TICK, self.core.due)
        with suppress(queue.Empty):
            self._step(*self._inbox.get(timeout=max(due - self._clock(), 0) if wait else 0))
            while True:
                self._step(*self._inbox.get_nowait())
        if self._clock() >= min(self._stepped + TICK, self.core.due) - 1e-6:
            self._step(Tick(), Future())

    def see(self, frame: Frame) -> Sight:
        """Finds the gaze rays in a frame, for the core. While Pepper is paused it looks at no face."""
        view, started = self.core.view, time.perf_counter()
        read, faces = list[Face](), list[Face]()
        robot_from_camera, partner = frame.joints.robot_from_camera, view.decision.gaze
        if frame.yuv is not None and frame.steady and not view.pauses:
            picture = frame.picture(view.site.camera)
            read = self._tracker.update(picture, frame.t, robot_from_camera, partner.track if partner else None)
            faces = self._tracker.in_view
        people = tuple(in_robot_frame(face, robot_from_camera) for face in read)
        observation = Observation(frame.t, frame.joints, people, tuple(face.track for face in faces))
        self.latest.note(sight := Sight(frame, faces, observation, time.perf_counter() - started))
        self.post(observation)
        return sight

    def _step(self, given: Input, answer: Future[Outputs]) -> None:
        self._stepped, started = self._clock(), time.perf_counter()
        self.on_input(self._stepped, given)
        outputs = self.core.step(self._stepped, given)
        if isinstance(given, Observation):
            self.latest.decision_seconds = time.perf_counter() - started
        for output in outputs:
            if isinstance(output, Command):
                self.parts[output.part].take(output)
            else:
                self._events.publish(output)
        answer.set_result(outputs)
