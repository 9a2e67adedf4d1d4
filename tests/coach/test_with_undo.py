"""``klondike coach --undo``, with a user who is played by the rules model."""

import random
import runpy
import sys
from pathlib import Path

import pytest

import klondike
from klondike import Rules, Verdict
from klondike.cli.main import run
from klondike.coach.saving import kept_game

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "experiments" / "coach_with_undo.py"))
User, coached = SCRIPT["User"], SCRIPT["coached"]
STUCK_DEAL = 3
TOPS = "8d3d9h jh ah 2h 4h"  # of deal 22
STOCK = "ad9s2cjcth7d5cjdac7s3hkdjs4stc2dkctd8h6cks7c9d3s"


@pytest.fixture
def sit(capsys, monkeypatch):
    """Seats ``user`` at the coach. After the ``first`` lines, ``whim`` may answer in their place."""

    def call(user, flags, first=(), whim=lambda told: None):
        first = list(first)

        class Keyboard:
            def readline(self, limit):
                told = capsys.readouterr().out
                answer = first.pop(0) if first else whim(told) or user.answer(told)
                return "" if answer is None else f"{answer}\n"

        monkeypatch.setattr(sys, "stdin", Keyboard())
        assert run(["coach", *flags.split()]) == 0
        assert len(set(user.typed)) == len(user.typed) or "--join" in flags

    return call


def stuck(number):
    """Where the expert gives up in a deal that could have been won."""
    board, expert = klondike.deal(number), klondike.player("expert")
    assert klondike.solve(board, verdict_only=True).verdict == Verdict.WINNABLE
    while move := expert(board.view()):
        board.push(move)
    assert klondike.solve(board, verdict_only=True).verdict == Verdict.UNWINNABLE
    return board


def table_of(board):
    return [line for line in str(board.view()).splitlines() if line.startswith(("t", "F", "W", "S"))]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "numbers"),
    [
        (Rules(), (1, 2, 4)),
        (Rules(draw=1), (1, 2)),
        (Rules(passes=3), (5,)),
        (Rules(draw=9), (1, 2)),
    ],
    ids=str,
)
def test_every_winnable_deal_is_won_and_the_rest_are_proven_lost(rules, numbers, home):
    users = [coached(klondike.deal(number, rules), home) for number in numbers]
    assert all(len(user.typed) == 51 for user in users if user.board.is_won())
    assert rules.draw == 1 or any(user.undos + user.restarts for user in users)


@pytest.mark.slow
def test_a_user_may_go_back_or_restart_at_will_and_resume(sit):
    user, chance, whims = User(klondike.deal(2)), random.Random(1), []

    def whim(told):
        if "Play (" not in told or len(user.board.history) < 12 or len(whims) == 6:
            return None
        whims.append(chance.choice(["restart", "undo 1", "undo 4"]) if len(whims) != 3 else "quit")
        if whims[-1] != "quit":
            back = len(user.board.history) if whims[-1] == "restart" else int(whims[-1][-1])
            user.board = user.board.after(len(user.board.history) - back)
        return whims[-1]

    sit(user, "--undo", whim=whim)
    assert len(whims) == 4 and not user.board.is_won()
    sit(user, "--resume", whim=whim)
    assert user.board.is_won() and "restart" in whims


@pytest.mark.slow
@pytest.mark.parametrize("way_back", ["restart", "join"])
def test_a_joined_game_is_lost_only_from_there_and_is_won_after_going_further_back(sit, way_back):
    user, lines = User(stuck(STUCK_DEAL)), []
    joined = len(user.board.history)

    def whim(told):
        if "from where the coach joined" in told:
            assert "type restart" in told and len(user.board.history) >= joined
            user.board = user.board.root()
            lines.extend([way_back, *(table_of(user.board) if way_back == "join" else [])])
            user.typed.append("went back")
        return lines.pop(0) if lines else None

    sit(user, "--join --undo", table_of(user.board), whim)
    assert user.board.is_won() and "went back" in user.typed


@pytest.mark.slow
def test_the_moves_of_a_file_can_be_taken_back(sit, tmp_path):
    user = User(stuck(STUCK_DEAL))
    (path := tmp_path / "moves.txt").write_text("\n".join(map(str, user.board.history)), encoding="utf-8")
    sit(user, f"{STUCK_DEAL} --after {path} --undo")
    assert user.board.is_won() and user.undos + user.restarts


def test_a_card_stays_known_through_going_back_and_a_correction(cli, home):
    out = cli("coach --undo", f"{TOPS}\n{STOCK}\nah f\n8s\nundo\nfix 8s 8c\n0\nfix 3d 4d\n0\nrestart\n").out
    board = kept_game(home, 1).load().board
    assert "<8S>" in out and not board.history
    assert [str(card) for card in (*board.columns[4][-2:], board.columns[1][-1])] == ["8C", "AH", "4D"]
    assert len(board.unknown) == 20


def test_erase_forgets_a_card(cli, home):
    cli("coach --undo", f"{TOPS}\n{STOCK}\nah f\n8s\nerase\n")
    assert len(kept_game(home, 1).load().board.unknown) == 21


def test_a_game_can_be_given_undo_later(cli, home):
    assert "--resume --undo" in cli("coach", f"{TOPS}\nad9s2c\nrestart\n").out
    cli("coach --resume --undo", "restart\n")
    board = kept_game(home, 1).load().board
    assert not board.history and len(board.unknown) == 42


def test_going_back_further_than_the_coach_knows_is_refused(cli):
    assert "knows of 1 move to take back" in cli("coach --undo", f"{TOPS}\nad9s2c\nundo 2\n").out


def test_undo_is_for_a_win(cli):
    status, _, err = cli("coach --undo --best-score")
    assert status == 2 and "without --best-score" in err


def test_without_undo_the_coach_uses_the_face_down_cards_of_its_file(cli):
    path = Path(__file__).parents[1] / "reference" / "inputs" / "known-knot.txt"
    assert "The known cards leave no way to win" in cli(["coach", str(path)]).out
