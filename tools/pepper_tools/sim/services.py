"""NAOqi's services, with the names, limits and quirks of the real ones."""

import math
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import astuple
from types import MappingProxyType
from typing import Any

import cv2
import numpy as np

from pepper_app.robot.link import TIMEOUT, Link, MissingService, RobotError
from pepper_tools.sim.life import ALAutonomousLife, ALBasicAwareness, LifeOn29
from pepper_tools.sim.neck import STANDING, TICK
from pepper_tools.sim.recogniser import ALSpeechRecognition
from pepper_tools.sim.service import Service
from pepper_tools.sim.store_services import (
    ALAudioDevice,
    ALBattery,
    ALBehaviorManager,
    ALMemory,
    ALTabletService,
    ALTextToSpeech,
)
from pepper_tools.sim.world import WHITE, SteppedClock, World

VERSIONS = {"2.5": "2.5.10.7", "2.9": "2.9.5.172"}
TURN_SPEED = 1.0
HEAD = ["HeadYaw", "HeadPitch"]
JOINTS = [*HEAD, "HipRoll", "HipPitch", "KneePitch"]


class ALVideoDevice(Service):
    MOST_HANDLES = 6
    SIZES = MappingProxyType({8: (40, 30), 7: (80, 60), 0: (160, 120), 1: (320, 240), 2: (640, 480)})
    CONVERSIONS = (
        (0, cv2.COLOR_BGR2GRAY),
        (9, cv2.COLOR_BGR2YUV_YUY2),
        (11, cv2.COLOR_BGR2RGB),
        (13, cv2.COLOR_RGBA2RGB),
    )

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._handles: dict[str, tuple[tuple[int, int], int, int]] = {}
        self._latest: tuple[float, np.ndarray] | None = None
        self._rng = np.random.default_rng(0)

    def subscribeCamera(self, name: str, camera: int, resolution: int, colour_space: int, fps: int) -> str:
        candidates = [name] + [f"{name}_{repeat}" for repeat in range(1, self.MOST_HANDLES)]
        handle = next((candidate for candidate in candidates if candidate not in self._handles), "")
        if not handle or camera != 0 or colour_space not in dict(self.CONVERSIONS):
            return ""
        # A size that the camera lacks is replaced without a word.
        self._handles[handle] = self.SIZES.get(resolution, self.SIZES[2]), colour_space, max(fps, 1)
        return handle

    def unsubscribe(self, handle: str) -> bool:
        return self._handles.pop(handle, None) is not None

    def getSubscribers(self) -> list[str]:
        return list(self._handles)

    def releaseImage(self, handle: str) -> bool:
        return handle in self._handles

    def getImageRemote(self, handle: str) -> tuple | None:
        if handle not in self._handles or self._rng.random() < self._world.dropped_frames:
            return None
        size, colour_space, asked_fps = self._handles[handle]
        fps = min(asked_fps, self._world.most_fps)
        stamp = int(self._world.clock() * fps + 1e-6) / fps
        if self._latest is None or stamp > self._latest[0]:
            self._latest = stamp, self._world.photograph()
        stamp, image = self._latest
        pixels = cv2.cvtColor(
            cv2.resize(image, size, interpolation=cv2.INTER_NEAREST), dict(self.CONVERSIONS)[colour_space]
        )
        layers, view = pixels.size // (size[0] * size[1]), (0.491, 0.381, -0.491, -0.381)
        return *size, layers, colour_space, int(stamp), int(stamp % 1 * 1e6), bytearray(pixels.data), 0, *view

    # Undeclared, qi would send the pixels as text.
    getImageRemote.__qi_return_signature__ = "+(iiiiiiriffff)"  # type: ignore[attr-defined]


class ALMotion(Service):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._start_from_room = world.room_from_robot.inverse()  # odometry starts afresh with NAOqi

    def setAngles(self, names: str | list[str], angles: float | list[float], fraction: float) -> None:
        if set(names) <= self._world.arms.angles.keys():
            self._world.arms.command(dict(zip(names, np.atleast_1d(angles).tolist(), strict=True)), fraction)
            return
        neck = self._world.neck
        target = dict(zip(HEAD, neck.target, strict=True)) | dict(
            zip(_named(names, HEAD), np.atleast_1d(angles), strict=True)
        )
        neck.command(np.array(list(target.values())), fraction)

    def angleInterpolationWithSpeed(self, names: str | list[str], angles: float | list[float], fraction: float) -> None:
        self.setAngles(names, angles, fraction)
        for _ in range(200):
            if abs(self._world.neck.angles() - self._world.neck.target).max() > 0.005:
                self._world.clock.sleep(TICK)

    def getAngles(self, names: str | list[str], measured: bool) -> list[float]:
        angles = dict(zip(JOINTS, astuple(self._world.joints()), strict=False)) | self._world.arms.angles
        if not measured:
            angles |= dict(zip(HEAD, self._world.neck.target.tolist(), strict=True))
        return [float(angles[name]) for name in _named(names, list(angles))]

    def setStiffnesses(self, names: str | list[str], values: float | list[float]) -> None:
        if names not in ("Head", ["Head"]):  # Pepper takes whole chains only, and the simulator's arms are always stiff
            raise RuntimeError(f"The stiffness of {names} cannot be set")
        self._world.neck.stiffness = float(np.min(values))

    def getStiffnesses(self, names: str | list[str]) -> list[float]:
        return [float(self._world.neck.stiffness) for _ in _named(names, HEAD)]

    def getRobotPosition(self, measured: bool) -> list[float]:
        self._world.advance()
        pose = self._start_from_room @ self._world.room_from_robot
        return [*pose.translation[:2].tolist(), math.atan2(pose.rotation[1, 0], pose.rotation[0, 0])]

    def moveTo(self, x: float, y: float, angle: float) -> bool:
        self._world.wheel_commands += 1
        if x or y:
            raise RuntimeError("The simulator can only turn on the spot")
        if self._world.wheels_drive:
            self._world.clock.sleep(abs(angle) / TURN_SPEED)
            self._world.turn(angle)
        return self._world.wheels_drive

    def robotIsWakeUp(self) -> bool:
        return self._world.awake

    def wakeUp(self) -> None:
        self._world.wake()
        self.angleInterpolationWithSpeed(HEAD, list(STANDING), 0.1)

    def rest(self) -> None:
        self._world.rest()


def _named(names: str | list[str], known: list[str]) -> list[str]:
    joints = HEAD if names == "Head" else [names] if isinstance(names, str) else names
    if unknown := set(joints) - set(known):
        raise RuntimeError(f"The simulator cannot do that with {sorted(unknown)}")
    return joints


class ALTracker(Service):
    def lookAt(self, point: list[float], frame: int, fraction: float, whole_body: bool) -> None:
        if frame != 2:
            raise RuntimeError("The simulator knows only the robot frame, 2")
        ALMotion(self._world).angleInterpolationWithSpeed(
            HEAD, list(self._world.joints().aim(np.array(point))), fraction
        )


class ALLeds(Service):
    def fadeRGB(self, group: str, colour: int, seconds: float) -> None:
        self._world.clock.sleep(seconds)
        if group in ("FaceLeds", "AllLeds"):
            self._world.eye_colour = colour

    def reset(self, group: str) -> None:
        self.fadeRGB(group, WHITE, 0)


class ALSystem(Service):
    def __init__(self, world: World, version: str) -> None:
        super().__init__(world)
        self._version = version

    def systemVersion(self) -> str:
        return VERSIONS[self._version]

    def timezone(self) -> str:
        return "UTC"


def naoqi(world: World, version: str = "2.5") -> dict[str, Service]:
    kinds = [ALVideoDevice, ALMotion, ALBasicAwareness, ALLeds, ALMemory, ALTextToSpeech, ALBattery]
    kinds += [ALSpeechRecognition, ALAudioDevice]
    if version == "2.5":
        kinds += [ALTracker, ALTabletService, ALBehaviorManager]
    life = ALAutonomousLife(world) if version == "2.5" else LifeOn29(world)
    return {kind.__name__: kind(world) for kind in kinds} | {
        "ALSystem": ALSystem(world, version),
        "ALAutonomousLife": life,
    }


def restart_naoqi(world: World) -> dict[str, Service]:
    """New services, which have forgotten all that they were told."""
    world.set_awareness(enabled=True, paused=False, tracking="BodyRotation")
    world.voice.stop(world.clock())
    world.last_word = None
    return naoqi(world)


class DirectLink(Link):
    """Calls the services in this process, with no `qi`.

    A call fails if its "Service.method" starts with something in `raising`, or times out if with something in
    `hanging`. `sleep` waits out that timeout.
    """

    def __init__(self, services: dict[str, Service], sleep: Callable[[float], None] = lambda seconds: None) -> None:
        self.services, self._sleep = services, sleep
        self.raising: tuple[str, ...] = ()
        self.hanging: tuple[str, ...] = ()

    def begin(self, service: str, method: str, *arguments: Any, timeout: float) -> Future[Any]:
        """In stepped time it needs no thread: a service's `_begin_` method gives a future that the world finishes."""
        if service in self.services and not isinstance(self.services[service]._world.clock, SteppedClock):
            return super().begin(service, method, *arguments, timeout=timeout)
        answer: Future[Any] = Future()
        try:
            lasts = hasattr(self.services.get(service), f"_begin_{method}")
            result = self._call(service, method, f"_begin_{method}" if lasts else method, arguments, timeout)
            if lasts:
                return result
            answer.set_result(result)
        except RobotError as error:
            answer.set_exception(error)
        return answer

    def call(self, service: str, method: str, *arguments: Any, timeout: float = TIMEOUT) -> Any:
        return self._call(service, method, method, arguments, timeout)

    def _call(self, service: str, method: str, attribute: str, arguments: tuple, timeout: float) -> Any:
        if service not in self.services:
            raise MissingService(f"Cannot find service '{service}' in index")
        name = f"{service}.{method}"
        if name.startswith(self.hanging):
            self._sleep(timeout)
            raise RobotError(f"{name}: no answer in {timeout:g} s")
        if name.startswith(self.raising):
            raise RobotError(f"{name}: internal error")
        try:
            return getattr(self.services[service], attribute)(*arguments)
        except RuntimeError as error:
            raise RobotError(f"{name}: {error}") from error
