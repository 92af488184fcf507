"""The checks on the camera, the frame rate, the neck, the battery, the voice, the ears, the lights and the focus."""

import statistics
from collections.abc import Callable, Sequence
from itertools import pairwise

from pepper_app.robot.camera import Camera, Frame
from pepper_app.robot.ears import Ears
from pepper_app.robot.eyes import Eyes
from pepper_app.robot.health import exposure_problem
from pepper_app.robot.life import Life
from pepper_app.robot.telemetry import Telemetry
from pepper_app.robot.voice import Voice
from pepper_app.site.actions import Say
from pepper_app.site.model import Site

NO_PICTURE_FOR = 3.0
LEAST_FPS, FRAMES_TIMED = 2.0, 8  # with fewer, most looks are over before Pepper is sure of them
LOW_BATTERY, ENOUGH_BATTERY = 10, 25  # percent


def check_camera(camera: Camera, latest: Frame | None, started: float) -> str | None:
    if camera.clock() - (latest.t if latest else started) <= NO_PICTURE_FOR:
        return exposure_problem(latest.brightness()) if latest else None
    mend, cause = "Pepper keeps trying; if it lasts, restart it.", f" ({camera.failure})" if camera.failure else ""
    if latest:
        return f"The camera sends no new pictures{cause}. {mend}"
    return f"The camera has sent no picture since the start{cause}. {mend}"


def check_frame_rate(times: Sequence[float]) -> str | None:
    """It goes by the median gap, so one pause in the pictures is no slow rate."""
    if len(times) < FRAMES_TIMED or (fps := 1 / statistics.median(b - a for a, b in pairwise(times))) >= LEAST_FPS:
        return None
    return (
        f"Pepper sees only {fps:.1f} pictures a second, too few to follow a look. "
        "If it lasts, restart Pepper. From a workstation, use a cable instead of Wi-Fi."
    )


def check_neck(telemetry: Telemetry) -> str | None:
    return "The neck is hot. Pepper holds it level until it has cooled." if telemetry.neck_is_hot() else None


def check_battery(telemetry: Telemetry, was_low: Callable[[], bool]) -> str | None:
    is_low = (
        telemetry.battery_percent() < (ENOUGH_BATTERY if was_low() else LOW_BATTERY) and not telemetry.is_charging()
    )
    return "The battery is low, so Pepper rests. Plug it in." if is_low else None


class Speaking:
    """`voices` are the languages that the robot can speak."""

    def __init__(self, telemetry: Telemetry, voice: Voice) -> None:
        self._telemetry, self._voice = telemetry, voice
        self.voices: list[str] = []

    def check(self, site: Site) -> str | None:
        needed = {
            one.text.language for behaviour in site.behaviours for one in behaviour.actions if isinstance(one, Say)
        }
        self.voices = self._telemetry.voices() if needed else []
        if missing := sorted(needed - set(self.voices)):
            return (
                f"Pepper has no voice for {' or '.join(missing)}, so it says nothing in that language. "
                f"Install the voice, or choose one that it has: {', '.join(self.voices)}."
            )
        failure = self._voice.failure if self._voice.failed_in in needed else None
        return failure and f"Pepper could not speak ({failure}). If it lasts, restart Pepper."


def check_ears(ears: Ears) -> str | None:
    return ears.failure and (
        f"Pepper cannot listen ({ears.failure}), so visitors answer by a nod or a tap. "
        "Close other applications, and check that it has the language."
    )


def check_lights(eyes: Eyes) -> str | None:
    return eyes.failure and f"The lights in the eyes do not answer ({eyes.failure}). If it lasts, restart Pepper."


def check_focus(life: Life) -> str | None:
    if life.rival and not life.refusal:
        return (
            f"Another application, {life.rival}, is running on Pepper, and may speak or take the tablet. "
            "Close it, or uninstall it."
        )
    return life.refusal and (
        f"NAOqi refuses this application the focus ({life.refusal}), so others may speak or take the tablet. "
        "Deploy it again, and restart Pepper."
    )
