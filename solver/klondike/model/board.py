"""The rules model: a position with real columns, and the judge of every solution.

It shares no logic with the search, so that a win replayed here is checked independently.
"""

import itertools
import operator
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, SupportsIndex

from klondike.errors import IllegalMoveError, InvalidPositionError, KlondikeError, UnreadableError
from klondike.model import board_checks as checks
from klondike.model import board_display, legality, reader_hook
from klondike.model.board_checks import STOCK_SIZE as STOCK_SIZE
from klondike.model.cards import CARDS_OF_SUIT, CODES, DECK, SUITS, Card
from klondike.model.moves import (
    COLUMN_INDEX,
    COLUMNS,
    DRAW,
    FOUNDATION,
    RECYCLE,
    WASTE,
    Move,
    Played,
    column_index,
)
from klondike.model.rules import Rules
from klondike.model.typed_moves import Instruction, instruction_in
from klondike.model.view import View
from klondike.text import printable, quoted

TABLEAU_SIZE = 28
JSON_FORMAT = 1
AnyCard = Card | str | SupportsIndex  # a card, its name, or its code
_STANDARD = Rules()
# Each picks a column's cards from a deck that is dealt row by row. The first column has just the first card.
_DEALT = [
    operator.itemgetter(*(row * (13 - row) // 2 + column for row in range(column + 1)))
    for column in range(1, len(COLUMNS))
]
_BACKS = [(None,) * count for count in range(len(DECK))]


class Board:
    """A deal, or a game in progress. Read its attributes freely; change it with ``push`` and ``pop``.

    ``columns`` holds seven lists, deepest card first, of which the first ``face_down[i]`` are face down.
    ``stock`` and ``waste`` have their top card last. ``foundations`` maps a suit to its number of cards.
    ``recycles`` counts the times that the waste has been turned over. ``name`` says where the deal came
    from, such as ``"solvitaire:22"``. The cards in ``unknown`` are stand-ins: each holds the place of
    a card that has not been seen, as a file's ``??`` does.

    >>> import klondike
    >>> board = klondike.deal(22)
    >>> board.push("AH foundation")
    >>> board.foundations["H"], board.face_down[4]
    (1, 3)
    >>> print(board.pop())
    AH foundation
    """

    def __init__(
        self,
        *,
        columns: Iterable[Iterable[AnyCard]],
        face_down: Iterable[int],
        stock: Iterable[AnyCard] = (),
        waste: Iterable[AnyCard] = (),
        foundations: Mapping[str, int] | None = None,
        recycles: int = 0,
        rules: Rules | None = None,
        name: str = "custom",
        unknown: Iterable[AnyCard] = (),
    ) -> None:
        self.columns = [checks.as_cards("a column", column) for column in checks.as_list("columns", columns)]
        self.face_down = [checks.as_count("face_down", n) for n in checks.as_list("face_down", face_down)]
        self.stock = checks.as_cards("the stock", stock)
        self.waste = checks.as_cards("the waste", waste)
        self.foundations = checks.as_foundations(foundations)
        self.recycles = checks.as_count("recycles", recycles)
        self.rules = checks.as_rules(rules, _STANDARD)
        self.name = str(name)
        self.unknown: frozenset[Card] = frozenset(checks.as_cards("unknown", unknown))
        self._played: list[Played] = []
        home = self.home_cards()
        checks.check_whole_deck([*itertools.chain(*self.columns, self.stock, self.waste, home)])
        checks.check_stock(len(self.stock) + len(self.waste), self.recycles)
        checks.check_columns(self.columns, self.face_down, self.rules)
        if self.unknown:
            piles = zip(self.columns, self.face_down, strict=True)
            runs = [column[hidden:] for column, hidden in piles if len(column) > hidden + 1]
            if self.unknown.intersection(itertools.chain(*runs, home)):
                raise InvalidPositionError("a card in a run or on a foundation cannot be unknown")

    @classmethod
    def from_deck(
        cls, deck: Iterable[AnyCard], rules: Rules | None = None, *, name: str = "custom"
    ) -> "Board":
        """Deal 28 cards row by row, each row starting a column later. The rest are drawn in order."""
        cards = checks.as_cards("the deck", deck)
        if len(cards) != len(DECK):
            raise InvalidPositionError(f"a deck has 52 cards, not {len(cards)}")
        checks.check_whole_deck(cards)
        return cls.from_sound_deck(cards, checks.as_rules(rules, _STANDARD), str(name))

    @classmethod
    def from_sound_deck(cls, cards: Sequence[Card], rules: Rules, name: str) -> "Board":
        """``from_deck`` without its checks, for the package's own shuffles."""
        board = object.__new__(cls)
        board.columns = [[cards[0]], *[[*column_of(cards)] for column_of in _DEALT]]
        board.face_down = [*range(len(COLUMNS))]
        board.stock, board.waste = [*cards[: TABLEAU_SIZE - 1 : -1]], []
        board.foundations, board.recycles = dict.fromkeys(SUITS, 0), 0
        board.rules, board.name, board.unknown, board._played = rules, name, frozenset(), []
        return board

    @classmethod
    def from_view(cls, view: View) -> "Board":
        """A board on which a player can try moves. The unseen cards are ``unknown``."""
        if not isinstance(view, View):
            raise KlondikeError(f"from_view takes a View, not {type(view).__name__}")
        unseen = view.unseen_cards()
        stand_ins = iter(unseen)
        *columns, stock = ([card or next(stand_ins) for card in pile] for pile in (*view.columns, view.stock))
        board = cls(
            columns=columns,
            face_down=view.face_down,
            stock=stock,
            waste=view.waste,
            foundations=view.foundations,
            recycles=view.recycles,
            rules=view.rules,
            name="a view",
            unknown=unseen,
        )
        board._played = list(view._played)
        return board

    @classmethod
    def from_text(
        cls,
        text: str | dict[str, Any],
        rules: Rules | None = None,
        *,
        pick: int | None = None,
        layout: str | None = None,
    ) -> "Board":
        """Read any format that a file may have, or what ``to_json`` gives. The options are ``deal``'s."""
        overrides = {} if rules is None else checks.as_rules(rules, _STANDARD).to_json()
        board: Board = reader_hook.read_board(text, overrides, pick, layout)
        return board

    def to_json(self) -> dict[str, Any]:
        """The position, without its history. The keys are the attributes; an unknown card is ``??``."""
        *columns, stock, waste = (
            [board_display.UNKNOWN if card in self.unknown else str(card) for card in pile]
            for pile in (*self.columns, self.stock, self.waste)
        )
        return {
            "board_format": JSON_FORMAT,
            "deal": self.name,
            "rules": self.rules.to_json(),
            "columns": columns,
            "face_down": self.face_down.copy(),
            "stock": stock,
            "waste": waste,
            "foundations": self.foundations.copy(),
            "recycles": self.recycles,
        }

    def copy(self, rules: Rules | None = None) -> "Board":
        """An independent board with the same cards and history, under other ``rules`` if they are given."""
        twin = object.__new__(type(self))  # filled in by name: touching __dict__ slows every later move
        twin.columns = [column.copy() for column in self.columns]
        twin.face_down = self.face_down.copy()
        twin.stock = self.stock.copy()
        twin.waste = self.waste.copy()
        twin.foundations = self.foundations.copy()
        twin.recycles, twin.rules = self.recycles, self.rules
        twin.name, twin.unknown = self.name, self.unknown
        twin._played = self._played.copy()
        if rules is not None:
            twin.rules = checks.as_rules(rules, self.rules)
            if rules.build != self.rules.build:
                checks.check_columns(twin.columns, twin.face_down, rules)
        return twin

    __copy__ = copy

    def without_history(self) -> "Board":
        """A copy that starts from this position."""
        twin = self.copy()
        twin._played = []
        return twin

    def after(self, moves: int) -> "Board":
        """A copy as it stood after the first ``moves`` of its history."""
        earlier = self.copy()
        for _ in self._played[checks.as_count("the number of moves", moves) :]:
            earlier.pop()
        return earlier

    def followed_by(self, moves: Iterable[Move]) -> "Board":
        """A copy on which ``moves`` have been played."""
        later = self.copy()
        for move in moves:
            later.push(move)
        return later

    def root(self) -> "Board":
        """A copy as it stood before any move was pushed."""
        return self.after(0)

    def replay(self, rules: Rules) -> "Board":
        """A new board on which the history has been played again, from the root, under ``rules``."""
        board = self.root().copy(rules)
        for number, move in enumerate(self.history, 1):
            try:
                board.push(move)
            except IllegalMoveError as refusal:
                raise IllegalMoveError(
                    f"move {number}, {move}, is not legal with {rules}: {refusal}"
                ) from None
        return board

    def view(self) -> View:
        """What a person at the table would know, with no way back to an unseen card."""
        return next(self.views())

    def views(self) -> Iterator[View]:
        """``view()`` again and again, but quicker. Push exactly one move between two of them."""
        moves = None
        while True:
            if self.unknown:
                self._require_named()
            if not moves or self._played[-1][0].card:
                moves, face_down = legality.LegalMoves(self), tuple(self.face_down)
                piles = zip(self.columns, face_down, strict=True)
                columns = tuple([_BACKS[hidden] + tuple(column[hidden:]) for column, hidden in piles])
            stock: tuple[Card | None, ...] = tuple(self.stock)
            if self.rules.passes is not None and not self.recycles:
                stock = _BACKS[len(stock)]
            elif self.unknown:
                stock = tuple(None if card in self.unknown else card for card in self.stock)
            yield View(
                columns,
                face_down,
                stock,
                tuple(self.waste),
                self.foundations.copy(),
                self.recycles,
                self.recycles_left,
                self.rules,
                tuple(moves.all()),
                tuple(self._played),
            )

    @property
    def history(self) -> list[Move]:
        """The moves pushed so far."""
        return [move for move, _, _ in self._played]

    @property
    def recycles_left(self) -> int | None:
        """How often the waste may still be turned over; ``None`` without a pass limit."""
        return None if self.rules.passes is None else max(0, self.rules.passes - 1 - self.recycles)

    def is_won(self) -> bool:
        return sum(self.foundations.values()) == len(DECK)

    def key(self) -> Hashable:
        """Equal for two boards exactly when the same cards lie the same way with as many recycles left."""
        piles: list[Iterable[Card | None]] = [*self.columns, self.stock, self.waste]
        if self.unknown:
            piles = [[None if card in self.unknown else card for card in pile] for pile in piles]
        *columns, stock, waste = map(tuple, piles)
        return tuple(columns), tuple(self.face_down), stock, waste, self.recycles_left

    def face_up(self, index: int) -> list[Card]:
        """The face-up cards of the column at ``index`` (from 0), deepest first."""
        return self.columns[column_index(index)][self.face_down[index] :]

    def base(self, index: int) -> list[Card]:
        """A column without the run that is built on it: its face-down cards, and the first face-up one."""
        return self.columns[column_index(index)][: self.face_down[index] + 1]

    def pile(self, index: int) -> list[Card]:
        """The cards of a column that have yet to leave it, which are those of its ``base``.

        A card with nothing under it is no pile if it may enter an empty column: it could have been put there.
        """
        cards = self.base(index)
        return [] if len(cards) == 1 and self.rules.may_enter_empty_column(cards[0]) else cards

    def face_up_cards(self) -> list[Card]:
        piles = zip(self.columns, self.face_down, strict=True)
        return [card for column, hidden in piles for card in column[hidden:]]

    def home_cards(self) -> list[Card]:
        """The cards on the foundations."""
        heights = self.foundations.items()
        return sorted([card for suit, height in heights for card in CARDS_OF_SUIT[suit][:height]])

    def stock_order(self) -> list[Card]:
        """The waste from its bottom, then the stock: the order in which a fresh pass turns them."""
        return self.waste + self.stock[::-1]

    def legal_moves(self) -> list[Move]:
        """Every move that ``push`` accepts."""
        if self.unknown:
            self._require_named()
        return legality.LegalMoves(self).all()

    def move_of(self, card: AnyCard, target: str) -> Move:
        """The move of ``card`` to ``target`` from wherever it lies. ``push`` judges whether it is legal."""
        card = checks.as_card(card)
        if not isinstance(target, str):
            raise IllegalMoveError(f"a card can go to foundation or to t1 to t7, not to {target!r:.40}")
        return Move("card", card, legality.pile_of(self, card), target)

    def parse_move(self, text: str | Mapping[str, Any]) -> Move:
        """The move that a text such as ``"7H t3"``, or a move's JSON, means here. ``push`` judges it."""
        instruction = instruction_in(text)
        if instruction.times != 1:
            raise UnreadableError(f"{quoted(str(text))} is several moves; give one at a time")
        return self.interpret(instruction)

    def interpret(self, instruction: Instruction) -> Move:
        """The move that ``instruction`` means here, with its source and target. ``push`` judges it."""
        move = instruction.move
        if move.card is None:
            return move
        target = move.target or legality.pile_topped_by(self, instruction.onto, move.card)
        found = self.move_of(move.card, target)
        return found._replace(source=move.source or found.source)

    def push(self, move: Move | str | Mapping[str, Any]) -> None:
        """Play ``move``, or raise ``IllegalMoveError`` with the reason and change nothing."""
        if self.unknown:
            self._require_named()
        if not isinstance(move, Move):
            move = self.parse_move(move)
        if move == DRAW:
            self._draw()
        elif move == RECYCLE:
            self._recycle()
        else:
            self._move_cards(move)

    def pop(self) -> Move:
        """Take back the last move, and return it."""
        if not self._played:
            raise IllegalMoveError("there is no move to undo")
        move, count, turned_up = self._played.pop()
        if move.kind == "draw":
            _turn_over(self.waste, self.stock, count)
        elif move.kind == "recycle":
            _turn_over(self.stock, self.waste, count)
            self.recycles -= 1
        else:
            self._take_back(move, count, turned_up)
        return move

    def unnamed(self) -> list[tuple[str, Card]]:
        """The stand-ins that have come into view, each with its pile. They must be named before any move."""
        showing = [(name, column[-1]) for name, column in zip(COLUMNS, self.columns, strict=True) if column]
        showing += [(WASTE, card) for card in self.waste]
        return [(pile, card) for pile, card in showing if card in self.unknown]

    def reveal(self, card: AnyCard, stand_in: Card | None = None) -> None:
        """Say that ``stand_in``, by default the first of ``unnamed``, is really ``card``."""
        card = checks.as_card(card)
        if stand_in is None and not self.unnamed():
            raise KlondikeError("no unknown card is showing")
        stand_in = checks.as_card(self.unnamed()[0][1] if stand_in is None else stand_in)
        if stand_in not in self.unknown:
            raise KlondikeError(f"{stand_in} is not a stand-in for an unknown card")
        if card not in self.unknown:
            raise InvalidPositionError(f"this card cannot be {card}, which is known to lie elsewhere")
        swap = {card: stand_in, stand_in: card}
        for pile in (*self.columns, self.stock, self.waste):
            pile[:] = [swap.get(each, each) for each in pile]
        self.unknown -= {card}

    def require_known(self, purpose: str) -> None:
        """Refuse, on behalf of ``purpose``, a board with unknown cards."""
        if self.unknown:
            raise InvalidPositionError(
                f"{purpose} needs every card, and {printable(self.name)} gives {len(self.unknown)} as ??; "
                "solve and advise work without them"
            )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return False
        return (self.rules, self.key(), self.unknown) == (other.rules, other.key(), other.unknown)

    def __str__(self) -> str:
        return board_display.as_text(self, self.name, self.unknown)

    def __repr__(self) -> str:
        return f"<Board {printable(self.name)}, {self.rules}, after {len(self._played)} moves>"

    def _repr_html_(self) -> str:
        return board_display.as_html(self, self.name, self.unknown)

    def _require_named(self) -> None:
        if not self.unknown.isdisjoint([column[-1] for column in self.columns if column] + self.waste):
            pile, _ = self.unnamed()[0]
            raise IllegalMoveError(
                f"the card that now shows in {pile} was given as ??; say which it is first"
            )

    def _draw(self) -> None:
        if not self.stock:
            hint = "; recycle the waste first" if self.waste and self.recycles_left != 0 else ""
            raise IllegalMoveError(f"the stock is empty{hint}")
        self._played.append((DRAW, _turn_over(self.stock, self.waste, self.rules.draw), False))

    def _recycle(self) -> None:
        if self.stock:
            raise IllegalMoveError("the waste can be turned over only when the stock is empty")
        if not self.waste:
            raise IllegalMoveError("there is no waste to turn over")
        if self.recycles_left == 0:
            raise IllegalMoveError(f"no pass through the stock is left: the limit is {self.rules.passes}")
        self.recycles += 1
        self._played.append((RECYCLE, _turn_over(self.waste, self.stock, len(self.waste)), False))

    def _move_cards(self, move: Move) -> None:
        kind, card, source, target = move
        is_card = kind == "card" and isinstance(card, Card) and card in CODES
        if not (is_card and card and isinstance(source, str) and isinstance(target, str)):
            raise IllegalMoveError("a move is a draw, a recycle, or a card with its source and target")
        index = COLUMN_INDEX.get(source)
        pile = self.columns[index] if index is not None else self.waste if source == WASTE else []
        count = 1 if pile and pile[-1] == card else legality.count_lifted(self, card, source)
        legality.check_target(self, card, count, source, target)

        if target == FOUNDATION:
            self.foundations[card.suit] += 1
            pile.pop()
        elif source == FOUNDATION:
            self.foundations[card.suit] -= 1
            self.columns[COLUMN_INDEX[target]].append(card)
        else:
            self.columns[COLUMN_INDEX[target]] += pile[-count:]
            del pile[-count:]
        turned_up = False
        if index is not None and 0 < self.face_down[index] == len(pile):
            self.face_down[index] -= 1
            turned_up = True
        self._played.append((move, count, turned_up))

    def _take_back(self, move: Move, count: int, turned_up: bool) -> None:
        _, card, source, target = move
        assert card and source and target
        if target == FOUNDATION:
            self.foundations[card.suit] -= 1
            taken = [card]
        else:
            column = self.columns[COLUMN_INDEX[target]]
            taken = column[-count:]
            del column[-count:]
        if source == FOUNDATION:
            self.foundations[card.suit] += 1
        elif source == WASTE:
            self.waste += taken
        else:
            self.columns[COLUMN_INDEX[source]] += taken
            self.face_down[COLUMN_INDEX[source]] += turned_up


def require_board(board: object, purpose: str) -> None:
    """Refuse, on behalf of ``purpose``, anything but a board."""
    if not isinstance(board, Board):
        raise KlondikeError(f"{purpose} takes a Board, not {type(board).__name__}; klondike.deal gives one")


def _turn_over(source: list[Card], target: list[Card], count: int) -> int:
    """Move up to ``count`` top cards across one at a time, which reverses their order. Say how many went."""
    turned = source[: -count - 1 : -1]
    target += turned
    del source[-count:]
    return len(turned)
