"""A link over the network, through Aldebaran's `qi`."""

import threading
from types import ModuleType
from typing import Any

from pepper_app.errors import UserError
from pepper_app.robot.link import TIMEOUT, Link, RobotError, failure

CONNECT_TIMEOUT = 5.0


def import_qi() -> ModuleType:
    try:
        import qi
    except ImportError as error:
        wheels = "Linux x86-64 with Python 3.11 or 3.12, or macOS arm64 with Python 3.12"
        raise UserError(
            f"This needs the qi package, which is not installed. Install pepper-app on {wheels}."
        ) from error
    qi.logging.setLevel(qi.logging.SILENT)  # it logs to standard output
    return qi


class Login:
    """Gives qi the user's credentials. It is both the authenticator and the factory that qi asks for one."""

    def __init__(self, password: str) -> None:
        self._password = password

    def newAuthenticator(self) -> "Login":
        return self

    def initialAuthData(self) -> dict[str, str]:
        return {"user": "nao", "token": self._password}


class QiLink(Link):
    """A link that connects again by itself after NAOqi restarts."""

    def __init__(self, url: str, password: str | None = None) -> None:
        self._qi, self._url, self._password = import_qi(), url, password
        self._lock = threading.Lock()
        self._services: dict[str, Any] = {}
        self._connect()

    def call(self, service: str, method: str, *arguments: Any, timeout: float = TIMEOUT) -> Any:
        with self._lock:
            if not self._session.isConnected():
                self._connect()
            session, services = self._session, self._services
        try:
            if service not in services:
                services[service] = self._result(session.service(service, _async=True), timeout)
            return self._result(services[service].call(method, *arguments, _async=True), timeout)
        except (RobotError, RuntimeError) as error:
            services.pop(service, None)  # a service that comes back is a new object
            raise failure(service, method, str(error)) from error

    def close(self) -> None:
        self._session.close(_async=True).wait(round(TIMEOUT * 1000))

    def _connect(self) -> None:
        self._session, self._services = self._qi.Session(), {}
        if self._password is not None:
            self._session.setClientAuthenticatorFactory(Login(self._password))
        self._result(self._session.connect(self._url, _async=True), CONNECT_TIMEOUT)

    def _result(self, future: Any, timeout: float) -> Any:
        future.wait(round(timeout * 1000))
        if not future.isFinished():
            future.cancel()
            raise RobotError(f"no answer in {timeout:g} s")
        if not future.hasValue():
            raise RobotError(future.error() if future.hasError() else "cancelled")
        return future.value()
