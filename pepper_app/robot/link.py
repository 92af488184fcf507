"""The way to NAOqi: call a service's method, with a timeout."""

from typing import Any, Protocol

TIMEOUT = 2.0


class RobotError(Exception):
    """A call failed, or did not answer in time."""


class MissingService(RobotError):
    """The robot answers, but has no such service. NAOqi 2.9 lacks several."""


class Link(Protocol):
    def call(self, service: str, method: str, *arguments: Any, timeout: float = TIMEOUT) -> Any: ...


def call_if_present(link: Link, service: str, method: str, *arguments: Any) -> Any:
    try:
        return link.call(service, method, *arguments)
    except MissingService:
        return None
