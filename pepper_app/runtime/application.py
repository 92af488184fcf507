"""The assembled application. It has no threads of its own: threads.py or the simulator calls it."""

import math

from pepper_app.attention.decision import IDLE
from pepper_app.robot.camera import Frame
from pepper_app.robot.head import RobotHead
from pepper_app.runtime.pipeline import Pipeline
from pepper_app.shop.events import StateEntered
from pepper_app.shop.shop import Shop
from pepper_app.shop.snapshot import Snapshot

RECLAIM_PERIOD = 1.0


class Application:
    """Three things keep it running: `on_frame`, `shop.dispatcher.run_jobs` and `shop.watchdog.run_checks`."""

    def __init__(self, head: RobotHead, pipeline: Pipeline, shop: Shop) -> None:
        self.camera, self.shop = head.camera, shop
        self._head, self._pipeline = head, pipeline
        self._last_decision, self._reclaimed = IDLE, -math.inf

    def on_frame(self, frame: Frame) -> Snapshot:
        """Decides, publishes and then moves, so that a call to the robot that fails loses no decision."""
        snapshot = self._pipeline.step(frame, self.shop.panel.take_for_frame())
        self._publish(snapshot)
        self._move(snapshot)
        return snapshot

    def _publish(self, snapshot: Snapshot) -> None:
        if snapshot.decision.is_news_after(self._last_decision):
            self.shop.events.publish(StateEntered.of(snapshot.frame.t, snapshot.decision))
        self._last_decision = snapshot.decision
        self.shop.events.publish(snapshot)

    def _move(self, snapshot: Snapshot) -> None:
        if snapshot.frame.t - self._reclaimed >= RECLAIM_PERIOD:
            self._reclaimed = snapshot.frame.t
            self._head.reclaim()
            self.shop.panel.change(resting=not self._head.may_act)
        self._head.turn_head(*snapshot.decision.head, snapshot.decision.speed)
        self._head.light_eyes(snapshot.eye_colour)
