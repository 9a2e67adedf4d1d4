import subprocess
import sys

import pytest

import klondike
from klondike.game.autosave import Autosave
from klondike.game.session import Session, Setup


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("KLONDIKE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    return tmp_path / "home"


@pytest.fixture
def sit(home):
    """Opens sessions, and closes them after the test."""
    sessions = []

    def open_session(board=None, **setup):
        board = klondike.deal(board) if isinstance(board, int) else board
        rules = board.rules if board else klondike.Rules()
        sessions.append(Session(Setup(rules=rules, board=board, **setup), Autosave(home)))
        return sessions[-1]

    yield open_session
    for session in sessions:
        session.close()


@pytest.fixture
def shell():
    def run(*arguments, typed=b""):
        data = typed.encode() if isinstance(typed, str) else typed
        command = [sys.executable, "-m", "klondike", *map(str, arguments)]
        done = subprocess.run(command, input=data, capture_output=True, timeout=900)
        assert b"Traceback" not in done.stderr
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return run


@pytest.fixture(scope="session")
def winning_line():
    """The moves that win deal 4."""
    return klondike.solve(klondike.deal(4)).moves
