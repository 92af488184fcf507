"""Turns the address that a user typed into a link to that robot."""

import getpass
import os
import sys
from urllib.parse import urlsplit

from pepper_app.errors import UserError
from pepper_app.robot.link import RobotError
from pepper_app.robot.qi_link import QiLink
from pepper_app.robot.relay_link import RelayLink, on_the_robot

PORTS = {"tcp": 9559, "tcps": 9503}
THIS_ROBOT = "tcp://127.0.0.1:9559"


def connect(address: str) -> QiLink | RelayLink:
    url = full_url(address)
    secure = url.startswith("tcps")
    try:
        return RelayLink(url) if on_the_robot() else QiLink(url, _password() if secure else None)
    except RobotError as error:
        mend = "Check that it is on and the address is right. NAOqi 2.9 answers only at tcps://HOST:9503."
        if secure:
            mend = "Check that it is on and runs NAOqi 2.9, and that PEPPER_PASSWORD is the nao user's password."
        raise UserError(f"Cannot reach a robot at {url} ({error}). {mend}") from error


def full_url(address: str) -> str:
    """Completes a bare host name, or a URL with no port."""
    mistake = UserError(f"'{address}' is no robot's address. Write tcp://HOST:9559, or tcps://HOST:9503 for NAOqi 2.9.")
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        port = parts.port
    except ValueError as error:
        raise mistake from error
    scheme = parts.scheme or ("tcps" if port == PORTS["tcps"] else "tcp")
    if "@" in parts.netloc:
        raise UserError("The robot's address must not hold a login. Put the password in PEPPER_PASSWORD.")
    if scheme not in PORTS or not parts.hostname or (port in PORTS.values() and port != PORTS[scheme]):
        raise mistake
    return f"{scheme}://{parts.netloc}" + (f":{PORTS[scheme]}" if port is None else "")


def _password() -> str:
    if password := os.environ.get("PEPPER_PASSWORD"):
        return password
    if not sys.stdin.isatty():
        raise UserError("NAOqi 2.9 needs a login. Put the nao user's password in PEPPER_PASSWORD.")
    return getpass.getpass("Password for nao: ")
