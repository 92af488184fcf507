"""A voice that takes simulated time to speak, for runs in which it matters how long Pepper talks."""

import math
import threading
import time

from pepper_app.robot.performer import Performer
from pepper_tools.sim.service import Service
from pepper_tools.sim.world import World

SECONDS_A_LETTER, SECONDS_TO_START = 0.07, 0.3


class TimedVoice(Service):
    """It stands in for ALTextToSpeech. Call `keep_up` after each step of the clock."""

    def __init__(self, world: World, performer: Performer) -> None:
        super().__init__(world)
        self._performer, self._over, self._ends = performer, threading.Event(), 0.0
        self._over.set()
        self.starts = math.inf  # when the latest words begin to sound

    def say(self, text: str, language: str) -> None:
        if language not in self._world.voices:
            raise RuntimeError(f"{language} is not installed")
        self._world.spoken.append(text)
        self.starts = self._world.clock() + SECONDS_TO_START
        self._ends = self.starts + SECONDS_A_LETTER * len(text)
        self._over.set()  # new words cut the last ones short
        self._over = over = threading.Event()
        over.wait(600)

    def keep_up(self) -> None:
        self._wait_for_the_speaker()
        if self._world.clock() >= self.starts and not self._over.is_set() and self._world.speech_status == "done":
            self._world.start_speaking()
        if self._world.clock() >= self._ends and not self._over.is_set():
            self.stopAll()
            self._wait_for_the_speaker()

    def _wait_for_the_speaker(self) -> None:
        """Speech runs on a real thread. Simulated time stands still while that is on its way into or out of `say`."""
        while self._performer.is_speaking and self._over.is_set():
            time.sleep(0.0002)

    def getAvailableLanguages(self) -> list[str]:
        return list(self._world.voices)

    def stopAll(self) -> None:
        self._over.set()
        self._world.speech_status = "done"
