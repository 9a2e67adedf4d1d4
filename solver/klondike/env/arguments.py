"""From what a caller gives an environment to what its kernels take."""

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from klondike.deals import deal
from klondike.deals.numberings import DEFAULT_NUMBERING, NUMBERINGS
from klondike.errors import IllegalMoveError, KlondikeError, require_whole_number
from klondike.jit.records import Bytes
from klondike.model.board import STOCK_SIZE, Board, require_board
from klondike.model.cards import DECK
from klondike.model.moves import COLUMNS, Move
from klondike.model.rules import MAX_DRAW, MAX_PASSES, Rules, SupportedRules
from klondike.notation.layout import PLACES, is_fresh
from klondike.players.episodes.actions import END_ACTION, move_of
from klondike.players.episodes.observation import PLANE_SIZE
from klondike.players.packing import real_moves
from klondike.players.stepped_games import SteppedGames

SUPPORTED_RULES = SupportedRules(
    "the environment",
    {
        "draw": range(1, MAX_DRAW + 1),
        "passes": (None, *range(1, MAX_PASSES + 1)),
        "worry_back": (True, False),
        "build": ("alternate",),
        "spaces": ("kings",),
    },
)
NEW_DECK = np.arange(len(DECK), dtype=np.uint8)
_REWARDS = ("win", "cards_home")


def new_games(count: int, *, hide_stock: bool = False, reward: str = "win", **stated: Any) -> SteppedGames:
    """``stated`` are fields of ``Rules``."""
    if unknown := stated.keys() - SUPPORTED_RULES.values.keys():
        raise KlondikeError(
            f"the environment has no option {min(unknown)}; "
            "it has draw, passes, worry_back, hide_stock, reward, labels and render_mode"
        )
    if reward not in _REWARDS:
        raise KlondikeError(f"reward must be {' or '.join(_REWARDS)}, not {reward!r}")
    rules = Rules(**stated)
    SUPPORTED_RULES.require(rules)
    return SteppedGames(count, rules, hide_stock, best_score=reward == "cards_home")


def observation_space() -> spaces.Space[Any]:
    planes = np.repeat([1, 1, 1, 1, 1, 1, len(COLUMNS) - 1, STOCK_SIZE], PLANE_SIZE)
    highest = np.array([*planes, STOCK_SIZE, STOCK_SIZE, MAX_PASSES, len(COLUMNS)], np.uint8)
    return spaces.Box(0, highest, dtype=np.uint8)


def check_options(options: Mapping[str, Any], *known: str) -> None:
    if unknown := options.keys() - known:
        raise KlondikeError(f"reset has no option {unknown.pop()!r}; it has {' and '.join(known)}")


def decks_of(deals: Iterable[Any], count: int) -> Bytes:
    """The decks of ``count`` deals, each a board or what ``klondike.deal`` takes."""
    if isinstance(deals, str) or not isinstance(deals, Iterable):
        raise KlondikeError(f"deals must be a list or a range, with a deal for each game, not {deals!r:.40}")
    if len(deals := list(itertools.islice(deals, count + 1))) != count:
        raise KlondikeError(f"deals must have one deal for each game that is reset, which makes {count}")
    if all(isinstance(each, int | np.integer) for each in deals):
        numbering = NUMBERINGS[DEFAULT_NUMBERING]
        return numbering.decks([numbering.check(number) for number in deals])
    return np.array([_deck_of(each if isinstance(each, Board) else deal(each)) for each in deals], np.uint8)


def _deck_of(board: Board) -> list[int]:
    board.require_known("the environment")
    if board.recycles or not is_fresh(board):
        raise KlondikeError("the environment starts from a fresh deal, not from a game in progress")
    cards = [board.columns[column][row] for row, column in PLACES["rows"]] + board.stock_order()
    return [card.code for card in cards]


def moves_for(board: Board, action: int) -> list[Move]:
    """The moves that make ``action`` on ``board``, which is left as it is. The end has none.

    >>> import klondike
    >>> [str(move) for move in moves_for(klondike.deal(22), 52 + klondike.Card.parse("AH").code)]
    ['AH foundation']
    """
    require_board(board, "moves_for")
    action = require_whole_number("an action", action, 0, END_ACTION)
    try:
        return [] if action == END_ACTION else real_moves(board, [int(move_of(action))])
    except RuntimeError:
        raise IllegalMoveError(f"action {action} cannot be made on this board") from None
