"""Pepper's voice, posture and tablet, and its messages to other programs. An action that takes time gives a future."""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from pepper_app.robot.head import WAKE_TIMEOUT
from pepper_app.robot.link import Link, RobotError, call_if_present

SPEECH_TIMEOUT, SPEECH_TIMEOUT_A_LETTER, BEHAVIOUR_TIMEOUT = 15.0, 0.2, 300.0
TURN_TIMEOUT = 20.0


def plain_speech(text: str) -> str:
    """Removes what NAOqi would obey instead of saying: backslash tags, `^call(...)` and `$name=value`."""
    text = re.sub(r"\$\s*(\d+(?:[.,]\d+)*)", r"\1 dollars", text)
    return " ".join(re.sub(r"[\\^$\x00-\x1f]", " ", text).split())


class Performer:
    def __init__(self, link: Link) -> None:
        self._link, self._waiters = link, ThreadPoolExecutor(3, "performer")
        self._running: dict[Future[Any], tuple[str, ...]] = {}  # and the call that stops each
        self._last_speech: Future[Any] | None = None
        self._speech_failures: dict[str, str | None] = {}  # by language, of the last thing said in it
        self.on_speech: Callable[[str, Future[Any]], object] = lambda text, spoken: None

    def close(self) -> None:
        with suppress(RobotError):
            self.stop()
        self._waiters.shutdown(wait=False, cancel_futures=True)

    def say(self, text: str, language: str) -> Future[Any]:
        speech = ("ALTextToSpeech", "say", plain_speech(text), language)
        self._last_speech = spoken = self._start(
            speech, SPEECH_TIMEOUT + SPEECH_TIMEOUT_A_LETTER * len(text), ("ALTextToSpeech", "stopAll")
        )

        def note_the_outcome(_: object) -> None:
            if spoken in self._running and not spoken.cancelled():  # speech that was stopped may raise
                self._speech_failures[language] = str(spoken.exception() or "") or None

        spoken.add_done_callback(note_the_outcome)
        self.on_speech(text, spoken)
        return spoken

    @property
    def is_speaking(self) -> bool:
        """From when speech is asked for until NAOqi has answered."""
        return self._last_speech is not None and not self._last_speech.done()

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
        """Ends speech and NAOqi behaviours."""
        running, self._running = self._running, {}
        for future, stop in running.items():
            if not (future.cancel() or future.done()):
                self._link.call(*stop)

    def show_page(self, url: str) -> None:
        call_if_present(self._link, "ALTabletService", "showWebview", url)

    def raise_event(self, name: str, value: str) -> None:
        self._link.call("ALMemory", "raiseEvent", name, value)

    def set_awake(self, awake: bool) -> None:
        self._link.call("ALMotion", "wakeUp" if awake else "rest", timeout=WAKE_TIMEOUT)

    def turn_base(self, angle: float) -> None:
        """Turns on the spot, to the left. NAOqi stops short of anything that is in the way."""
        self._link.call("ALMotion", "moveTo", 0.0, 0.0, angle, timeout=TURN_TIMEOUT)
