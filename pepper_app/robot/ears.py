"""The worker for NAOqi's own recogniser. It only chooses among our phrases, and no sound reaches us."""

import math
from contextlib import suppress
from typing import Any

from pepper_app.commands import Command, Recognised, Vocabulary, VoiceDetected
from pepper_app.robot.link import TIMEOUT, RobotError
from pepper_app.robot.part import Part
from pepper_app.robot.telemetry import Telemetry

SERVICE, SUBSCRIBER, RESULT = "ALSpeechRecognition", "pepper_app", "LastWordRecognized"
COMPILE_TIMEOUT, RETRY_AFTER, CHECK_PERIOD = 60.0, 5.0, 1.0


class Ears(Part):
    """Each new command restarts the engine, so that no result is from before it."""

    NAME, PERIOD = "ears", 0.05

    _compiled: tuple[tuple[str, ...], str] | None = None
    _heeded: Command | None = None
    _beeped: bool | None = None  # as it was found; None until the recogniser has been taken
    _stamp: Any = None
    _hears_a_voice = False
    _checked = _failed = -math.inf

    def work(self) -> None:
        wanted, t = self._wanted, self._clock()
        if t - self._failed < RETRY_AFTER:
            return
        try:
            self._poll()
            if not isinstance(wanted.wish, Vocabulary):
                self._give_back()
            elif self._compiled != (wanted.wish.phrases, wanted.wish.language) or self._was_reset(t, wanted.wish):
                self._compile(wanted.wish)
            elif wanted is not self._heeded:
                self._call("pause", True)
                self._stamp, self._heeded = Telemetry(self._link).last_raised(RESULT), wanted
                self._call("pause", not wanted.wish.is_listening)
            self.failure = None
        except RobotError as error:
            self.failure, self._failed, self._compiled, self._heeded = str(error), self._clock(), None, None

    def close(self) -> None:
        self._give_back()

    def _poll(self) -> None:
        """Python 3 cannot subscribe on NAOqi 2.5, and `WordRecognized` is cleared too soon to be polled."""
        if (command := self._heeded) and isinstance(command.wish, Vocabulary) and command.wish.is_listening:
            heard_one, self._hears_a_voice = self._hears_a_voice, Telemetry(self._link).hears_a_voice()
            if self._hears_a_voice and not heard_one:
                self._report(VoiceDetected(command.number))
            before, self._stamp = self._stamp, Telemetry(self._link).last_raised(RESULT)
            if self._stamp != before and self._stamp and len(result := self._stamp[0]) >= 2:
                self._report(Recognised(command.number, result[0], float(result[1])))

    def _was_reset(self, t: float, wanted: Vocabulary) -> bool:
        """Autonomous Life brings back the robot's own language, and a restart of NAOqi forgets us."""
        if t - self._checked < CHECK_PERIOD:
            return False
        self._checked = t
        return self._call("getLanguage") != wanted.language or not self._is_subscribed()

    def _is_subscribed(self) -> bool:
        return SUBSCRIBER in [subscriber[0] for subscriber in self._call("getSubscribersInfo")]

    def _compile(self, wanted: Vocabulary) -> None:
        self._heeded, languages = None, list(self._call("getAvailableLanguages"))
        if wanted.language not in languages:
            raise RobotError(f"its recogniser has no {wanted.language}, only {', '.join(languages)}")
        if self._beeped is None:
            self._beeped = self._call("getAudioExpression")
        self._call("pause", True)
        self._call("setLanguage", wanted.language, timeout=COMPILE_TIMEOUT)
        try:
            self._call("setVocabulary", list(wanted.phrases), False, timeout=COMPILE_TIMEOUT)
        except RobotError:  # another program's list may be stuck in the engine, until its language changes
            for other in [language for language in languages if language != wanted.language][:1]:
                self._call("setLanguage", other, timeout=COMPILE_TIMEOUT)
            self._call("setLanguage", wanted.language, timeout=COMPILE_TIMEOUT)
            self._call("setVocabulary", list(wanted.phrases), False, timeout=COMPILE_TIMEOUT)
        self._call("setAudioExpression", False)
        self._call("setVisualExpression", False)  # the eyes show the state
        if not self._is_subscribed():
            self._call("subscribe", SUBSCRIBER)
        self._compiled = wanted.phrases, wanted.language
        self.woken.set()

    def _give_back(self) -> None:
        beeped, self._beeped, self._compiled, self._heeded = self._beeped, None, None, None
        if beeped is not None:
            for request in (
                ("unsubscribe", SUBSCRIBER),
                ("setAudioExpression", beeped),
                ("setVisualExpression", True),
                ("pause", False),
            ):
                with suppress(RobotError):
                    self._call(*request)

    def _call(self, method: str, *arguments: Any, timeout: float = TIMEOUT) -> Any:
        return self._link.call(SERVICE, method, *arguments, timeout=timeout)
