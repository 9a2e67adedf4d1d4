"""The format of sigoden/klondike: a labelled line for each pile that has cards, top card last."""

from collections.abc import Iterable

from klondike.model.board import Board
from klondike.model.cards import SUIT_SYMBOLS, SUITS, Card
from klondike.notation.labelled_piles import labelled_format


def write(board: Board) -> str:
    piles = {"Stock": _joined(board.stock), "Waste": _joined(board.waste)}
    for number, suit in enumerate(SUITS, 1):
        if height := board.foundations[suit]:
            piles[f"Foundation{number}"] = _joined([Card(height, suit)])
    for index, (column, hidden) in enumerate(zip(board.columns, board.face_down, strict=True)):
        if column:
            piles[f"Tableau{index + 1}"] = f"{_joined(column[:hidden])}|{_joined(column[hidden:])}"
    piles["DrawCount"] = str(board.rules.draw)
    return "\n".join(f"{label}: {cards}" for label, cards in piles.items() if cards)


def _joined(cards: Iterable[Card]) -> str:
    return "".join(map(str, cards)).translate(str.maketrans(SUIT_SYMBOLS))


FORMAT = labelled_format(
    "piles",
    write=write,
    rules_written=("draw",),
    draws_one="sigoden/klondike",
)
