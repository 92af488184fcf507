import errno
import http.client
import socket
from contextlib import ExitStack, closing

import pytest

from pepper_app.robot.link import RobotError
from pepper_app.web.json_request import JsonRequest
from pepper_app.web.server import LOOPBACK, Server, new_app


@pytest.fixture
def app():
    app = new_app()
    app.add_url_rule("/", "name", lambda: JsonRequest().text("name"), methods=["POST"])
    return app


@pytest.mark.parametrize("sent", [b"", b"POST / HTTP/1.1\r\n"], ids=["nothing", "half a request"])
def test_it_answers_however_many_connections_lie_idle(app, sent):
    with closing(Server(app, LOOPBACK, 0)) as server, ExitStack() as idle:
        for _ in range(300):
            idle.enter_context(socket.create_connection((LOOPBACK, server.port))).sendall(sent)
        client = idle.enter_context(closing(http.client.HTTPConnection(LOOPBACK, server.port, timeout=30)))
        client.request("POST", "/", '{"name": "mug"}', {"Content-Type": "application/json"})
        assert client.getresponse().read() == b"mug"
    Server(app, LOOPBACK, server.port).close()  # the port is free again


@pytest.mark.parametrize(
    ("body", "cause"), [("[" * 100_000, "nested"), ("[" + "[]," * 400_000 + "0]", "1 MB")], ids=["deep", "large"]
)
def test_monstrous_json_is_refused(app, body, cause):
    response = app.test_client().post("/", data=body, content_type="application/json")
    assert response.status_code == 400
    assert cause in response.json["error"]


@pytest.mark.parametrize(
    ("error", "status", "cause"),
    [
        (TimeoutError(), 503, "NAOqi"),
        (RobotError("ALMotion.setAngles: no answer"), 503, "setAngles"),
        (OSError(errno.ENOSPC, "No space"), 507, "disk is full"),
        (PermissionError(errno.EACCES, "Permission denied"), 500, "Permission denied"),
    ],
)
def test_only_a_full_disk_is_blamed_on_the_disk(app, error, status, cause):
    @app.get("/fails")
    def fails():
        raise error

    response = app.test_client().get("/fails")
    assert response.status_code == status
    assert cause in response.json["error"]
