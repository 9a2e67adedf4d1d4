"""Each clause of a review is read back from its text, and checked by playing cards on the rules model."""

import random
import re

import pytest

import klondike
from klondike import Card, Rules
from klondike.analysis.review import Review, Stretch, mistake_lines
from klondike.analysis.review.contrast import contrast, given_up
from klondike.analysis.review.findings import Hindsight
from klondike.analysis.review.judge import shows_a_card
from klondike.model.cards import DECK, RANK_NAMES
from klondike.model.moves import COLUMN_INDEX, DRAW, RECYCLE
from players.positions import after, with_unseen_cards_shuffled

CARD = r"\b[2-9TJQKA][CDHS]\b"
CARDS = rf"((?:{CARD}(?:, | and )?)+(?:\d+ more)?)"
RULES = [Rules(), Rules(draw=1), Rules(passes=3), Rules(draw=1, passes=1), Rules(draw=2, worry_back=False)]


def random_line(board, chance):
    ahead = board.without_history()
    while len(ahead.history) < 30 and (moves := ahead.legal_moves()):
        move = chance.choices(moves, [4 if move.target == "foundation" else 1 for move in moves])[0]
        shows = shows_a_card(ahead, move)
        ahead.push(move)
        if shows:
            break
    return ahead.history


def forks(number, rules):
    """The positions of a careless game, each with two lines from it."""
    board, chance = klondike.deal(number, rules), random.Random(number)
    while len(board.history) < 200 and (line := random_line(board, chance)):
        yield board, line, random_line(board, chance)
        board = after(board, line)


def reach(board):
    board, tops = board.copy(), set()
    for _ in range(60):
        tops.update(board.waste[-1:])
        if board.stock or (board.waste and board.recycles_left != 0):
            board.push(DRAW if board.stock else RECYCLE)
    return tops


def tops(board):
    return [column[-1] for column in board.columns if column]


def going_home(board):
    return {card for card in tops(board) if board.foundations[card.suit] + 1 == card.rank}


def covered(board):
    return {card for column in board.columns for card in column[:-1] if card in board.face_up_cards()}


def lists(text, cards):
    named, more = set(map(Card.parse, re.findall(CARD, text))), re.search(r"(\d+) more", text)
    return named <= cards and len(named) + (int(more[1]) if more else 0) == len(cards)


def check(clauses, start, end, other):
    """Fails on a clause that is false, or that it does not know. Returns the kinds of clause met."""
    seen = set(DECK) - set(start.view().unseen_cards())
    in_stock, in_others = {*end.stock, *end.waste}, {*other.stock, *other.waste}
    gained = (reach(end) & in_others & seen) - reach(other)

    def digs(name, count):
        index = COLUMN_INDEX[name]
        return int(count) == start.face_down[index] == other.face_down[index] == end.face_down[index] + 1

    def is_empty(verb, name):
        index = COLUMN_INDEX[name]
        is_more = end.columns.count([]) > other.columns.count([]) and other.columns[index]
        return is_more and not end.columns[index] and (verb == "empties") == bool(start.columns[index])

    def is_free(parent, child):
        parent = Card.parse(parent)
        fitting = [card for card in DECK if card.fits_on(parent) and card not in end.home_cards()]
        kinds = [f"a {'red' if card.is_red else 'black'} {RANK_NAMES[card.rank - 1]}" for card in fitting]
        return parent in tops(end) and parent not in tops(other) and child in [*map(str, fitting), *kinds]

    def lies_in(card, name):
        return [Card.parse(card) in each.columns[COLUMN_INDEX[name]] for each in (end, other)] == [1, 0]

    truths = {
        "wins the game": lambda: end.is_won() and not other.is_won(),
        r"digs into (t\d) \((\d) face down\)": digs,
        r"(empties|keeps) (t\d)(?: empty)?": is_empty,
        r"saves (\d) pass(?:es)? through the stock": lambda n: other.recycles - end.recycles == int(n),
        f"gets {CARDS} into play": lambda text: lists(text, in_others - in_stock),
        f"holds back {CARDS}": lambda text: lists(text, in_stock - in_others),
        f"leaves {CARDS} free to go home": lambda text: lists(text, going_home(end) & covered(other)),
        f"keeps {CARDS} in reach": lambda text: lists(text, gained) and gained <= reach(start),
        f"has {CARDS} in reach": lambda text: lists(text, gained),
        rf"\(({CARD}) can go home\)": lambda c: end.foundations[c[1]] + 1 == Card.parse(c).rank,
        rf"\(({CARD}) fits on ({CARD})\)": lambda c, p: (
            Card.parse(p) in tops(end) and Card.parse(c).fits_on(Card.parse(p))
        ),
        r"\(K. fits an empty column\)": lambda: [] in end.columns,
        f"has {CARDS} home": lambda text: lists(
            text, {*end.home_cards()} - {*other.home_cards()} - in_others
        ),
        rf"leaves ({CARD}) free for ({CARD}|a \w+ \w+)": is_free,
        rf"has ({CARD}) in (t\d)": lies_in,
    }
    assert set(map(Card.parse, re.findall(CARD, clauses))) <= seen
    met = set()
    for pattern, is_true in truths.items():
        if found := re.search(pattern, clauses):
            assert is_true(*found.groups()), found[0]
            clauses = clauses.replace(found[0], "")
            met.add(pattern)
    assert re.fullmatch("(?:[, ]|and)*", clauses), clauses
    return met


def follow(board, steps):
    """Play a line as a reader would."""
    board = board.copy()
    for step in steps:
        if step == "recycle":
            while board.stock:
                board.push(DRAW)
        if "from stock" in step:
            while board.waste[-1:] != [Card.parse(step[:2])]:
                board.push(DRAW if board.stock else RECYCLE if board.rules.passes is None else DRAW)
        if times := re.fullmatch(r"draw (\d+) times", step):
            board = after(board, [DRAW] * int(times[1]))
        else:
            board.push(re.sub(" from (stock|waste)| back", "", step).replace("home", "f"))
    return board


def check_game(number, rules):
    met = set()
    for board, played, better in forks(number, rules):
        text, ends = contrast(board, played, better), [after(board, better), after(board, played)]
        for who, (end, other) in {"the better line": ends, "yours": ends[::-1]}.items():
            if sentence := re.search(f"Only {who} ([^.]+)", text):
                met |= check(sentence[1], board, end, other)
        if text.startswith("Both"):
            assert ends[0].columns == ends[1].columns
        is_stock_unseen = rules.passes is None and RECYCLE not in board.history and bool(board.stock)
        assert ("in hindsight" in text) == is_stock_unseen
        assert contrast(with_unseen_cards_shuffled(board, random.Random(1)), played, better) == text
        check(given_up(board, played[0]), board, board, after(board, played[:1]))

        line = Stretch(len(board.history) + 1, played, [], 0.5, 0.2, better=better)
        found = Review(ends[1], False, [line], 0.2, Hindsight())
        lines = mistake_lines(found, found.mistakes[0], width=2000)
        steps = {each[2:10].strip(): each[10:].split(", ") for each in lines[2:]}
        for label, end in zip(("better:", "played:"), ends, strict=True):
            told = [step for step in steps.get("both:", []) + steps[label] if step != "nothing more"]
            assert follow(board, told) == end
    return met


@pytest.mark.slow
def test_every_clause_is_true_and_rests_on_no_face_down_card():
    met = [check_game(number, rules) for rules in RULES for number in range(6)]
    assert len(set().union(*met)) >= 13


def test_the_difference_comes_before_the_moves():
    board = after(klondike.deal(4), [DRAW] * 8 + [RECYCLE])
    played = after(board, ["draw", "draw", "4S t2"]).history[9:]
    better = after(board, ["draw"] * 7 + ["3C t1", "2D t1"]).history[9:]
    found = Review(after(board, played), False, [Stretch(10, played, [], 0.5, 0.2, better=better)], 0.2, None)
    assert mistake_lines(found, found.mistakes[0], width=200) == [
        "Moves 9 to 11 cost 30 points, from 50% to 20%",
        "  Only the better line digs into t4 (3 face down), gets 3C into play, and has QS in reach. "
        "Only yours gets 4S into play, and has AC, 2H, 6C and 3 more in reach (AC can go home).",
        "  played: 4S from stock to t2",
        "  better: 3C from stock to t1, 2D to t1",
    ]
