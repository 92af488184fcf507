"""What `first-day` asks of a robot beyond `doctor`'s checks: facts that no manual gives, and moves that it times."""

import math
import statistics
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial

import cv2
import numpy as np

from pepper_app.commands import Command, Reach
from pepper_app.errors import Advice, UserError
from pepper_app.geometry import Intrinsics
from pepper_app.kinematics import ARM_AT_REST, HEAD, arm_joints, mirrored, pointing_arm
from pepper_app.robot.arms import Arms
from pepper_app.robot.camera import JOINTS, Camera, Frame
from pepper_app.robot.head import RobotHead
from pepper_app.robot.health import service_names
from pepper_app.robot.life import AWARENESS, LIFE
from pepper_app.robot.link import Link, RobotError
from pepper_app.robot.telemetry import Telemetry
from pepper_app.robot.voice import say

QUESTIONS = (
    ("ALMemory", "getData", "RobotConfig/Body/Type"),
    ("ALMemory", "getData", "RobotConfig/Body/BaseVersion"),
    ("ALMemory", "getData", "Device/SubDeviceList/Platform/ILS/Sensor/Value"),
    ("ALMemory", "getData", "PepperApp/Status"),
    ("ALMotion", "getAngles", [*JOINTS, *arm_joints("L")], True),
    ("ALMotion", "getRobotPosition", True),
    ("ALBattery", "getBatteryCharge"),
    ("ALTextToSpeech", "getAvailableLanguages"),
    ("ALSpeechRecognition", "getAvailableLanguages"),
    ("ALSpeechRecognition", "getSubscribersInfo"),
    (LIFE, "getAutonomousAbilityEnabled", "BasicAwareness"),
    (AWARENESS, "isEnabled"),
    (AWARENESS, "getTrackingMode"),
)
PATIENCE, HOLD = 6.0, 3.0
TURN, LEVEL, SPEED = 0.2, -0.2, 0.2
HEAD_ARRIVED, ARM_ARRIVED = 0.06, 0.1


def answers(link: Link) -> dict[str, object]:
    """The robot's answer to each question, or its exact error, and how long it took."""
    found: dict[str, object] = {"services": sorted(service_names(link))}
    for service, method, *arguments in QUESTIONS:
        started = time.monotonic()
        try:
            outcome = {"answer": link.call(service, method, *arguments)}
        except RobotError as error:
            outcome = {"error": str(error)}
        name = f"{service}.{method}({', '.join(map(str, arguments))})"
        found[name] = outcome | {"ms": round((time.monotonic() - started) * 1000, 1)}
    return found


def moves(link: Link, pepper: RobotHead) -> dict[str, Callable[[], str]]:
    return {
        "picture time": partial(_picture_time, pepper.camera),
        "head turn": partial(_head_turn, pepper),
        "head hold": partial(_head_hold, link, pepper),
        "eyes": partial(_eyes, link),
        "speech": partial(_speech, link),
        "left arm": partial(_arm, link, pepper, "L"),
        "right arm": partial(_arm, link, pepper, "R"),
    }


def _seconds_until(condition: Callable[[], object], otherwise: str) -> float:
    started = time.monotonic()
    while not condition():
        if time.monotonic() - started > PATIENCE:
            raise UserError(otherwise)
        time.sleep(0.02)
    return time.monotonic() - started


def _picture(camera: Camera) -> tuple[Frame, float]:
    """The next picture of a still head, and the seconds that it took to fetch."""
    deadline = time.monotonic() + PATIENCE
    while (started := time.monotonic()) < deadline:
        if (frame := camera.read()).yuv is not None and frame.steady:
            return frame, time.monotonic() - started
        time.sleep(0.02)
    raise UserError("No picture came while the head was still. Restart Pepper.")


def _picture_time(camera: Camera) -> str:
    return (
        f"{statistics.median(_picture(camera)[1] for _ in range(10)) * 1000:.0f} ms to fetch one with its joint angles"
    )


def _turn_to(pepper: RobotHead, yaw: float) -> float:
    pepper.turn_head(yaw, LEVEL, SPEED)
    stuck = "The head did not reach its angles. Check that nothing holds it, and that no other application runs."
    return _seconds_until(lambda: math.dist(pepper.camera.read().joints.head, (yaw, LEVEL)) < HEAD_ARRIVED, stuck)


def _head_turn(pepper: RobotHead) -> str:
    """A turn to the left moves the picture to the right, which checks the joint's sign and the focal length."""
    _turn_to(pepper, -TURN / 2)
    time.sleep(0.5)
    before, _ = _picture(pepper.camera)
    seconds = _turn_to(pepper, TURN / 2)
    time.sleep(0.5)
    after, _ = _picture(pepper.camera)
    assert before.yuv is not None and after.yuv is not None
    first, second = (
        cv2.resize(yuv[..., 0], (160, 120), interpolation=cv2.INTER_AREA) for yuv in (before.yuv, after.yuv)
    )
    patch = first[40:80, 30:90]
    _, likeness, _, (x, _) = cv2.minMaxLoc(cv2.matchTemplate(second, patch, cv2.TM_CCOEFF_NORMED))
    turned = after.joints.head_yaw - before.joints.head_yaw
    shift, expected = 4 * (x - 30), Intrinsics.pepper().fx * turned * math.cos(LEVEL)
    found = f"{math.degrees(turned):.1f}° in {seconds:.2f} s; the picture moved {shift} pixels of {expected:.0f}"
    if likeness < 0.7 or abs(shift - expected) > 0.25 * abs(expected):
        raise Advice(f"{found}, with a likeness of {likeness:.2f}. Try again facing a still scene with some detail.")
    return found


def _head_hold(link: Link, pepper: RobotHead) -> str:
    _turn_to(pepper, TURN)
    time.sleep(HOLD)
    drift = math.dist(link.call("ALMotion", "getAngles", HEAD, True), (TURN, LEVEL))
    if drift > HEAD_ARRIVED:
        raise UserError(f"The head wandered {math.degrees(drift):.0f}° with awareness off. Close other applications.")
    return f"within {math.degrees(drift):.1f}° after {HOLD:g} s, with awareness off"


def _speech(link: Link) -> str:
    """NAOqi says that speech has started before it makes any sound. Only the microphones' loudness is read."""
    telemetry, deadline = Telemetry(link), time.monotonic() + PATIENCE
    link.call("ALAudioDevice", "enableEnergyComputation")
    quiet, before = max(link.call("ALAudioDevice", "getFrontMicEnergy"), 1), telemetry.started_speech()
    asked, spoken = time.monotonic(), say(link, "Pepper.", telemetry.voices()[0])
    started = sounded = math.inf
    while not spoken.done() and (t := time.monotonic()) < deadline:
        started = min(started, t) if telemetry.started_speech() not in (None, before) else started
        sounded = min(sounded, t) if link.call("ALAudioDevice", "getFrontMicEnergy") > 3 * quiet else sounded
        time.sleep(0.01)
    if math.inf in (started, sounded):
        raise Advice("Its start or its sound was not noticed. Turn the volume up, and try again in a quiet room.")
    reported, heard = (started - asked) * 1000, (sounded - started) * 1000
    return f"reported {reported:.0f} ms after the request, and heard {heard:.0f} ms later"


def _eyes(link: Link) -> str:
    started = time.monotonic()
    link.call("ALLeds", "fadeRGB", "FaceLeds", 0x0060FF, 0.0)
    return f"{(time.monotonic() - started) * 1000:.0f} ms to change colour"


def _arm(link: Link, pepper: RobotHead, side: str) -> str:
    target = np.array([0.6, 0.5 if side == "L" else -0.5, 0.8])

    def is_at(pose: tuple[float, ...]) -> bool:
        with suppress(RobotError):
            arms.work()
        return math.dist(link.call("ALMotion", "getAngles", arm_joints(side), True), pose) < ARM_ARRIVED

    stuck = "The arm did not get there. Keep a metre around Pepper clear, and try again."
    with closing(Arms(link, time.monotonic, lambda report: None, pepper)) as arms:
        arms.take(Command(Arms.NAME, 1, Reach(tuple(target))))
        up = _seconds_until(partial(is_at, pointing_arm(side, target)), stuck)
        arms.take(Command(Arms.NAME, 0, None))
        down = _seconds_until(partial(is_at, mirrored(side, ARM_AT_REST)), stuck)
    return f"points in {up:.1f} s, and is down again in {down:.1f} s"
