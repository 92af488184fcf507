"""Refuses a request that is too large in JSON, and lets only staff send a large batch of files."""

import json
from typing import Any

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge
from werkzeug.test import Client

LARGEST_REQUEST, LARGEST_BATCH = 10_000_000, 200_000_000
BATCH = "/api/batch"


class _Refusal(RequestEntityTooLarge):
    def __init__(self, code: int, reason: str, message: str) -> None:
        self.code, self.reason, self.body = code, reason, message

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], Any]:
        headers = [("Content-Type", "application/json")]
        return f"{self.code} {self.reason}", headers, json.dumps({"error": self.body}).encode()


class _Parser(HTTPRequestParser):
    """A body that is refused is read to its end and dropped. A client that is still sending would miss the answer."""

    app: Any
    path: str
    _refusal: _Refusal | None = None
    _is_staff: bool | None = None

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        size = max(self.content_length, self.body_bytes_received)
        if size > LARGEST_REQUEST and self.body_rcv and not self._refusal and (refusal := self._refuse(size)):
            self._refusal = refusal
            self.body_rcv.buf.append = lambda _: None  # type: ignore[method-assign,assignment]
        if self._refusal and self.completed:
            self.error = self._refusal
        return consumed

    def _refuse(self, size: int) -> _Refusal | None:
        largest = LARGEST_BATCH if self.path == BATCH else LARGEST_REQUEST
        if size > largest:
            return _Refusal(413, "Content Too Large", f"That is over {largest // 10**6} MB. Send less at a time.")
        if self._is_staff is None:  # asked before the body comes, so that no stranger can fill the disk
            headers = {"Authorization": self.headers.get("AUTHORIZATION", "")}
            answer = Client(self.app).options(BATCH, headers=headers, environ_base={"REMOTE_ADDR": ""})
            self._is_staff = answer.status_code == 200
        return None if self._is_staff else _Refusal(401, "Unauthorized", "That is not this robot's secret.")


class LimitedChannel(HTTPChannel):
    def parser_class(self, adjustments: Any) -> _Parser:  # type: ignore[override]
        parser = _Parser(adjustments)
        parser.app = self.server.application
        return parser
