"""The services that a store uses beside the head and the camera."""

import threading
import time
from itertools import count
from typing import Any

import numpy as np

from pepper_tools.sim.service import Service
from pepper_tools.sim.world import World

SENSOR = "Device/SubDeviceList/{}/Sensor/{}"


class ALMemory(Service):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._changes = count()
        self._data: dict[str, tuple[Any, int, int]] = {}
        self.insertData(SENSOR.format("Head/Temperature", "Value"), 58.0)
        self.insertData(SENSOR.format("Battery/Current", "Value"), -1.5)
        for joint in ("HeadYaw", "HeadPitch"):
            self.insertData(SENSOR.format(f"{joint}/Temperature", "Value"), 38.0)
            self.insertData(SENSOR.format(f"{joint}/Temperature", "Status"), 0)

    def insertData(self, key: str, value: Any) -> None:
        stored = float(np.float32(value)) if isinstance(value, float) else value
        self._data[key] = stored, int(time.time()), next(self._changes)

    def raiseEvent(self, key: str, value: Any) -> None:
        self.insertData(key, value)

    def getData(self, key: str) -> Any:
        if key == SENSOR.format("Platform/ILS", "Value"):
            return float(self._world.flap_is_open)
        if key == "ALTextToSpeech/Status":
            return [self._world.speech_number, self._world.speech_status]
        return self.getTimestamp(key)[0]

    def subscriber(self, key: str) -> None:
        """Fails, as it does when Python 3's qi calls NAOqi 2.5."""
        raise RuntimeError("Invalid signature")

    def getTimestamp(self, key: str) -> list[Any]:
        if key not in self._data:
            raise RuntimeError(f"Data not found: {key}")
        return list(self._data[key])


class ALBattery(Service):
    def getBatteryCharge(self) -> int:
        return self._world.battery


class ALTabletService(Service):
    def showWebview(self, url: str) -> bool:
        """It only takes note: the simulator has no browser, and fetches nothing."""
        self._world.tablet_page = url
        return True


class ALTextToSpeech(Service):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._stopped = threading.Event()

    def say(self, text: str, language: str) -> None:
        if language not in self._world.voices:
            raise RuntimeError(f"{language} is not installed")
        self._world.spoken.append(text)
        self._stopped = stopped = threading.Event()
        self._world.start_speaking()
        for _ in range(10 + len(text)):
            if not stopped.is_set():
                self._world.clock.sleep(0.07)
        if self._stopped is stopped:
            self._world.speech_status = "done"

    def getAvailableLanguages(self) -> list[str]:
        return list(self._world.voices)

    def stopAll(self) -> None:
        self._stopped.set()


class ALBehaviorManager(Service):
    INSTALLED = ("animations/Stand/Gestures/Hey_1",)

    def runBehavior(self, name: str) -> None:
        if name not in self.INSTALLED:
            raise RuntimeError(f"{name} is not installed")
        self._world.behaviours_run.append(name)
        self._world.clock.sleep(1)

    def stopBehavior(self, name: str) -> None:
        pass
