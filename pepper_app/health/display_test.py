"""Keeps the result of the latest test of the display: in a file, and in ALMemory for `first-day`."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from pepper_app.files import write_whole
from pepper_app.robot.telemetry import Telemetry

NOTE = "DisplayTest"


class LastDisplayTest:
    def __init__(self, path: Path | None) -> None:
        self._path = path
        self.result: dict[str, Any] | None = None
        with suppress(OSError, ValueError):
            self.result = json.loads(path.read_bytes()) if path else None
        self._saved = self.result

    def keep(self, telemetry: Telemetry) -> None:
        if (result := self.result) is not self._saved and self._path:
            with suppress(OSError):  # it tries again, and a full disk is the journal's to report
                write_whole(self._path, json.dumps(result).encode())
                self._saved = result
        if result and telemetry.recall(NOTE) != result:
            telemetry.remember(NOTE, result)
