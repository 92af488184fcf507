"""Requests to the robots. A secret travels only inside SSH or on a private network, and follows no redirect."""

import io
import json
import shutil
import socket
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse, IncompleteRead
from ipaddress import ip_address
from typing import IO, Any, TypeVar

from pepper_app.errors import UserError
from pepper_tools.deploy.host import need_programs
from pepper_tools.fleet.fleet_file import Shop

SSH = ("ssh", "-oBatchMode=yes", "-oConnectTimeout=10", "-oServerAliveInterval=10")
AT_ONCE = 64
NO_SECRET = "Its secret is not known. Run `pepper-app fleet login`."
MENDS = {
    401: "It has another secret now. Run `pepper-app fleet login`.",
    404: "Its release is too old for this. Upgrade it with deploy.sh.",
}

Answer = TypeVar("Answer")


class Failed(UserError):
    """The robot has not done it, but may another time."""


class Refused(Failed):
    """The robot found fault with what was sent."""


def on_each(shops: list[Shop], task: Callable[[Shop], Answer]) -> dict[Shop, Answer | Failed]:
    def attempt(shop: Shop) -> Answer | Failed:
        try:
            return task(shop)
        except Failed as failure:
            return failure

    with ThreadPoolExecutor(AT_ONCE) as pool:
        return dict(zip(shops, pool.map(attempt, shops), strict=True))


def ask(shop: Shop, path: str, patience: float, body: bytes | None = None, media_type: str = "") -> Any:
    with _request(shop, path, patience, body, media_type) as response:
        return json.loads(response.read())


def download(shop: Shop, path: str, patience: float, file: IO[bytes]) -> None:
    with _request(shop, path, patience) as response:
        shutil.copyfileobj(response, file)
        if response.length:
            raise IncompleteRead(b"", response.length)


def private_address(shop: Shop) -> str:
    address = socket.gethostbyname(shop.host)
    if ip_address(address).is_global:
        raise Failed(f"{shop.host} is on the internet, where HTTP would show its secret. Write {shop.login} instead.")
    return address


@contextmanager
def _request(
    shop: Shop, path: str, patience: float, body: bytes | None = None, media_type: str = ""
) -> Iterator[HTTPResponse]:
    if not shop.secret:
        raise Failed(NO_SECRET)
    headers = {"Authorization": f"Bearer {shop.secret}"}
    if body is not None:
        headers |= {"Content-Type": media_type, "Content-Length": str(len(body))}
    try:
        with ExitStack() as stack:
            connection = stack.enter_context(closing(HTTPConnection(shop.host, shop.port)))
            if shop.user:
                connection.sock = stack.enter_context(_tunnel(shop))
            else:
                connection.sock = socket.create_connection((private_address(shop), shop.port), patience)
            connection.sock.settimeout(patience)
            # From a file, a body is sent in parts, and each part has the whole patience.
            connection.request("POST" if body else "GET", f"/api/{path}", io.BytesIO(body) if body else None, headers)
            with connection.getresponse() as response:
                if response.status != 200:
                    raise _failure(response)
                yield response
    except TimeoutError as error:
        raise Failed(f"It gave no answer in {patience:g} s.") from error
    except OSError as error:
        raise Failed(f"It cannot be reached ({error.strerror or error}).") from error
    except (HTTPException, ValueError) as error:
        raise Failed("Its answer was cut short, or is not pepper-app's.") from error


def _failure(response: HTTPResponse) -> Failed:
    message = f"It answered with status {response.status}."
    with suppress(ValueError, LookupError, TypeError):
        message = " ".join(str(json.loads(response.read())["error"]).split())
    return Refused(message) if response.status in (400, 413) else Failed(MENDS.get(response.status, message))


@contextmanager
def _tunnel(shop: Shop) -> Iterator[socket.socket]:
    """A socket that leads, through ssh, to the robot's own loopback. It opens no port on this machine."""
    need_programs(ssh="openssh-client")
    ours, theirs = socket.socketpair()
    command = [*SSH, "-W", f"127.0.0.1:{shop.port}", shop.login]
    with (
        ours,
        theirs,
        subprocess.Popen(command, stdin=theirs.fileno(), stdout=theirs.fileno(), stderr=subprocess.PIPE) as ssh,
    ):
        theirs.close()
        try:
            yield ours
        except ConnectionError as error:
            with suppress(subprocess.TimeoutExpired):
                if said := ssh.communicate(timeout=2)[1].decode(errors="replace").strip():
                    raise Failed(f"It cannot be reached through SSH ({' '.join(said.split())[-200:]}).") from error
            raise
        finally:
            ssh.kill()
