"""Pepper's voice, arms and tablet, and its messages to other programs. An action that takes time gives a future."""

import math
import re
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import numpy as np

from pepper_app.geometry import Array, unit
from pepper_app.robot.head import WAKE_TIMEOUT
from pepper_app.robot.link import Link, RobotError, call_if_present

SPEECH_TIMEOUT, SPEECH_TIMEOUT_A_LETTER, BEHAVIOUR_TIMEOUT = 15.0, 0.2, 300.0
ARM_SPEED = 0.2
SHOULDER = np.array([-0.057, 0.14974, 0.907])  # the left one, standing
ROLL_RANGE = (0.0088, 1.562)
HANGING = (1.56, 0.14)


def plain_speech(text: str) -> str:
    """Removes what NAOqi would obey instead of saying: backslash tags, `^call(...)` and `$name=value`."""
    text = re.sub(r"\$\s*(\d+(?:[.,]\d+)*)", r"\1 dollars", text)
    return " ".join(re.sub(r"[\\^$\x00-\x1f]", " ", text).split())


def _shoulder(side: int) -> list[str]:
    return [f"{'L' if side > 0 else 'R'}Shoulder{joint}" for joint in ("Pitch", "Roll")]


class Performer:
    def __init__(self, link: Link) -> None:
        self._link, self._waiters = link, ThreadPoolExecutor(3, "performer")
        self._running: dict[Future[Any], tuple[str, ...]] = {}  # and the call that stops each
        self._speech_failures: dict[str, str | None] = {}  # by language, of the last thing said in it
        self._raised: set[int] = set()
        self._pointing: int | None = None

    def close(self) -> None:
        with suppress(RobotError):
            self.stop()
        self._waiters.shutdown(wait=False, cancel_futures=True)

    def say(self, text: str, language: str) -> Future[Any]:
        speech = ("ALTextToSpeech", "say", plain_speech(text), language)
        spoken = self._start(
            speech, SPEECH_TIMEOUT + SPEECH_TIMEOUT_A_LETTER * len(text), ("ALTextToSpeech", "stopAll")
        )

        def note_the_outcome(_: object) -> None:
            if spoken in self._running and not spoken.cancelled():  # speech that was stopped may raise
                self._speech_failures[language] = str(spoken.exception() or "") or None

        spoken.add_done_callback(note_the_outcome)
        return spoken

    def languages(self) -> list[str]:
        return list(self._link.call("ALTextToSpeech", "getAvailableLanguages"))

    def speech_failure(self, languages: Iterable[str]) -> str | None:
        """Why the last thing said in one of these languages failed, if it did."""
        return next(filter(None, map(self._speech_failures.get, languages)), None)

    def run(self, behaviour: str) -> Future[Any]:
        stop = ("ALBehaviorManager", "stopBehavior", behaviour)
        return self._start(("ALBehaviorManager", "runBehavior", behaviour), BEHAVIOUR_TIMEOUT, stop)

    def _start(self, request: tuple[str, ...], timeout: float, stop: tuple[str, ...]) -> Future[Any]:
        future = self._waiters.submit(self._link.call, *request, timeout=timeout)
        self._running = {other: call for other, call in self._running.items() if not other.done()} | {future: stop}
        return future

    def stop(self) -> None:
        """Ends speech and NAOqi behaviours, and lowers the arm."""
        running, self._running, pointing, self._pointing = self._running, {}, self._pointing, None
        for future, stop in running.items():
            if not (future.cancel() or future.done()):
                self._link.call(*stop)
        if pointing:
            self._move_arm(pointing, *HANGING)

    def point(self, position: Array) -> None:
        """Points with the nearer arm. It turns only the shoulder, because NAOqi 2.9 has no ALTracker."""
        side = 1 if position[1] >= 0 else -1
        if self._pointing == -side:
            self._move_arm(-side, *HANGING)
        x, outward, z = unit(position * [1, side, 1] - SHOULDER)
        self._pointing = side
        self._raised.add(side)
        self._move_arm(side, float(np.clip(math.atan2(-z, x), -2, 2)), float(np.clip(math.asin(outward), *ROLL_RANGE)))

    def lower_stuck_arms(self) -> None:
        """Lowers an arm that stayed up, as one does when collision protection cancels its move."""
        for side in self._raised - {self._pointing}:
            if abs(self._link.call("ALMotion", "getAngles", _shoulder(side), True)[0] - HANGING[0]) < 0.2:
                self._raised.discard(side)
            else:
                self._move_arm(side, *HANGING)

    def _move_arm(self, side: int, pitch: float, roll: float) -> None:
        self._link.call("ALMotion", "setAngles", _shoulder(side), [pitch, side * roll], ARM_SPEED)

    def show_page(self, url: str) -> None:
        call_if_present(self._link, "ALTabletService", "showWebview", url)

    def raise_event(self, name: str, value: str) -> None:
        self._link.call("ALMemory", "raiseEvent", name, value)

    def set_awake(self, awake: bool) -> None:
        self._link.call("ALMotion", "wakeUp" if awake else "rest", timeout=WAKE_TIMEOUT)
