"""The one owner of the lights in Pepper's eyes."""

from pepper_app.robot.link import Link, RobotError


class Eyes:
    """Any thread may `show` a colour, and never waits. One thread calls `send` again and again."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._wanted: int | None = None
        self._sent: int | None = None
        self.failure: str | None = None  # of the last call

    def show(self, colour: int) -> None:
        self._wanted = colour

    def resend(self) -> None:
        self._sent = None

    def send(self) -> None:
        if (colour := self._wanted) in (None, self._sent):
            return
        self._sent = colour
        try:
            self._link.call("ALLeds", "fadeRGB", "FaceLeds", colour, 0.0)
            self.failure = None
        except RobotError as error:
            self._sent, self.failure = None, str(error)
            raise
