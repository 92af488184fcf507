"""The services that a store uses beside the head and the camera."""

import time
from concurrent.futures import Future
from itertools import count
from typing import Any

import numpy as np

from pepper_tools.sim.service import Service
from pepper_tools.sim.world import WallClock, World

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
        if key == "SpeechDetected":
            return self._world.is_listening and any(
                one.starts <= self._world.clock() < one.ends for one in self._world.sounds
            )
        if key == "ALTextToSpeech/Status":
            return [self._world.voice.number, self._world.voice.status(self._world.clock())]
        return self.getTimestamp(key)[0]

    def subscriber(self, key: str) -> None:
        """Fails, as it does when Python 3's qi calls NAOqi 2.5."""
        raise RuntimeError("Invalid signature")

    def getTimestamp(self, key: str) -> list[Any]:
        if key == "LastWordRecognized" and self._world.last_word:
            return self._world.last_word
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
    def say(self, text: str, language: str) -> None:
        over = self._begin_say(text, language)
        while not over.done() and isinstance(self._world.clock, WallClock):
            self._world.clock.sleep(0.02)
            self._world.advance()

    def _begin_say(self, text: str, language: str) -> Future[None]:
        world = self._world
        if language not in world.voices:
            raise RuntimeError(f"{language} is not installed")
        world.spoken.append(text)
        world.sounds.append(utterance := world.voice.say(world.clock(), text, language))
        return utterance.over

    def getAvailableLanguages(self) -> list[str]:
        return list(self._world.voices)

    def stopAll(self) -> None:
        self._world.voice.stop(self._world.clock())


class ALAudioDevice(Service):
    def enableEnergyComputation(self) -> None:
        pass

    def getFrontMicEnergy(self) -> float:
        saying = self._world.voice.saying
        return 4000.0 if saying and self._world.clock() >= saying.starts else 300.0


class ALBehaviorManager(Service):
    INSTALLED = ("animations/Stand/Gestures/Hey_1",)

    def runBehavior(self, name: str) -> None:
        if name not in self.INSTALLED:
            raise RuntimeError(f"{name} is not installed")
        self._world.behaviours_run.append(name)
        self._world.clock.sleep(1)

    def stopBehavior(self, name: str) -> None:
        pass
