"""The watchdog's checks on the camera, the neck and the battery."""

from collections.abc import Callable

from pepper_app.robot.health import exposure_problem
from pepper_app.robot.telemetry import Telemetry
from pepper_app.shop.snapshot import LatestPicture

NO_PICTURE_FOR = 3.0
LOW_BATTERY, ENOUGH_BATTERY = 10, 25  # percent


class HardwareChecks:
    def __init__(self, telemetry: Telemetry, latest: LatestPicture, clock: Callable[[], float]) -> None:
        self._telemetry, self._latest, self._clock = telemetry, latest, clock
        self.battery_is_low = False

    def check_camera(self) -> str | None:
        snapshot = self._latest.snapshot
        if self._clock() - (snapshot.frame.t if snapshot else 0) > NO_PICTURE_FOR:
            return "The camera sends no new pictures. Pepper keeps trying; if it lasts, restart it."
        return exposure_problem(snapshot.frame.brightness()) if snapshot else None

    def check_neck(self) -> str | None:
        return "The neck is hot. Pepper holds it level until it has cooled." if self._telemetry.neck_is_hot() else None

    def check_battery(self) -> str | None:
        least = ENOUGH_BATTERY if self.battery_is_low else LOW_BATTERY
        self.battery_is_low = self._telemetry.battery_percent() < least and not self._telemetry.is_charging()
        return "The battery is low, so Pepper rests. Plug it in." if self.battery_is_low else None
