"""The checks that `doctor` runs on a robot. Each returns what it found, or raises an error that says what to do.

None of them moves anything.
"""

import time
from contextlib import closing
from datetime import UTC, datetime

import numpy as np

from pepper_app.errors import Advice, UserError
from pepper_app.kinematics import HEAD
from pepper_app.robot.camera import Camera
from pepper_app.robot.life import LIFE, OUR_ACTIVITY
from pepper_app.robot.link import Link, RobotError
from pepper_app.robot.relay_link import on_the_robot
from pepper_app.robot.telemetry import Telemetry

NEEDED = ("ALMotion", "ALVideoDevice", "ALMemory", "ALLeds", "ALTextToSpeech")
WATCH_FOR, ASKED_FPS, LEAST_FPS = 2.0, 15, 3
HOT_PROCESSOR = 90
EARLIEST_YEAR, MOST_CLOCK_ERROR = 2025, 300


def version(link: Link) -> str:
    number = link.call("ALSystem", "systemVersion")
    if not number.startswith("2.9"):
        raise Advice(
            f"{number}. It takes any client on port 9559, with no login: keep the robot on a network of its own."
        )
    return number


def service_names(link: Link) -> set[str]:
    return {service["name"] for service in link.call("ServiceDirectory", "services")}


def services(link: Link) -> str:
    if missing := sorted(set(NEEDED) - service_names(link)):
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
    if "ALTabletService" not in service_names(link):
        raise Advice("NAOqi does not see the tablet. Joint attention works without it; a restart may bring it back.")
    return "connected"


def _ask_life(link: Link, method: str) -> str:
    try:
        return link.call(LIFE, method)
    except RobotError as error:
        raise Advice(f"Unknown ({error}). The application works without it.") from error


def life(link: Link) -> str:
    state = _ask_life(link, "getState")
    if state == "safeguard":
        raise UserError("Pepper is in safeguard, after a push, a fall or a fault. Press its chest button to hear why.")
    return state


def focus(link: Link) -> str:
    activity = _ask_life(link, "focusedActivity")
    if activity and activity != OUR_ACTIVITY:
        raise Advice(f"{activity} has the focus, and may speak or take the tablet. Close it, or uninstall it.")
    return activity or "none"


def clock(link: Link) -> str:
    """From a workstation, the robot's time is that with which ALMemory stamps an event."""
    seconds = time.time()
    if not on_the_robot():
        link.call("ALMemory", "raiseEvent", "PepperApp/Clock", "")
        seconds = link.call("ALMemory", "getTimestamp", "PepperApp/Clock")[1]
    now = datetime.fromtimestamp(seconds, UTC)
    if now.year < EARLIEST_YEAR or abs(seconds - time.time()) > MOST_CLOCK_ERROR:
        raise Advice(f"{now:%Y-%m-%d %H:%M} UTC, which seems wrong. Connect Pepper to the internet to set it.")
    return f"{now:%Y-%m-%d %H:%M} UTC"


def time_zone(link: Link) -> str:
    try:
        zone = link.call("ALSystem", "timezone")
    except RobotError:
        zone = "unknown"
    if zone in ("unknown", "UTC", "Etc/UTC", "GMT"):
        raise Advice(f"{zone}. For opening hours and the report, give the site a `timezone`, such as Europe/Paris.")
    return zone


def flap(link: Link) -> str:
    if (telemetry := Telemetry(link)).flap_is_open() and not telemetry.is_charging():
        raise Advice("Open, so Pepper cannot catch itself if it is pushed. Close it.")
    return "open for charging" if telemetry.flap_is_open() else "closed"


CHECKS = {
    "NAOqi": version,
    "services": services,
    "camera": camera,
    "head stiffness": stiffness,
    "temperatures": temperatures,
    "tablet": tablet,
    "Autonomous Life": life,
    "focused activity": focus,
    "clock": clock,
    "time zone": time_zone,
    "charging flap": flap,
}
