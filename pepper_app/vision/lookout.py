"""A second process for the tracker's surveys. A thread would not do, because ncnn holds Python's lock while it runs.

The process reads surveys from its standard input, so it ends when the application does, however that happens.
"""

import pickle
import signal
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pepper_app.vision.finder import FaceFinder
from pepper_app.vision.survey import Sighting, Survey


class LookoutProcess:
    def __init__(self, finder: FaceFinder) -> None:
        self._finder, self._thread = finder, ThreadPoolExecutor(1, "lookout")
        command = [sys.executable, "-m", __name__, str(finder.model.path.parent)]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def submit(self, survey: Survey) -> Future[list[Sighting]]:
        return self._thread.submit(self._ask, survey)

    def close(self) -> None:
        self._process.kill()
        self._thread.shutdown()
        with suppress(BrokenPipeError), self._process:
            pass

    def _ask(self, survey: Survey) -> list[Sighting]:
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        if self._process.poll() is None:
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                pickle.dump(replace(survey, picture=replace(survey.picture)), requests)  # without its colour copy
                requests.flush()
                return pickle.load(answers)
        return survey(self._finder)  # the process has been killed; slower is better than blind


def serve(models: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the application
    finder = FaceFinder(models)
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            pickle.dump(pickle.load(sys.stdin.buffer)(finder), sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
