import datetime
import random
import re
import subprocess
import sys
import time

import psutil
import pytest

import klondike
from batch.harness import is_running, wait_until
from game.boards import position
from klondike import Rules, Verdict
from klondike.game.advisers import NextMoves
from klondike.game.assistant import Assistant, Playback
from klondike.game.game import Mark
from klondike.game.scoring import Scoring
from klondike.game.session import DealRefusedError, Setup, Stage
from klondike.model.moves import DRAW, RECYCLE


@pytest.fixture
def assist(sit):
    assistants = []

    def make(board=None, **setup):
        assistants.append(Assistant(sit(board, **setup), str, pace=0))
        return assistants[-1]

    yield make
    for assistant in assistants:
        assistant.close()


def settle(assistant):
    deadline = time.monotonic() + 900
    assistant.poll()
    while assistant.busy:
        assert time.monotonic() < deadline
        time.sleep(0.002)
        assistant.poll()
    return " ".join(message.text for message in assistant.session.take_messages())


def test_a_plan_has_no_cycles_whatever_lines_it_is_given(winning_line):
    board, plan = klondike.deal(4), NextMoves()
    round_trip = [DRAW] * 8 + [RECYCLE]
    plan.add(board, round_trip + winning_line)
    board.push(DRAW)
    plan.add(board, round_trip[1:] + round_trip + winning_line)
    seen = set()
    while not board.is_won():
        assert board.key() not in seen
        seen.add(board.key())
        board.push(plan.next_move(board))


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Rules(), Rules(draw=1), Rules(draw=9, build="any-suit", spaces="any")])
def test_hints_lead_to_the_win_after_any_detour(assist, rules):
    assistant, chance = assist(klondike.deal(4, rules)), random.Random(2)
    session = assistant.session
    for _ in range(6):
        for _ in range(8):
            session.play(chance.choice(session.game.board.legal_moves()))
        assistant.go_back()
        settle(assistant)
    seen = set()
    while session.stage is not Stage.WON:
        assert session.game.board.key() not in seen
        seen.add(session.game.board.key())
        assistant.hint()
        assert "sees face-down cards" in settle(assistant)
        session.play(assistant.hinted)
    assert Mark.SOLVER in session.autosave.statistics().wins[0].marks


@pytest.mark.slow
def test_status_and_the_way_back_to_the_last_winnable_position(assist):
    rules = Rules(draw=3, passes=3)
    number = next(
        n for n in range(4, 99) if klondike.solve(klondike.deal(n, rules)).verdict is Verdict.WINNABLE
    )
    assistant = assist(klondike.deal(number, rules))
    session = assistant.session
    assistant.status_on = True
    statuses = [assistant.status]
    for move in [None, *([DRAW] * 8 + [RECYCLE]) * 2, *[DRAW] * 8]:
        if move:
            session.play(move)
        settle(assistant)
        statuses.append(assistant.status)
    good = statuses.count("winnable")
    assert statuses == ["not known yet"] + ["winnable"] * good + ["no longer winnable"] * (27 - good)
    assert 0 < good < 27
    session.oracle.forget()
    assistant.go_back()
    said = settle(assistant)
    assert re.search(rf"losing move: (move {session.game.move_count + 1},|the recycle after)", said)
    assert len(session.game.board.history) == good - 1


def test_a_lost_deal_has_no_hint_and_no_way_back(assist):
    assistant = assist(21)
    assistant.session.play(DRAW)
    assistant.status_on = True
    settle(assistant)
    assert assistant.status == "not winnable"
    assistant.session.undo()
    assistant.show()
    assert "no way to win" in settle(assistant)
    assert assistant.playback is Playback.OFF
    assistant.session.play(DRAW)
    assistant.go_back()
    assert "could never be won" in settle(assistant)
    assert assistant.session.game.move_count == 1


def test_a_move_calls_off_a_hint_that_has_not_come(assist):
    assistant = assist(4)
    assistant.hint()
    assistant.poll()
    assistant.session.play(DRAW)
    assert (settle(assistant), assistant.hinted, assistant.session.game.marks) == ("", None, set())


def test_winnable_deals_are_found_in_the_background(assist):
    assistant = assist(date=datetime.date(2030, 1, 1), winnable=True)
    session = assistant.session
    assert session.stage is Stage.DEALING
    assert "daily deal for 2030-01-01" in settle(assistant)
    daily = session.game.title
    session.new_deal()
    assert session.stage is Stage.DEALING
    settle(assistant)
    assert (session.game.title != daily, session.game.marks) == (True, set())
    assert klondike.solve(session.game.board, verdict_only=True).verdict is Verdict.WINNABLE
    session.new_game(Setup(rules=Rules(), board=klondike.deal(21), winnable=True))
    with pytest.raises(DealRefusedError, match="deal 21 cannot be won"):
        settle(assistant)


@pytest.mark.slow
def test_the_fair_hint_does_not_depend_on_the_face_down_cards(assist):
    board, shuffled = klondike.deal(4), klondike.deal(4)
    shuffled.columns[6][:5], shuffled.columns[5][:5] = board.columns[5][:5], board.columns[6][:5]
    said = []
    for each in (board, shuffled):
        assistant = assist(each)
        assistant.fair_hint()
        said.append(settle(assistant).partition("Fair hint")[2])
        assert assistant.hinted in each.legal_moves()
    assert said[0] == said[1]
    assert "to win" in said[0]


@pytest.mark.slow
def test_the_fair_hint_sends_cards_home_in_a_game_that_is_lost(assist):
    board = position(["KH", "JH | QH", "TH"], home="KS 9H KD KC", rules=Rules(worry_back=False))
    assistant = assist(board)
    assistant.fair_hint()
    assert "(no win in sight, about 49 cards home): TH foundation" in settle(assistant)
    assistant.session.play(assistant.hinted)
    assistant.fair_hint()
    assert "no way to turn up a card, or to get more cards home" in settle(assistant)


def test_the_fair_players_refusal_is_shown(assist):
    assistant = assist(klondike.deal(4, Rules(draw=8)))
    assistant.fair_hint()
    assert "draw=8" in settle(assistant)
    assert (assistant.hinted, assistant.session.game.marks) == (None, set())


def test_fair_hints_in_vegas_aim_at_the_score_and_ignore_the_unseen_stock(assist):
    board, shuffled = (klondike.deal(4, Rules(passes=3)) for _ in range(2))
    random.Random(1).shuffle(unseen := shuffled.stock[:-3])
    shuffled.stock[:-3] = unseen
    assistant = assist(board, scoring=Scoring.VEGAS)
    said = []
    for each in (board, shuffled):
        assistant.session.new_deal(each)
        assistant.session.play(DRAW)
        assistant.fair_hint()
        said.append(settle(assistant).partition("Fair hint")[2])
        assert assistant.hinted in assistant.session.game.board.legal_moves()
    assert said[0] == said[1]
    assert "cards home" in said[0]


def test_the_reason_for_a_loss_is_given_until_the_next_move(assist):
    assistant = assist(4)
    assistant.explain()
    assert ("can still be won" in settle(assistant), assistant.stuck_cards) == (True, frozenset())
    assistant.session.new_deal(klondike.deal(15))
    assistant.explain()
    assert "<JS> can never leave t6" in settle(assistant)
    assert assistant.stuck_cards == set(klondike.solve(klondike.deal(15)).never_moved)
    assistant.session.play(DRAW)
    assert not assistant.stuck_cards


def test_a_solver_that_dies_is_reported_and_restarted(assist):
    assistant = assist(4)
    assistant.hint()
    assistant.poll()
    assistant.session.oracle._background._child.process.kill()
    assert "ended unexpectedly" in settle(assistant)
    assistant.hint()
    assert "Hint" in settle(assistant)


def test_the_solver_ends_with_a_game_that_is_killed():
    script = """
import os, sys, time
import klondike
from klondike.game.advisers import Oracle
oracle = Oracle()
for _ in oracle.verdict(klondike.deal(4)):
    time.sleep(0.01)
print(os.getpid(), "numba" in sys.modules, flush=True)
input()
"""
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", script], stdin=pipe, stdout=pipe, text=True) as started:
        number, has_numba = started.stdout.readline().split()
        game = psutil.Process(int(number))
        solver = game.children(recursive=True)
        game.kill()
    assert solver and has_numba == "False"
    wait_until(lambda: not any(map(is_running, solver)))
