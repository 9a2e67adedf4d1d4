"""Folders that cannot be written or locked, and files that another program holds open."""

import errno
import os
from pathlib import Path

import pytest
from filelock import FileLock

from game.boards import nearly_won
from klondike.model.moves import DRAW


def fail(code):
    def failing(*_, **__):
        raise OSError(code, os.strerror(code))

    return failing


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.json")}


@pytest.fixture(params=["ENOLCK", "ENOSYS", "read-only"])
def cause(request, cli, home, monkeypatch):
    """Saves a game, then spoils the folder. Gives the words that must name the trouble."""
    assert cli("play 4", typed="draw\n").status == 0
    before = contents(home)
    if request.param == "read-only":
        monkeypatch.setattr(FileLock, "acquire", fail(errno.EROFS))
    else:
        monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", fail(getattr(errno, request.param)))
    yield os.strerror(errno.EROFS) if request.param == "read-only" else "has no locks"
    assert contents(home) == before
    assert len(list(home.glob("*.lock"))) <= 2


def test_the_statistics_are_shown(cli, cause):
    outcome = cli("stats --json")
    assert (outcome.status, outcome.json["played"], outcome.err) == (0, 1, "")


@pytest.mark.parametrize(("line", "moves"), [("play 5", 1), ("play --resume", 2)])
def test_the_game_goes_on_unsaved(cli, cause, line, moves):
    status, out, err = cli(line, typed="draw\n")
    assert (status, f"moves {moves}," in out) == (0, True)
    assert "not being saved" in err and cause in err


def test_damage_that_cannot_be_set_aside_is_named(cli, home, monkeypatch):
    home.mkdir()
    (home / "statistics.json").write_text("{")
    monkeypatch.setattr(Path, "rename", fail(errno.EROFS))
    status, _, err = cli("stats")
    assert (status, "is damaged" in err, os.strerror(errno.EROFS) in err) == (2, True, True)


def test_a_file_that_a_scanner_holds_for_a_moment_is_waited_for(sit, monkeypatch):
    replace, attempts = os.replace, []

    def held_every_other_time(*paths):
        attempts.append(paths)
        return (fail(errno.EACCES) if len(attempts) % 2 else replace)(*paths)

    monkeypatch.setattr(os, "replace", held_every_other_time)
    session = sit(4)
    session.play(DRAW)
    session.close()
    assert (session.autosave.take_notices(), sit(resume=True).game.move_count) == ([], 1)


def test_a_win_that_the_disk_would_not_take_is_entered_later(sit, monkeypatch):
    session = sit(nearly_won())
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", fail(errno.ENOSPC))
        for text in ("QH f", "KH f", "KS f", "KD f", "KC f"):
            session.play(session.game.board.parse_move(text))
    assert session.autosave.statistics().won == 0
    session.close()
    assert session.autosave.statistics().won == 1
