"""The workers for what takes time and can be stopped: speech, and NAOqi's own behaviours."""

import re
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from pepper_app.commands import Command, Finished, Installed, Speech, Started
from pepper_app.robot.link import Link
from pepper_app.robot.part import Part
from pepper_app.robot.telemetry import Telemetry

SPEECH_TIMEOUT, SPEECH_TIMEOUT_A_LETTER, BEHAVIOUR_TIMEOUT = 15.0, 0.2, 300.0


def plain_speech(text: str) -> str:
    """Removes what NAOqi would obey instead of saying: backslash tags, `^call(...)` and `$name=value`."""
    text = re.sub(r"\$\s*(\d+(?:[.,]\d+)*)", r"\1 dollars", text)
    return " ".join(re.sub(r"[\\^$\x00-\x1f]", " ", text).split())


def say(link: Link, text: str, language: str) -> Future[Any]:
    timeout = SPEECH_TIMEOUT + SPEECH_TIMEOUT_A_LETTER * len(text)
    return link.begin("ALTextToSpeech", "say", plain_speech(text), language, timeout=timeout)


@dataclass
class Call:
    command: Command
    answer: Future[Any]
    asked: float
    has_started: bool = False


class Stoppable(Part):
    """A stop may reach NAOqi before the call that it is meant for, so it is sent until that call has ended."""

    PERIOD = 0.025

    _call: Call | None = None
    _last: Command | None = None

    def work(self) -> None:
        if (call := self._call) and not call.answer.done() and call.command is not self._wanted:
            self._stop(call)
        if call and call.answer.done():
            self._call = None
            if call.command is self._wanted:  # one that was stopped may raise
                self._finish(call, str(call.answer.exception() or "") or None)
        wanted = self._wanted
        if not self._call and wanted.wish and wanted is not self._last:
            self._last, self._call = wanted, Call(wanted, self._begin(wanted), self._clock())
        if (call := self._call) and not call.has_started and self._has_started():
            call.has_started = True
            self._report(Started(call.command.number, self._clock()))

    def _finish(self, call: Call, failure: str | None) -> None:
        if not (call.has_started or failure):
            self._report(Started(call.command.number, call.asked, estimated=True))
        self._report(Finished(call.command.number, failure))

    def _begin(self, command: Command) -> Future[Any]:
        raise NotImplementedError

    def _stop(self, call: Call) -> None:
        raise NotImplementedError

    def _has_started(self) -> bool:
        return True


class Voice(Stoppable):
    NAME = "voice"

    failed_in: str | None = None  # the language of the speech that `failure` is about
    _sounded: int | None = None  # NAOqi's number for the last speech, which may still be sounding if it was cut short

    def _begin(self, command: Command) -> Future[Any]:
        assert isinstance(command.wish, Speech)
        return say(self._link, command.wish.text, command.wish.language)

    def _stop(self, call: Call) -> None:
        self._link.call("ALTextToSpeech", "stopAll")

    def _has_started(self) -> bool:
        before, self._sounded = self._sounded, Telemetry(self._link).started_speech() or self._sounded
        return self._sounded != before

    def _finish(self, call: Call, failure: str | None) -> None:
        assert isinstance(call.command.wish, Speech)
        self.failure, self.failed_in = failure, call.command.wish.language
        super()._finish(call, failure)


class InstalledBehaviours(Stoppable):
    NAME = "installed"

    def _begin(self, command: Command) -> Future[Any]:
        assert isinstance(command.wish, Installed)
        return self._link.begin("ALBehaviorManager", "runBehavior", command.wish.name, timeout=BEHAVIOUR_TIMEOUT)

    def _stop(self, call: Call) -> None:
        assert isinstance(call.command.wish, Installed)
        self._link.call("ALBehaviorManager", "stopBehavior", call.command.wish.name)
