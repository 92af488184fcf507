"""Keeps the application's page on the robot's tablet."""

from collections.abc import Callable

from pepper_app.robot.link import Link, call_if_present

SILENT_FOR, MISSING_FOR = 4.0, 20.0


class TabletPage:
    """A call to NAOqi that succeeds does not prove that anything shows, so the page itself checks in."""

    def __init__(self, link: Link, clock: Callable[[], float]) -> None:
        self._link, self._clock = link, clock
        self._url: str | None = None
        self._heard = self._loaded = clock()

    def keep_showing(self, url: str | None) -> None:
        self._url = url

    def check_in(self) -> None:
        self._heard = self._clock()

    def check(self) -> str | None:
        if self._url is None:
            return None
        t = self._clock()
        if t - max(self._heard, self._loaded) > SILENT_FOR:
            self._loaded = t + SILENT_FOR  # the page takes a while to load
            call_if_present(self._link, "ALTabletService", "showWebview", self._url)
        if t - self._heard > MISSING_FOR:
            return "The tablet does not show the page. On NAOqi 2.9, open it in the tablet's browser."
        return None
