"""Reads the robot's temperatures, battery, odometry and events, and keeps notes in its ALMemory."""

import json
from typing import Any

from pepper_app.kinematics import HEAD
from pepper_app.robot.link import Link, RobotError


class Telemetry:
    def __init__(self, link: Link) -> None:
        self._link = link

    def temperature(self, device: str, reading: str = "Value") -> float:
        return self._link.call("ALMemory", "getData", f"Device/SubDeviceList/{device}/Temperature/Sensor/{reading}")

    def neck_is_hot(self) -> bool:
        return any(self.temperature(joint, "Status") for joint in HEAD)

    def battery_percent(self) -> int:
        return self._link.call("ALBattery", "getBatteryCharge")

    def is_charging(self) -> bool:
        return self._link.call("ALMemory", "getData", "Device/SubDeviceList/Battery/Current/Sensor/Value") > 0

    def flap_is_open(self) -> bool:
        """The charging flap. While it is open, Pepper cannot catch itself if it is pushed."""
        return bool(self._known("getData", "Device/SubDeviceList/Platform/ILS/Sensor/Value"))

    def odometry(self) -> list[float]:
        return list(self._link.call("ALMotion", "getRobotPosition", True))

    def started_speech(self) -> int | None:
        """The number of the speech that NAOqi has started. That is after it is asked for, and before any sound."""
        status = self._known("getData", "ALTextToSpeech/Status")
        return status[0] if status and status[1] == "started" else None

    def hears_a_voice(self) -> bool:
        return bool(self._known("getData", "SpeechDetected"))

    def voices(self) -> list[str]:
        return list(self._link.call("ALTextToSpeech", "getAvailableLanguages"))

    def last_raised(self, event: str) -> Any:
        """A stamp that changes whenever the event is raised.

        Python 3 cannot subscribe on NAOqi 2.5, so callers poll.
        """
        return self._known("getTimestamp", event)

    def remember(self, name: str, value: Any) -> None:
        """Stores a value in ALMemory. It outlasts this process but, like odometry, is lost when NAOqi restarts."""
        self._link.call("ALMemory", "insertData", f"PepperApp/{name}", json.dumps(value))

    def recall(self, name: str) -> Any:
        return json.loads(self._known("getData", f"PepperApp/{name}") or "null")

    def _known(self, method: str, key: str) -> Any:
        try:
            return self._link.call("ALMemory", method, key)
        except RobotError as error:
            if "Data not found" in str(error):
                return None
            raise
