"""The memory of games that are played a step at a time, and the calls into their kernels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike.bitboards.card_sets import CARD_AT_BIT, cards_in
from klondike.bitboards.stock import STOCK_SIZE
from klondike.jit.records import Words, as_array, new_records
from klondike.model.board import Board
from klondike.model.board_display import as_text
from klondike.model.cards import DECK, SUITS
from klondike.model.moves import COLUMNS
from klondike.model.rules import Rules
from klondike.players.episodes.actions import ACTION_COUNT, Episode
from klondike.players.episodes.observation import OBSERVATION_SIZE
from klondike.players.episodes.steps import DEAL, Games, StepRows, step_games
from klondike.players.episodes.successors import MAX_SUCCESSORS, Successor, list_successors
from klondike.players.kernels.dealer import Dealer
from klondike.players.kernels.position import UNLIMITED, SeenPosition, Setting, pile_depth, unseen_cards
from klondike.players.packing import new_setting

_MASK_BYTES = ACTION_COUNT + -ACTION_COUNT % 4  # a mask is written four bytes at a time
_HOME = SeenPosition._fields.index("home")


class SteppedGames:
    """Fill in ``decks`` and ``actions``, and call ``step``. It overwrites the other arrays."""

    def __init__(self, count: int, rules: Rules, hide_stock: bool = False, best_score: bool = False) -> None:
        self.rules, self._arguments = rules, (count, rules, hide_stock, best_score)
        self.decks = np.tile(np.arange(len(DECK), dtype=np.uint8), (count, 1))
        self.actions = np.full(count, DEAL, np.int64)
        self.rewards = np.zeros(count)
        self.ended, self.illegal = np.zeros(count, bool), np.zeros(count, bool)
        self.observations = np.zeros((count, OBSERVATION_SIZE), np.uint8)
        masks = np.zeros((count, _MASK_BYTES), np.int8)
        self._successors = new_records(Successor, count * MAX_SUCCESSORS)
        self._games = Games(
            self.decks, new_records(Dealer, count), new_records(Setting, count), new_records(Episode, count)
        )
        as_array(self._games.settings)[:] = new_setting(rules, best_score)
        as_array(self._games.dealers)["undrawn"] = STOCK_SIZE if hide_stock or rules.passes else 0
        step = StepRows(
            self.actions,
            self.rewards,
            self.ended,
            self.illegal,
            self.observations,
            self.observations.view(np.uint32),
            masks,
            masks.view(np.uint32),
        )
        recycles = rules.passes - 1 if rules.passes else UNLIMITED
        self.step = step_games.bind(self._games, step, recycles)
        self._list_successors = list_successors.bind(self._games, self._successors)
        self.masks = masks[:, :ACTION_COUNT]
        self._arrays: list[Any] = [*self._games, *step]
        self.step()

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is made anew and then filled in, since ``step`` is bound to this one's arrays."""
        return type(self), self._arguments, [array.view(np.uint8).tobytes() for array in self._arrays]

    def __setstate__(self, contents: list[bytes]) -> None:
        for array, content in zip(self._arrays, contents, strict=True):
            array.view(np.uint8).ravel()[:] = np.frombuffer(content, np.uint8)

    def have_worried(self) -> NDArray[np.bool_]:
        """Which games have had a worry back since their last progress."""
        return as_array(self._games.episodes)["has_worried"]

    def home(self, index: int) -> int:
        return int(self._games.episodes[index].position[_HOME])

    def successors(self, indexes: Words, homes: Words | None = None) -> NDArray[Any]:
        """Rows of ``Successor``, good until the next call. ``homes`` are by default the present ones."""
        if homes is None:
            homes = as_array(self._games.episodes)["position"][indexes, _HOME]
        return as_array(self._successors)[: self._list_successors(indexes, homes)]

    def board(self, index: int) -> Board:
        """A game as it stands, with each run on the leftmost place that takes it."""
        dealer = self._games.dealers[index]
        position = SeenPosition(*self._games.episodes[index].position.tolist())
        pinned = cards_in(position.pinned)
        face_down = [pile_depth(position, column) for column in range(len(COLUMNS))]
        columns = []
        for pile, depth in zip(dealer.face_down.tolist(), face_down, strict=True):
            *hidden, top = (CARD_AT_BIT[card] for card in pile[: depth + 1])
            columns.append([*hidden, top] if top in pinned else [])
        for card in reversed(cards_in(position.face_up & ~position.pinned)):
            next(column for column in columns if self.rules.column_takes(column, card)).append(card)
        order, seen = dealer.order.tolist(), self._games.settings[index].order_length
        undrawn = [CARD_AT_BIT[card] for card in order[seen:]]
        stock = [CARD_AT_BIT[card] for card in order[:seen] if position.stock >> card & 1] + undrawn
        return Board(
            columns=columns,
            face_down=face_down,
            stock=reversed(stock[position.cursor :]),
            waste=stock[: position.cursor],
            foundations={suit: sum(card.suit == suit for card in cards_in(position.home)) for suit in SUITS},
            recycles=self.rules.passes - 1 - position.recycles if self.rules.passes else 0,
            rules=self.rules,
        )

    def text(self, index: int) -> str:
        """A game in the ``board`` format, with ``??`` for each unseen card."""
        position = SeenPosition(*self._games.episodes[index].position.tolist())
        return as_text(self.board(index), unknown=cards_in(unseen_cards(position)))
