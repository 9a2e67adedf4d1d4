import csv
import dataclasses
import itertools
import os
from pathlib import Path

import pytest

import klondike
from brute_force import TooLarge
from cramped import VARIANTS, cramped_position
from exhaustive import shortest_length
from klondike import Board, Card, KlondikeError, Rules
from klondike.analysis import tidy
from klondike.analysis.budget import Budget
from klondike.analysis.shortening import MAX_TIDYING_NODES
from klondike.model.limits import Limits
from klondike.model.moves import DRAW, RECYCLE, solution_length
from klondike.search import Solver
from klondike.shortest import SUPPORTED_RULES
from klondike.shortest.shortener import Shortener
from positions import EVERY_KIND_OF_RULES, late_position

with (Path(__file__).parent.parent / "reference" / "shortest.csv").open(newline="") as file:
    REFERENCE = {int(row["deal"]): int(row["moves"]) for row in csv.DictReader(file)}

THOROUGH = os.environ.get("KLONDIKE_THOROUGH")

# What release bfe72bf proves. It beats the reference, another solver's, on three deals.
SHORTEST = REFERENCE | {12: 90, 13: 103, 37: 109}
QUICKLY_PROVEN = [2, 4, 6, 7, 11, 12, 13, 17, 18, 20, 24, 25, 26, 30, 32, 34]


def wins(board, moves):
    board = board.copy()
    try:
        for move in moves:
            board.push(move)
    except klondike.IllegalMoveError:
        return False
    return board.is_won()


def length_found_unaided(board):
    """The least length below which a complete search finds a line. ``None`` if the board is lost.

    The known line only names the goal, so a good one cannot hide a move that the search never tries.
    """
    decision = Solver(board.rules).decide(board)
    if decision.verdict != "winnable":
        return None
    shortener = Shortener(board, decision.moves)
    for below in range(shortener.lower_bound + 1, shortener.length + 2):
        assert shortener.search(Budget(Limits()), below=below) is None
        if shortener.lower_bound < below:
            assert shortener.length == below - 1
            return shortener.length
    raise AssertionError("the search missed every solution")


def laid_out(columns, home, stock="", waste="", **rules):
    """A bar follows a column's face-down cards, and a dash is an empty column."""

    def cards(text):
        return [Card.parse(name) for name in text.split() if name not in "|-"]

    return Board(
        columns=map(cards, columns.split(",")),
        face_down=[len(cards(column.rpartition("|")[0])) for column in columns.split(",")],
        stock=reversed(cards(stock)),
        waste=cards(waste),
        foundations={card.suit: card.rank for card in cards(home)},
        rules=Rules(**rules),
    )


RARE_MOVES = {
    "a card comes back": laid_out(
        "8S, KC | KS QH JC, TS | 7S, -, -, 9C KD TC | 9S, QS JS | KH",
        home="7C QD JH 6S",
        waste="8C QC",
        draw=1,
    ),
    "two of a suit come back": laid_out(
        "-, -, -, -, KD QC KC JC | KH, 8S KS 9S QD | JS, -", home="TC JD QH 7S", stock="QS TS", draw=3
    ),
    "a card comes back for one that comes back": laid_out(
        "-, JS | KC QH, -, TD, -, -, KH QD KD | 7D",
        home="JC 6D JH TS",
        waste="KS JD QC 8D 9D QS",
        draw=1,
        passes=1,
    ),
    "a card comes back for a stock card": laid_out(
        "JS, KS | JH TC, -, KD | QS, -, KH | 9C, QC 8S TS | KC QH JC",
        home="7C QD TH 7S",
        stock="8C 9S",
        draw=5,
    ),
    "a card comes back, and a run shifts": laid_out(
        "KD QC, -, -, -, KC KS | KH, -, 9S QS JS | TS", home="JC QD QH 8S", draw=3
    ),
    "a run shifts": laid_out(
        "-, JC | 7D, -, KC QD 8D | QS JD, KS 6D | 9D, QC 5D | TD, KD", home="TC 3D KH JS", waste="4D", draw=5
    ),
    "a run shifts under other rules": laid_out(
        "KS, -, QS | 9H, -, -, -, QH TH JH KD JD | KC QD",
        home="QC 9D 8H JS",
        stock="TD",
        waste="KH",
        draw=1,
        passes=2,
        worry_back=False,
    ),
    "a card comes back to take over a run": laid_out(
        "KH QC JH TS, KD QS, -, -, -, -, QD JS KC KS 9S | QH", home="JC JD TH 8S"
    ),
}


@pytest.mark.parametrize("rules", EVERY_KIND_OF_RULES, ids=str)
def test_shortest_agrees_with_a_search_without_pruning(rules):
    compared = 0
    for seed in range(14):
        board = late_position(100 * EVERY_KIND_OF_RULES.index(rules) + seed, rules, cards_left=(9, 15))
        try:
            expected = shortest_length(board, max_positions=700)
        except TooLarge:
            continue
        result = klondike.solve(board, shortest=True)
        assert result.length == length_found_unaided(board) == expected, seed
        if expected is not None:
            assert result.shortest
            assert wins(board, result.moves)
            compared += 1
    assert compared >= 3


@pytest.mark.parametrize(
    "rules", [Rules(), Rules(draw=1, passes=2), Rules(draw=2, worry_back=False)], ids=str
)
def test_no_bound_along_a_solution_exceeds_what_is_left_of_it(rules):
    board = klondike.deal(6, rules)
    moves = klondike.solve(board).moves
    assert moves
    for played, move in enumerate(moves):
        assert Shortener(board, moves[played:]).lower_bound <= solution_length(moves[played:])
        board.push(move)


@pytest.mark.parametrize("board", RARE_MOVES.values(), ids=RARE_MOVES)
def test_the_search_itself_finds_rare_moves(board):
    expected = shortest_length(board, max_positions=20_000)
    assert length_found_unaided(board) == expected
    assert klondike.solve(board, shortest=True).length == expected


@pytest.mark.parametrize("number", SHORTEST if THOROUGH else QUICKLY_PROVEN)
def test_reference_deals_are_proven(number):
    result = klondike.solve(klondike.deal(number), shortest=True)
    assert result.shortest
    assert result.length == SHORTEST[number]
    assert wins(klondike.deal(number), result.moves)


def test_every_rule_is_declared():
    assert set(SUPPORTED_RULES.values) == {field.name for field in dataclasses.fields(Rules)}


def is_least_over_the_legal_moves(board):
    lengths = []
    for move in board.legal_moves():
        board.push(move)
        if (rest := length_found_unaided(board)) is not None:
            lengths.append(solution_length([move]) + rest)
        board.pop()
    return length_found_unaided(board) == min(lengths, default=None)


@pytest.mark.parametrize("rules", EVERY_KIND_OF_RULES, ids=str)
def test_a_length_is_the_least_over_the_legal_moves(rules):
    for seed in range(100 if THOROUGH else 3):
        board = late_position(100 * EVERY_KIND_OF_RULES.index(rules) + seed, rules, cards_left=(14, 22))
        assert is_least_over_the_legal_moves(board), seed


@pytest.mark.parametrize(("build", "spaces"), VARIANTS)
def test_a_length_is_the_least_over_the_legal_moves_under_any_rules(build, spaces):
    boards = (cramped_position(seed, build, spaces) for seed in itertools.count())
    winnable = (board for board in boards if klondike.solve(board, verdict_only=True).moves)
    for board in itertools.islice(winnable, 40 if THOROUGH else 3):
        moves = klondike.solve(board, shortest=True).moves
        for move in moves[: len(moves) // 4]:  # which builds some runs
            board.push(move)
        assert is_least_over_the_legal_moves(board), board


@pytest.mark.slow
def test_a_position_with_thousands_of_children_is_proven():
    board = late_position(1837, Rules(draw=4, passes=2), cards_left=(14, 22))
    assert klondike.solve(board, shortest=True).shortest


def test_threads_prove_the_same_with_the_same_positions():
    board = klondike.deal(7)
    moves, answers = klondike.solve(board, verdict_only=True).moves, set()
    for threads in (1, 3):
        shortener, budget = Shortener(board, moves, threads), Budget(Limits())
        shortener.search(budget, below=SHORTEST[7] + 1)
        answers.add((shortener.length, shortener.lower_bound, budget.nodes))
    [(length, lower_bound, nodes)] = answers
    assert length == lower_bound == SHORTEST[7]
    assert nodes > 100_000  # enough to be shared


@pytest.mark.parametrize(
    ("number", "draw", "best_known"),
    [(7383, 1, 122), (7279, 1, 129), (7345, 1, 131), (3100157, 1, 113), (92000070, 3, 96)],
)
def test_default_solutions_of_hard_deals_are_near_the_best_known(number, draw, best_known):
    assert klondike.solve(klondike.deal(number, Rules(draw=draw))).length <= 1.08 * best_known


@pytest.mark.parametrize("kinder", [Rules(spaces="any"), Rules(build="any-suit")], ids=str)
def test_kinder_rules_get_no_longer_solutions(kinder):
    for number in QUICKLY_PROVEN[:4]:
        assert klondike.solve(klondike.deal(number, kinder)).length <= SHORTEST[number]


@pytest.mark.slow
def test_default_solutions_are_near_the_shortest_for_few_positions():
    results = {number: klondike.solve(klondike.deal(number)) for number in REFERENCE}
    assert sum(result.length for result in results.values()) <= 1.02 * sum(REFERENCE.values())
    for number, result in results.items():
        assert result.lower_bound <= SHORTEST[number]
        assert result.length <= 1.08 * REFERENCE[number]
        assert result.extra_nodes <= MAX_TIDYING_NODES


@pytest.mark.parametrize(("number", "rules"), [(37, Rules()), (1003, Rules(draw=1)), (6, Rules(passes=3))])
def test_no_move_or_pair_of_moves_can_be_left_out(number, rules):
    board = klondike.deal(number, rules)
    found = Solver(rules).decide(board).moves
    moves = tidy(board, found)
    assert wins(board, moves)
    assert solution_length(moves) <= solution_length(found)
    for first, move in enumerate(moves):
        assert not wins(board, moves[:first] + moves[first + 1 :])
        for second in range(first + 1, len(moves)):
            if move.card and moves[second].card == move.card:
                assert not wins(board, moves[:first] + moves[first + 1 : second] + moves[second + 1 :])


def test_tidy_drops_idle_passes_and_refuses_a_line_that_does_not_win():
    board = klondike.deal(2)
    moves = klondike.solve(board).moves
    assert solution_length(tidy(board, [*[DRAW] * 8, RECYCLE] * 3 + moves)) == solution_length(moves)
    with pytest.raises(KlondikeError, match="do not win"):
        tidy(board, moves[:10])


@pytest.mark.parametrize(
    ("limits", "limit"),
    [({"max_nodes": 120_000}, "max_nodes"), ({"memory": 1}, "memory"), ({"timeout": 1.0}, "timeout")],
)
def test_a_limit_leaves_the_best_found_and_a_lower_bound(limits, limit):
    board = klondike.deal(36, Rules(draw=1))
    result = klondike.solve(board, shortest=True, **limits)
    assert (result.verdict, result.shortest, result.limit) == ("winnable", False, limit)
    assert 52 + 24 <= result.lower_bound < result.length
    assert wins(board, result.moves)
    assert result.nodes + result.extra_nodes <= limits.get("max_nodes", 10**9)
