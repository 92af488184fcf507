"""The assembled application. It has no threads of its own: threads.py or the simulator calls it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pepper_app.attention.decision import IDLE
from pepper_app.robot.arms import Arms
from pepper_app.robot.camera import Frame
from pepper_app.robot.head import RobotHead
from pepper_app.robot.link import RobotError
from pepper_app.runtime.pipeline import Pipeline
from pepper_app.shop.events import ObjectChosen, StateEntered
from pepper_app.shop.memory_events import MemoryEvents
from pepper_app.shop.shop import Shop
from pepper_app.shop.snapshot import Snapshot

OFTEN = 0.025  # sooner than the next frame


class Duty(NamedTuple):
    work: Callable[[], object]  # to do again and again; it may raise RobotError
    period: float


class Application:
    """It runs as long as `on_frame` gets frames, and its `duties` are done."""

    def __init__(self, head: RobotHead, arms: Arms, memory: MemoryEvents, pipeline: Pipeline, shop: Shop) -> None:
        self.camera, self.shop = head.camera, shop
        self._head, self._arms, self._memory, self._pipeline = head, arms, memory, pipeline
        self._last_decision = IDLE

    def duties(self, patience: float = 0) -> list[Duty]:
        """Each may wait for a part of the robot that hangs, so each needs a thread of its own.

        The dispatcher waits up to `patience` seconds for a job.
        """
        return [
            Duty(self._keep_the_robot, 0.5),
            Duty(partial(self._play, patience), 0),
            Duty(self._head.eyes.send, OFTEN),
            Duty(self._arms.move, OFTEN),
            Duty(self.shop.onsets.listen, OFTEN),
            Duty(self._memory.exchange, OFTEN),
            Duty(self.shop.watchdog.run_checks, 1),
        ]

    def on_frame(self, frame: Frame) -> Snapshot:
        """Decides, publishes and then moves, so that a call to the robot that fails loses no decision."""
        snapshot = self._pipeline.step(frame, self.shop.panel.take_for_frame())
        is_news = snapshot.decision.is_news_after(self._last_decision)
        self._publish(snapshot, is_news)
        self._head.eyes.show(snapshot.eye_colour)
        self._head.turn_head(*snapshot.decision.head, snapshot.decision.speed)
        self.shop.onsets.on_head_turned(snapshot, is_news)
        return snapshot

    def _play(self, patience: float) -> None:
        self.shop.dispatcher.run_jobs(patience)
        self.shop.remote.advance()

    def _publish(self, snapshot: Snapshot, is_news: bool) -> None:
        if is_news:
            self.shop.events.publish(StateEntered.of(snapshot.frame.t, snapshot.decision))
        if (choice := snapshot.decision.choice) and choice != self._last_decision.choice:
            self.shop.events.publish(ObjectChosen.of(snapshot.frame.t, choice))
        self._last_decision = snapshot.decision
        self.shop.events.publish(snapshot)

    def _keep_the_robot(self) -> None:
        failure = None
        try:
            self._head.reclaim()
        except RobotError as error:
            failure = str(error)
        self.shop.panel.change(resting=not self._head.may_act, robot_failure=failure)
