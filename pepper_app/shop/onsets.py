"""Notes when Pepper's voice, head and arm begin, so that a study can compute latencies."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from pepper_app.robot.arms import Arms
from pepper_app.robot.performer import Performer
from pepper_app.robot.telemetry import Telemetry
from pepper_app.shop.events import Onset
from pepper_app.shop.remote import Remote
from pepper_app.shop.snapshot import Snapshot
from pepper_app.states import State


class Onsets:
    """A move begins when NAOqi takes its command. Speech begins later, so one thread calls `listen` again and again."""

    def __init__(
        self, performer: Performer, arms: Arms, telemetry: Telemetry, remote: Remote, clock: Callable[[], float]
    ) -> None:
        self._telemetry, self._remote, self._clock = telemetry, remote, clock
        self.latest: dict[str, Onset] = {}  # by part
        self._speech: tuple[Onset, Future[Any]] | None = None  # the last that was asked for
        self._heard: Future[Any] | None = None
        self._number: int | None = None  # NAOqi's for it: speech that was cut short may still be sounding
        performer.on_speech = self._on_speech
        arms.on_raised = lambda: self._note(Onset(clock(), "arm"))

    def on_head_turned(self, snapshot: Snapshot, is_news: bool) -> None:
        """For glances, and for turning back from them. The small moves that keep a face in view have no onset."""
        decision, request = snapshot.decision, snapshot.observation.request
        is_new = is_news or bool(request and request.object)
        if is_new and decision.state in (State.FOLLOWING_GAZE, State.RETURN_TO_NEUTRAL):
            self._note(Onset(self._clock(), "head", decision.target.name if decision.target else None))

    def listen(self) -> None:
        if not self._speech or self._speech[1] is self._heard:
            return
        asked, spoken = self._speech
        if spoken.done():
            if not (spoken.cancelled() or spoken.exception()):
                self._note(replace(asked, estimated=True))
            self._heard = spoken
        elif (number := self._telemetry.sounding_speech()) not in (None, self._number):
            self._note(replace(asked, t=self._clock()))
            self._heard, self._number = spoken, number

    def _on_speech(self, text: str, spoken: Future[Any]) -> None:
        self._speech = (Onset(self._clock(), "voice", text), spoken) if self._remote.is_in_use else None

    def _note(self, onset: Onset) -> None:
        self._remote.announce(onset)
        self.latest[onset.part] = onset
