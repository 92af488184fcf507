"""`cli` and `refusal` as in conftest.py, but in the test's own process, which saves the imports of each run."""

from types import SimpleNamespace

import pytest

from pepper_app.cli.main import main


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        capfd.readouterr()
        returned = main(list(map(str, arguments)))
        stdout, stderr = capfd.readouterr()
        assert returned == status, stderr
        return SimpleNamespace(stdout=stdout, stderr=stderr)

    return run
