import io
import json
import sys
from collections import namedtuple

import pytest

from klondike.cli.main import run


class Outcome(namedtuple("Outcome", "status out err")):
    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command line in this process, in an empty folder. ``typed`` is its standard input."""
    monkeypatch.chdir(tmp_path)

    def call(line, typed=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), encoding="utf-8"))
        status = run(line.split() if isinstance(line, str) else line)
        return Outcome(status, *capsys.readouterr())

    return call
