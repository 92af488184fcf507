"""The way to NAOqi: call a service's method, with a timeout."""

import threading
from concurrent.futures import Future
from typing import Any, Protocol

TIMEOUT = 2.0


class RobotError(Exception):
    """A call failed, or did not answer in time."""


class MissingService(RobotError):
    """The robot answers, but has no such service or method. NAOqi 2.9 lacks several."""


def failure(service: str, method: str, cause: str) -> RobotError:
    kind = MissingService if "Cannot find service" in cause or "Can't find method" in cause else RobotError
    first_line = cause.strip().partition("\n")[0]
    return kind(f"{service}.{method}: {first_line}")


def explain_robot(cause: object) -> str:
    return f"NAOqi, the robot's own software, does not answer ({cause}). If it lasts, restart Pepper."


class Link(Protocol):
    def call(self, service: str, method: str, *arguments: Any, timeout: float = TIMEOUT) -> Any: ...

    def begin(self, service: str, method: str, *arguments: Any, timeout: float) -> Future[Any]:
        """For a call that lasts, such as speech."""
        answer: Future[Any] = Future()

        def wait() -> None:
            try:
                answer.set_result(self.call(service, method, *arguments, timeout=timeout))
            except RobotError as error:
                answer.set_exception(error)

        threading.Thread(target=wait, name=method, daemon=True).start()
        return answer


def call_if_present(link: Link, service: str, method: str, *arguments: Any) -> Any:
    try:
        return link.call(service, method, *arguments)
    except MissingService:
        return None
