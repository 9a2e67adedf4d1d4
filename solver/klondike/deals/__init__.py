"""From a number or a text to a board."""

from klondike.board import Board
from klondike.deals.numberings import DEFAULT_NUMBERING, numbering_named
from klondike.rules import Rules


def deal(number: int, rules: Rules | None = None) -> Board:
    """The deal with this number."""
    return numbering_named(DEFAULT_NUMBERING).board(number, rules)
