"""The checks that `doctor` runs on a robot. Each returns what it found, or raises an error that says what to do.

None of them moves anything.
"""

import time
from contextlib import closing

import numpy as np

from pepper_app.errors import Advice, UserError
from pepper_app.robot.camera import Camera
from pepper_app.robot.head import HEAD
from pepper_app.robot.link import Link
from pepper_app.robot.telemetry import Telemetry

NEEDED = ("ALMotion", "ALVideoDevice", "ALMemory", "ALLeds", "ALTextToSpeech")
WATCH_FOR, ASKED_FPS, LEAST_FPS = 2.0, 15, 3
HOT_PROCESSOR = 90


def version(link: Link) -> str:
    number = link.call("ALSystem", "systemVersion")
    if not number.startswith("2.9"):
        raise Advice(
            f"{number}. It takes any client on port 9559, with no login: keep the robot on a network of its own."
        )
    return number


def _services(link: Link) -> set[str]:
    return {service["name"] for service in link.call("ServiceDirectory", "services")}


def services(link: Link) -> str:
    if missing := sorted(set(NEEDED) - _services(link)):
        raise UserError(f"NAOqi has no {', '.join(missing)}. Wait until the robot has started, or restart it.")
    return ", ".join(NEEDED)


def camera(link: Link) -> str:
    brightness = []
    with closing(Camera(link, ASKED_FPS, time.monotonic, name="pepper_doctor")) as top:
        top.open()
        started = time.monotonic()
        while time.monotonic() - started < WATCH_FOR:
            if (frame := top.read()).yuv is not None:
                brightness.append(frame.brightness())
            time.sleep(0.02)
        fps = len(brightness) / (time.monotonic() - started)
    if fps < LEAST_FPS:
        raise UserError(
            f"Only {fps:.1f} frames a second. Over Wi-Fi, use a cable or deploy.sh; on the robot, restart it."
        )
    level = float(np.median(brightness))
    if problem := exposure_problem(level):
        raise UserError(problem)
    return f"{fps:.0f} frames a second, brightness {level:.0f} of 255"


def exposure_problem(brightness: float) -> str | None:
    if brightness > 225:
        return "The picture is washed out. Turn Pepper away from windows, or restart it to reset its camera."
    if brightness < 30:
        return "The picture is black. Uncover the camera in Pepper's forehead, or turn the lights on."
    return None


def stiffness(link: Link) -> str:
    least = min(link.call("ALMotion", "getStiffnesses", HEAD))
    if least <= 0:
        raise UserError("The head's motors are off. Wake Pepper with a double press of its chest button.")
    return f"{least:.1f}"


def temperatures(link: Link) -> str:
    telemetry = Telemetry(link)
    processor = telemetry.temperature("Head")
    readings = (
        "".join(f"{joint} {telemetry.temperature(joint):.0f} °C, " for joint in HEAD) + f"processor {processor:.0f} °C"
    )
    if telemetry.neck_is_hot() or processor > HOT_PROCESSOR:
        raise UserError(f"Too hot: {readings}. Let Pepper rest for 20 minutes.")
    return readings


def tablet(link: Link) -> str:
    if "ALTabletService" not in _services(link):
        raise Advice("NAOqi does not see the tablet. Joint attention works without it; a restart may bring it back.")
    return "connected"


CHECKS = {
    "NAOqi": version,
    "services": services,
    "camera": camera,
    "head stiffness": stiffness,
    "temperatures": temperatures,
    "tablet": tablet,
}
