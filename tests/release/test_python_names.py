"""A program written against the release's documented Python API still works."""

import inspect

import numpy as np
import pytest

import klondike
from klondike import (
    Advice,
    Board,
    Card,
    IllegalMoveError,
    InvalidPositionError,
    KlondikeError,
    Move,
    Result,
    Rules,
    Run,
    UnreadableError,
    Verdict,
)
from release.pinned import LOSING_MOVES

NAMES = """Advice Board Card IllegalMoveError InvalidPositionError KlondikeError Move Result Rules Run
    UnreadableError Verdict __version__ advise deal decks run_batch solve"""
LIMITS = {"timeout": None, "max_nodes": None, "memory": 1024, "search": "ladder"}


def test_every_name_is_exported():
    assert set(NAMES.split()) <= set(klondike.__all__)
    assert [name for name in klondike.__all__ if not hasattr(klondike, name)] == []


@pytest.mark.parametrize(
    ("function", "positional", "defaults"),
    [
        (klondike.deal, "source rules", {"rules": None}),
        (klondike.solve, "board rules", LIMITS | {"rules": None, "shortest": False, "review": False}),
        (klondike.advise, "board", {}),
        (klondike.decks, "deals", {"numbering": "solvitaire"}),
        (
            klondike.run_batch,
            "deals rules",
            LIMITS
            | dict.fromkeys(["rules", "player", "jobs", "scheduler", "db"])
            | dict.fromkeys(["verify", "recheck", "progress"], False)
            | {"numbering": "solvitaire"},
        ),
        (Rules, "", {"draw": 3, "passes": None, "worry_back": True}),
    ],
)
def test_arguments_keep_their_names_places_and_defaults(function, positional, defaults):
    parameters = inspect.signature(function).parameters
    assert list(parameters)[: len(positional.split())] == positional.split()
    assert {name: parameters[name].default for name in defaults} == defaults


def test_errors_and_verdicts():
    assert issubclass(KlondikeError, ValueError)
    for kind, mistake in [
        (UnreadableError, lambda: Card.parse("1X")),
        (InvalidPositionError, lambda: Board.from_deck([Card(1, "S")] * 52)),
        (IllegalMoveError, lambda: klondike.deal(22).push(Move("recycle"))),
    ]:
        assert issubclass(kind, KlondikeError)
        with pytest.raises(kind):
            mistake()
    assert (Verdict.WINNABLE, Verdict.UNWINNABLE, Verdict.UNKNOWN) == ("winnable", "unwinnable", "unknown")


def test_cards_moves_and_rules():
    card = Card.parse("10♥")
    assert (card, card.rank, card.suit, card.is_red, card.code) == (Card(10, "H"), 10, "H", True, 38)
    assert card.fits_on(Card(11, "S")) and not card.fits_on(Card(11, "D"))
    move = Move("card", card, "t3", "t7")
    assert tuple(move) == (move.kind, move.card, move.source, move.target)
    assert (str(move), move.to_json()) == ("TH t7", {"move": "card", "card": "TH", "from": "t3", "to": "t7"})
    rules = Rules(draw=1, passes=3, worry_back=False)
    assert str(rules) == "draw 1, 3 passes, no worry back"
    assert list(rules.to_json().items())[:3] == [("draw", 1), ("passes", 3), ("worry_back", False)]


def test_a_board():
    board = klondike.deal(22, Rules(passes=3))
    assert (board.name, board.rules, board.recycles, board.recycles_left) == (
        "solvitaire:22",
        Rules(passes=3),
        0,
        2,
    )
    assert (board.columns[1], board.face_up(1)) == ([Card(12, "H"), Card(3, "D")], [Card(3, "D")])
    assert (board.face_down, board.stock[-1], board.waste) == (list(range(7)), Card(1, "D"), [])
    piles = {name: getattr(board, name) for name in ("columns", "face_down", "stock", "waste", "foundations")}
    assert Board(**piles, recycles=0, rules=board.rules, name="again") == board == board.copy()
    assert board.copy(Rules(draw=1)).rules.draw == 1

    start, move = board.key(), board.move_of(Card.parse("AH"), "foundation")
    assert move in board.legal_moves()
    board.push(move)
    assert (board.history, board.foundations["H"], board.is_won()) == ([move], 1, False)
    assert board.key() not in {start}
    assert (board.pop(), board.key()) == (move, start)


def test_deals_and_decks():
    [deck] = rows = klondike.decks([24], numbering="pysol")
    assert (rows.shape, rows.dtype) == ((1, 52), np.uint8)
    cards = [Card(code // 4 + 1, "CDHS"[code % 4]) for code in deck.tolist()]
    assert Board.from_deck(cards, Rules(draw=1), name="mine") == klondike.deal("pysol:24", Rules(draw=1))


def test_a_win():
    board = klondike.deal(2)
    result = klondike.solve(board, Rules(draw=3), timeout=600, max_nodes=10**8, memory=512, search="ladder")
    assert isinstance(result, Result)
    assert (result.deal, result.rules, result.verdict) == ("solvitaire:2", Rules(), Verdict.WINNABLE)
    assert (result.limit, result.reason, result.shortest) == (None, None, result.lower_bound == result.length)
    assert result.lower_bound <= result.length == sum(move.kind != "recycle" for move in result.moves)
    assert result.nodes == klondike.run_batch([2], jobs=1).nodes[0]
    assert min(result.seconds, result.extra_nodes, result.extra_seconds) > 0
    assert result.to_json()["moves"] == [move.to_json() for move in result.moves]
    for move in result.moves:
        board.push(move)
    assert board.is_won()


def test_a_loss_and_the_move_that_caused_it():
    assert "<JS> can never leave t6" in klondike.solve(klondike.deal(15)).reason
    board = klondike.deal(4)
    for text in LOSING_MOVES:
        board.push(next(move for move in board.legal_moves() if str(move) == text))
    result = klondike.solve(board, review=True)
    assert (result.verdict, result.verdict_at_start, result.moves) == ("unwinnable", "winnable", [])
    assert result.blunder.number == 3 and result.blunder.move == board.history[2] != result.blunder.better


def test_advice():
    best, *others = klondike.advise(klondike.deal(4))
    assert isinstance(best, Advice) and isinstance(best.moves[0], Move)
    assert 1 >= best.chance >= others[0].chance >= 0 and 0 <= best.mean_home <= 52


def test_a_run(tmp_path):
    deals = range(1, 41)
    run = klondike.run_batch(deals, Rules(draw=3), db=tmp_path / "a.db", jobs=1, verify=True, progress=False)
    assert isinstance(run, Run)
    assert (run.deals, run.numbering, run.rules, run.player) == (deals, "solvitaire", Rules(), None)
    assert (run.won, run.lost, run.unknown, run.rate) == (30, 10, 0, 0.75)
    assert run.interval[0] < run.rate < run.interval[1]
    assert run.nodes[run.verdicts == "unwinnable"].shape == (run.lost,) and run.seconds.shape == (40,)
    assert klondike.run_batch(deals, db=str(tmp_path / "a.db"), jobs=1, recheck=True).changes == []

    tips = klondike.run_batch(list(deals), player="tips", jobs=1)
    assert (tips.player, set(tips.verdicts)) == ("tips", {"won", "lost"})
    difference, (low, high) = run.difference(tips)
    assert low < difference == pytest.approx(run.rate - tips.rate) and difference < high
