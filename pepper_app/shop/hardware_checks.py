"""The watchdog's checks on the camera, the frame rate, the neck, the battery, the voice, the lights and the focus."""

import statistics
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from pepper_app.robot.head import RobotHead
from pepper_app.robot.health import exposure_problem
from pepper_app.robot.performer import Performer
from pepper_app.robot.telemetry import Telemetry
from pepper_app.shop.snapshot import LatestPicture
from pepper_app.site.behaviour import Say, Step
from pepper_app.site.model import Site

NO_PICTURE_FOR = 3.0
LEAST_FPS = 2.0  # with fewer, most looks are over before Pepper is sure of them
LOW_BATTERY, ENOUGH_BATTERY = 10, 25  # percent


class HardwareChecks:
    def __init__(
        self, telemetry: Telemetry, head: RobotHead, voice: Performer, latest: LatestPicture, clock: Callable[[], float]
    ) -> None:
        self._telemetry, self._head, self._voice, self._latest = telemetry, head, voice, latest
        self._clock, self._started = clock, clock()
        self.battery_is_low = False

    def check_camera(self) -> str | None:
        snapshot = self._latest.snapshot
        if self._clock() - (snapshot.frame.t if snapshot else self._started) > NO_PICTURE_FOR:
            what = "sends no new pictures" if snapshot else "has sent no picture since the start"
            cause = f" ({failure})" if (failure := self._head.camera.failure) else ""
            return f"The camera {what}{cause}. Pepper keeps trying; if it lasts, restart it."
        return exposure_problem(snapshot.frame.brightness()) if snapshot else None

    def check_frame_rate(self) -> str | None:
        """It goes by the median gap, so one pause in the pictures is no slow rate."""
        times = self._latest.times
        if len(times) < LatestPicture.TIMES:
            return None
        fps = 1 / statistics.median(later - earlier for earlier, later in pairwise(times))
        if fps >= LEAST_FPS:
            return None
        return (
            f"Pepper sees only {fps:.1f} pictures a second, too few to follow a look. "
            "If it lasts, restart Pepper. From a workstation, use a cable instead of Wi-Fi."
        )

    def check_neck(self) -> str | None:
        return "The neck is hot. Pepper holds it level until it has cooled." if self._telemetry.neck_is_hot() else None

    def check_battery(self) -> str | None:
        least = ENOUGH_BATTERY if self.battery_is_low else LOW_BATTERY
        self.battery_is_low = self._telemetry.battery_percent() < least and not self._telemetry.is_charging()
        return "The battery is low, so Pepper rests. Plug it in." if self.battery_is_low else None

    def check_speech(self, site: Site) -> str | None:
        needed = {language for behaviour in site.behaviours for language in _languages(behaviour.steps)}
        installed = self._voice.languages() if needed else []
        if missing := sorted(needed - set(installed)):
            return (
                f"Pepper has no voice for {' or '.join(missing)}, so it says nothing in that language. "
                f"Install the voice, or choose one that it has: {', '.join(installed)}."
            )
        failure = self._voice.speech_failure(needed)
        return failure and f"Pepper could not speak ({failure}). If it lasts, restart Pepper."

    def check_lights(self) -> str | None:
        failure = self._head.eyes.failure
        return failure and f"The lights in the eyes do not answer ({failure}). If it lasts, restart Pepper."

    def check_focus(self) -> str | None:
        rival = self._head.life.rival
        return rival and (
            f"Another application, {rival}, is running on Pepper, and may speak or take the tablet. "
            "Close it, or uninstall it."
        )


def _languages(steps: Iterable[Step]) -> Iterator[str]:
    for step in steps:
        if isinstance(step, Say):
            yield step.text.language
        yield from _languages(getattr(step, "steps", ()))
