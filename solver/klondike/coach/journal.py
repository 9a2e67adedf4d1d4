"""All that the user has told the coach. The position follows from it, so any answer can be taken back."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NotRequired, TypedDict

from klondike.coach.joining import Joining
from klondike.coach.plans import Back
from klondike.coach.typed_cards import place_of
from klondike.deals.deal_files import read_deal
from klondike.errors import IllegalMoveError, InvalidPositionError, KlondikeError
from klondike.model.board import Board
from klondike.model.cards import DECK, Card
from klondike.model.moves import Move
from klondike.model.rules import Rules
from klondike.storage.documents import checked

NEW_DEAL = "new"  # how a game starts, if not from a board's text
JOINED = "joined"
_NAME = "coach"
_CORRECTIONS = ("fix", "swap")
_BACK = "back"  # ends a correction of format 1, which always went back to the first move that it made illegal
_REMEMBERING = "remembering"  # ends a correction with undo, which goes back too, and forgets no card
RESTART, JOIN_AGAIN = "restart", "join"  # the user has gone back to before the start

Step = Card | Move  # a card that has come into view, or a move played


class _StoredJournal(TypedDict):
    best_score: bool
    can_undo: NotRequired[bool]
    start: str
    answers: list[list[str]]


class Journal:
    """A game as a ``start`` and a list of answers, each a list of texts.

    A text is a card that was seen (``7H``), a move (``7H t3``), a correction (``fix 7H 8H``, ``swap 7H 8H``)
    or, while joining, what was typed. ``board`` is ``None`` until a joined game is set up. A user who
    ``can_undo`` also goes back (``back 5``, ``restart``, ``join``), and is not asked for the last card.
    """

    def __init__(
        self,
        rules: Rules,
        best_score: bool,
        start: str,
        answers: Iterable[list[str]] = (),
        *,
        can_undo: bool = False,
    ) -> None:
        self.rules, self.best_score, self.can_undo, self._start = rules, best_score, can_undo, start
        self._first_board = None if start == JOINED else _board_of(start, rules)
        self._replay(list(answers))

    def to_json(self) -> dict[str, Any]:
        return {
            "rules": self.rules.to_stored_json(),
            "best_score": self.best_score,
            "can_undo": self.can_undo,
            "start": self._start,
            "answers": self.answers,
        }

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "Journal":
        stored = checked(content, _StoredJournal)
        start, answers = stored["start"], stored["answers"]
        if content["version"] == 1:
            start = start.removeprefix("Deal: a view\n")
            answers = [
                [f"{text} {_BACK}" if text.startswith(_CORRECTIONS) else text for text in answer]
                for answer in answers
            ]
        rules, can_undo = Rules.from_json(content.get("rules")), stored.get("can_undo", False)
        return cls(rules, stored["best_score"], start, answers, can_undo=can_undo)

    def allow_undo(self) -> None:
        self.best_score, self.can_undo = False, True
        self._replay(self.answers)

    def is_won(self) -> bool:
        return bool(self.board and self.board.is_won())

    def add(self, *parts: Step | Back | str) -> None:
        """Record one answer. A refused one changes nothing."""
        try:
            self._apply([str(part) for part in parts])
        except KlondikeError:
            self._replay(self.answers)
            raise

    def add_correction(self, verb: str, first: Card, second: Card) -> None:
        self.add(f"{verb} {first} {second}" + (f" {_REMEMBERING}" if self.can_undo else ""))

    def insert(self, place: int, moves: Iterable[Move | Back]) -> None:
        """Record moves that were played after the first ``place`` answers, and are told only now."""
        answers = self.answers
        if place == len(answers):
            self.add(*moves)
            return
        try:
            self._replay([*answers[:place], [str(move) for move in moves], *answers[place:]])
        except KlondikeError:
            self._replay(answers)
            raise

    def moves_taken_back(self, place: int) -> list[Move]:
        """By the corrections after the first ``place`` answers, the last move first."""
        return [move for number, move in self._taken_back if number >= place]

    def undo(self, count: int) -> list[list[str]]:
        """Take back the last answers, and return them."""
        kept = max(len(self.answers) - count, 0)
        undone = self.answers[kept:]
        self._replay(self.answers[:kept])
        return undone

    def _replay(self, answers: list[list[str]]) -> None:
        self.answers: list[list[str]] = []
        self.joining = Joining(self.rules)
        self._taken_back: list[tuple[int, Move]] = []  # each with the place of its correction
        self._steps: list[Step] = []
        self._root = self._first_board
        self._left: Board | None = None  # the start that the user has gone back beyond
        self.deduced: Card | None = None
        self.board = self._root and self._root.copy()
        self._deduce()
        for answer in answers:
            self._apply(answer)

    def _apply(self, answer: list[str]) -> None:
        for text in answer:
            verb, *names = text.split() or [""]
            if self.board is None:
                self._start_from(self.joining.answer(text))
            elif text in (RESTART, JOIN_AGAIN):
                self._left, self.joining = self.board.root(), Joining(self.rules)
                self._start_from(_board_of(NEW_DEAL, self.rules) if text == RESTART else None)
            elif verb == _BACK and len(names) == 1 and names[0].isdecimal():
                for _ in range(int(names[0])):
                    self.board.pop()
            elif verb in _CORRECTIONS and len(names) >= 2:
                wrong, right = map(Card.parse, names[:2])
                self._check_correction(wrong, right, is_swap=verb == "swap")
                if _REMEMBERING in names:
                    self._root, self._steps = self.board.root(), [*self.board.history]
                self._correct({wrong: right, right: wrong}, goes_back=len(names) > 2)
                self.deduced = wrong if self.deduced == right else self.deduced
            else:
                self._take(Card.parse(text) if len(text) == 2 else self.board.parse_move(text))
            self._deduce()
        self.answers.append(answer)

    def _start_from(self, root: Board | None) -> None:
        if root and self._left:
            _recall(root, self._left)
        self._root, self._steps, self.deduced = root, [], None
        self.board = root and root.copy()

    def _deduce(self) -> None:
        if self.can_undo and self.board and len(self.board.unknown) == 1:
            (self.deduced,) = self.board.unknown
            self.board.reveal(self.deduced, self.deduced)

    def _take(self, step: Step) -> None:
        assert self.board
        if isinstance(step, Move):
            self.board.push(step)
        elif step not in self.board.unknown and step != self.deduced:
            raise InvalidPositionError(
                f"{step} is already {place_of(step, self.board)}; if that one was a slip, "
                f"type fix {step} and the "
                "card that it really is"
            )
        elif step in self.board.unknown:
            self.board.reveal(step)
        self._steps.append(step)

    def _check_correction(self, wrong: Card, right: Card, *, is_swap: bool) -> None:
        assert self.board
        for card in (wrong, right) if is_swap else (wrong,):
            if card in self.board.unknown:
                raise InvalidPositionError(f"{card} has not been typed, so it cannot be the slip")
        if not is_swap and right not in self.board.unknown and right != self.deduced:
            raise InvalidPositionError(
                f"{right} is already {place_of(right, self.board)}; fix that one first, "
                f"or swap {wrong} {right} to exchange the two"
            )

    def _correct(self, exchange: dict[Card, Card], *, goes_back: bool) -> None:
        """Exchange two cards from the start of the game, and leave every card where the user has put it.

        If a move was then illegal, the game starts afresh from the latest position that the rules allow.
        """
        assert self.board and self._root
        played, steps = self.board, self._steps
        if not self._root.unknown.issuperset(exchange):
            self._root = _with_cards_exchanged(self._root, exchange)
        self.board, self._steps = self._root.copy(), []
        with suppress(IllegalMoveError):
            for step in steps:
                self._take(exchange.get(step, step) if isinstance(step, Card) else _renamed(step, exchange))
        legal = len(self.board.history)
        while len(played.history) > legal:
            if not goes_back:
                with suppress(InvalidPositionError):
                    self._root = _with_cards_exchanged(played, exchange)
                    self.board, self._steps = self._root.copy(), []
                    return
            self._taken_back.append((len(self.answers), _renamed(played.pop(), exchange)))


def _board_of(start: str, rules: Rules) -> Board:
    board = Board.from_deck(DECK, rules) if start == NEW_DEAL else read_deal(start, masked=True).copy(rules)
    if start == NEW_DEAL:
        board.unknown = frozenset(DECK)
    board.name = _NAME
    return board


def _recall(earlier: Board, later: Board) -> None:
    """Name the cards of an ``earlier`` position that were known in a ``later`` one, and had not moved."""
    for index in range(len(later.columns)):
        for depth, card in enumerate(later.pile(index)[: len(earlier.base(index))]):
            _recall_one(earlier, earlier.columns[index][depth], card, later)
    if len(earlier.stock_order()) == len(later.stock_order()):
        for place, card in enumerate(later.stock_order()):
            _recall_one(earlier, earlier.stock_order()[place], card, later)


def _recall_one(earlier: Board, stand_in: Card, card: Card, later: Board) -> None:
    if stand_in in earlier.unknown and card not in later.unknown:
        earlier.reveal(card, stand_in)


def _renamed(move: Move, exchange: dict[Card, Card]) -> Move:
    return move._replace(card=exchange.get(move.card, move.card)) if move.card else move


def _with_cards_exchanged(board: Board, exchange: dict[Card, Card]) -> Board:
    def exchanged(cards: Iterable[Card]) -> Sequence[Card]:
        return [exchange.get(card, card) for card in cards]

    if len(exchange.keys() & board.home_cards()) == 1:
        raise InvalidPositionError(
            "a card that was home when the coach joined cannot be changed; start again"
        )
    return Board(
        columns=map(exchanged, board.columns),
        face_down=board.face_down,
        stock=exchanged(board.stock),
        waste=exchanged(board.waste),
        foundations=board.foundations,
        recycles=board.recycles,
        rules=board.rules,
        name=board.name,
        unknown=exchanged(board.unknown),
    )
