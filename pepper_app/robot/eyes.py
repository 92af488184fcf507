"""The worker for the lights in Pepper's eyes."""

from pepper_app.commands import Colour
from pepper_app.robot.link import RobotError
from pepper_app.robot.part import Part


class Eyes(Part):
    NAME = "eyes"

    _sent: Colour | None = None

    def resend(self) -> None:
        """For after NAOqi has reset the lights."""
        self._sent = None

    def work(self) -> None:
        if isinstance(colour := self._wanted.wish, Colour) and colour != self._sent:
            self._sent = colour
            try:
                self._link.call("ALLeds", "fadeRGB", "FaceLeds", colour.rgb, 0.0)
                self.failure = None
            except RobotError as error:
                self._sent, self.failure = None, str(error)
                raise
