"""All that the user has told the coach. The position follows from it, so any answer can be taken back."""

from collections.abc import Iterable, Sequence
from typing import Any

from klondike.board import Board
from klondike.cards import DECK, Card
from klondike.coach.joining import Joining
from klondike.coach.typed_cards import place_of
from klondike.deals.deal_files import read_deal
from klondike.errors import InvalidPositionError, KlondikeError
from klondike.game.storage import field, list_field
from klondike.moves import Move
from klondike.rules import Rules

NEW_DEAL = "new"  # how a game starts, if not from a board's text
JOINED = "joined"
_NAME = "coach"

Step = Card | Move  # a card that has come into view, or a move played


class Journal:
    """A game as a ``start`` and a list of answers, each a list of texts.

    A text is a card that was seen (``7H``), a move (``7H t3``), a correction (``fix 7H 8H``, ``swap 7H 8H``)
    or, while joining, what was typed. ``board`` is ``None`` until a joined game is set up.
    """

    def __init__(self, rules: Rules, best_score: bool, start: str, answers: Iterable[list[str]] = ()) -> None:
        self.rules, self.best_score, self._start = rules, best_score, start
        self._replay(list(answers))

    def to_json(self) -> dict[str, Any]:
        return {
            "rules": self.rules.to_stored_json(),
            "best_score": self.best_score,
            "start": self._start,
            "answers": self.answers,
        }

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "Journal":
        answers = [
            list_field({"answer": texts}, "answer", str) for texts in list_field(content, "answers", list)
        ]
        rules = Rules.from_json(field(content, "rules", dict))
        return cls(rules, field(content, "best_score", bool), field(content, "start", str), answers)

    def add(self, *parts: Step | str) -> None:
        """Record one answer. A refused one changes nothing."""
        try:
            self._apply([str(part) for part in parts])
        except KlondikeError:
            self._replay(self.answers)
            raise

    def undo(self, count: int) -> list[list[str]]:
        """Take back the last answers, and return them."""
        kept = max(len(self.answers) - count, 0)
        undone = self.answers[kept:]
        self._replay(self.answers[:kept])
        return undone

    def _replay(self, answers: list[list[str]]) -> None:
        self.answers: list[list[str]] = []
        self.joining = Joining(self.rules)
        self.first_move_lost: Move | None = None  # to the last answer, if that was a correction
        self._steps: list[Step] = []
        self._root = None if self._start == JOINED else _board_of(self._start, self.rules)
        self.board = self._root and self._root.copy()
        for answer in answers:
            self._apply(answer)

    def _apply(self, answer: list[str]) -> None:
        self.first_move_lost = None
        for text in answer:
            verb, *names = text.split() or [""]
            if self.board is None:
                self._root = self.joining.answer(text)
                self.board = self._root and self._root.copy()
            elif verb in ("fix", "swap") and len(names) == 2:
                self._correct(Card.parse(names[0]), Card.parse(names[1]), is_swap=verb == "swap")
            else:
                self._take(Card.parse(text) if len(text) == 2 else self.board.parse_move(text))
        self.answers.append(answer)

    def _take(self, step: Step) -> None:
        assert self.board
        if isinstance(step, Move):
            self.board.push(step)
        elif step not in self.board.unknown:
            raise InvalidPositionError(
                f"{step} is already {place_of(step, self.board)}; if that one was a slip, "
                f"type fix {step} and the "
                "card that it really is"
            )
        else:
            self.board.reveal(step)
        self._steps.append(step)

    def _correct(self, wrong: Card, right: Card, *, is_swap: bool) -> None:
        """Put one card for another from the start. The game stops at the first move that is then illegal."""
        assert self.board and self._root
        for card in (wrong, right) if is_swap else (wrong,):
            if card in self.board.unknown:
                raise InvalidPositionError(f"{card} has not been typed, so it cannot be the slip")
        if not is_swap and right not in self.board.unknown:
            raise InvalidPositionError(
                f"{right} is already {place_of(right, self.board)}; swap {wrong} {right} exchanges the two"
            )
        exchange = {wrong: right, right: wrong}
        steps = [_exchanged(step, exchange) for step in self._steps]
        if not self._root.unknown.issuperset(exchange):
            self._root = _with_cards_exchanged(self._root, exchange)
        self.board, self._steps = self._root.copy(), []
        for step in steps:
            try:
                self._take(step)
            except KlondikeError:
                if isinstance(step, Card):
                    raise
                self.first_move_lost = step
                return


def _board_of(start: str, rules: Rules) -> Board:
    board = Board.from_deck(DECK, rules) if start == NEW_DEAL else read_deal(start, masked=True).copy(rules)
    if start == NEW_DEAL:
        board.unknown = frozenset(DECK)
    board.name = _NAME
    return board


def _exchanged(step: Step, exchange: dict[Card, Card]) -> Step:
    if isinstance(step, Card):
        return exchange.get(step, step)
    return step._replace(card=exchange.get(step.card, step.card)) if step.card else step


def _with_cards_exchanged(board: Board, exchange: dict[Card, Card]) -> Board:
    def exchanged(cards: Iterable[Card]) -> Sequence[Card]:
        return [exchange.get(card, card) for card in cards]

    if any(card in board.home_cards() for card in exchange):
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
