import json
from collections import namedtuple
from contextlib import closing

import pytest

from batch.harness import Processes
from klondike.cli.main import run


class Outcome(namedtuple("Outcome", "status out err")):
    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(line):
        status = run(line.split())
        return Outcome(status, *capsys.readouterr())

    return call


@pytest.fixture
def processes(tmp_path):
    with closing(Processes(tmp_path)) as started:
        yield started
