"""What differs between the ends of two lines, in words.

All of it is read from the position as the player saw it, so no face-down card is named.
"""

from collections.abc import Iterator, Sequence

from klondike.analysis.review.judge import as_seen
from klondike.model.board import Board
from klondike.model.cards import ACE, DECK, RANK_NAMES, Card
from klondike.model.moves import COLUMNS, Move
from klondike.model.replay import cards_in_reach
from klondike.text import counted, listed

_MAX_GAINS, _MAX_LOSSES = 3, 2  # clauses
_MAX_CARDS_NAMED = 4
_AND = ", and "  # between clauses, which may list cards
_STOCK_IN_HINDSIGHT = "(This knows the stock in hindsight: you had not yet looked through it.)"


def contrast(board: Board, played: Sequence[Move], better: Sequence[Move]) -> str:
    """What each line from ``board`` ends with that the other does not, the ``better`` one first."""
    start = as_seen(board)
    theirs, yours = start.followed_by(better), start.followed_by(played)
    gains, losses = _clauses(start, theirs, yours), _clauses(start, yours, theirs)
    spent = _played_only_in(yours, theirs)
    if spent and not _played_only_in(theirs, yours) and losses:
        # To play more cards sounds like a merit, so this is told from the better line's side.
        losses = [clause for clause in losses if clause not in _cards_played(yours, theirs)]
        gains.insert(min(len(gains), _MAX_GAINS - 1), f"holds back {_named(spent)}")
    if not gains and not losses:
        gains, losses = _arrangement(theirs, yours), _arrangement(yours, theirs)
    sentences = [f"Only the better line {listed(gains[:_MAX_GAINS], _AND)}."] if gains else []
    sentences += [f"Only yours {listed(losses[:_MAX_LOSSES], _AND)}."] if losses else []
    sentences = sentences or ["Both lines leave the same cards on the table, and in reach."]
    if board.rules.passes is None and board.stock and not board.recycles:
        sentences.append(_STOCK_IN_HINDSIGHT)
    return " ".join(sentences)


def given_up(board: Board, move: Move) -> str:
    """What ``board`` has that ``move`` takes away, such as "keeps 7H in reach", or nothing."""
    start = as_seen(board)
    return listed(_clauses(start, start, start.followed_by([move]))[:_MAX_LOSSES], _AND)


def _clauses(start: Board, end: Board, other: Board) -> list[str]:
    """What holds of ``end`` and not of ``other``, with what tends to matter most first."""
    if end.is_won() != other.is_won():
        return ["wins the game"] if end.is_won() else []
    return [
        *_piles_dug(start, end, other),
        *_empty_columns(start, end, other),
        *_passes_saved(end, other),
        *_cards_played(end, other),
        *_cards_in_reach(start, end, other),
        *_cards_home(end, other),
        *_way_home(end, other),
        *_place_kept(end, other),
    ]


def _piles_dug(start: Board, end: Board, other: Board) -> Iterator[str]:
    for index, name in enumerate(COLUMNS):
        if end.face_down[index] < other.face_down[index]:
            yield f"digs into {name} ({start.face_down[index]} face down)"


def _empty_columns(start: Board, end: Board, other: Board) -> Iterator[str]:
    if end.columns.count([]) > other.columns.count([]):
        index = next(i for i, column in enumerate(end.columns) if not column and other.columns[i])
        yield f"empties {COLUMNS[index]}" if start.columns[index] else f"keeps {COLUMNS[index]} empty"


def _passes_saved(end: Board, other: Board) -> Iterator[str]:
    if (saved := (end.recycles_left or 0) - (other.recycles_left or 0)) > 0:
        yield f"saves {counted(saved, 'pass')} through the stock"


def _cards_played(end: Board, other: Board) -> Iterator[str]:
    if cards := _played_only_in(end, other):
        yield f"gets {_named(cards)} into play"


def _cards_in_reach(start: Board, end: Board, other: Board) -> Iterator[str]:
    """Of the cards that neither line plays. Those with a plain use come first."""
    if cards := _in_reach(end).intersection(other.stock_order()) - _in_reach(other):
        ranked = sorted(cards, key=lambda card: (not _use_of(card, end), card))
        clause = "keeps {} in reach" if cards <= _in_reach(start) else "has {} in reach"
        use = _use_of(ranked[0], end)
        yield clause.format(_named(ranked)) + (f" ({ranked[0]} {use})" if use else "")


def _cards_home(end: Board, other: Board) -> Iterator[str]:
    if cards := [card for card in end.home_cards() if card in other.face_up_cards()]:
        yield f"has {_named(cards)} home"


def _way_home(end: Board, other: Board) -> Iterator[str]:
    covered = set(other.face_up_cards()) - set(_last_cards(other))
    if cards := [card for card in _last_cards(end) if card in covered and _can_go_home(card, end)]:
        yield f"leaves {_named(cards)} free to go home"


def _place_kept(end: Board, other: Board) -> Iterator[str]:
    """A card that only this line leaves free to build on: if it can be, one that a seen card waits for."""
    taken = {*other.face_up_cards(), *other.home_cards()} - set(_last_cards(other))
    settled = _settled(end) | _settled(other)
    waiting = [
        (card in end.unknown, card not in end.face_up_cards(), card, parent)
        for parent in _last_cards(end)
        for card in DECK
        if parent in taken and card.fits_on(parent) and card.rank != ACE and card not in settled
    ]
    if waiting:
        is_unseen, _, card, parent = min(waiting)
        kind = f"a {'red' if card.is_red else 'black'} {RANK_NAMES[card.rank - 1]}"
        yield f"leaves {parent} free for {kind if is_unseen else card}"


def _arrangement(end: Board, other: Board) -> list[str]:
    """For ends that differ only in where a card lies."""
    for name, column, others in zip(COLUMNS, end.columns, other.columns, strict=True):
        if moved := [card for card in column if card not in others]:
            return [f"has {moved[0]} in {name}"]
    return []


def _played_only_in(end: Board, other: Board) -> list[Card]:
    return sorted(set(other.stock_order()) - set(end.stock_order()))


def _in_reach(board: Board) -> set[Card]:
    return set(cards_in_reach(board)) - board.unknown


def _use_of(card: Card, board: Board) -> str:
    if _can_go_home(card, board):
        return "can go home"
    if parent := next(filter(card.fits_on, _last_cards(board)), None):
        return f"fits on {parent}"
    return "fits an empty column" if [] in board.columns and board.rules.may_enter_empty_column(card) else ""


def _can_go_home(card: Card, board: Board) -> bool:
    return board.foundations[card.suit] + 1 == card.rank


def _last_cards(board: Board) -> list[Card]:
    return [column[-1] for column in board.columns if column and column[-1] not in board.unknown]


def _settled(board: Board) -> set[Card]:
    """The cards that need no place: those at home, or built on another."""
    return {*board.home_cards(), *(card for i in range(len(COLUMNS)) for card in board.face_up(i)[1:])}


def _named(cards: Sequence[Card]) -> str:
    names = list(map(str, cards))
    if len(names) > _MAX_CARDS_NAMED:
        names[_MAX_CARDS_NAMED - 1 :] = [f"{len(names) - _MAX_CARDS_NAMED + 1} more"]
    return listed(names)
