"""Moves in words: as people type them, and as solutions show them."""

import itertools
import re
from collections.abc import Iterable
from typing import NamedTuple

from klondike.board import Board
from klondike.cards import Card
from klondike.errors import IllegalMoveError, UnreadableError
from klondike.moves import COLUMNS, DRAW, FOUNDATION, RECYCLE, WASTE, Move
from klondike.notation.formats.card_lines import CARD_PATTERN
from klondike.notation.text_files import plain
from klondike.quoting import quoted

MAX_MOVE_LENGTH = 200  # characters, remarks included

PILE_NAMES = {
    **{name: name for name in COLUMNS},
    **{name[1]: name for name in COLUMNS},
    **dict.fromkeys(["f", "f1", "f2", "f3", "f4", FOUNDATION, "foundations"], FOUNDATION),
    **dict.fromkeys(["w", WASTE], WASTE),
}
_STEP_NUMBER = re.compile(
    r"[0-9]{1,6}(?:[.):]\s*|[\s,;]+(?=[A-Za-z]{4}|" + CARD_PATTERN + "))", re.IGNORECASE
)
_REMARK = re.compile(r"\([^()]*\)")
_SEPARATOR = re.compile(r"[\s,;:>→\"'-]+")
_FILLERS = frozenset({"move", "from", "to", "on", "onto", "the"})
_CARD = re.compile(CARD_PATTERN, re.IGNORECASE | re.ASCII)
_DRAWS = re.compile(r"draw (?:[x×*] ?([0-9]{1,2})|([0-9]{1,2}) ?(?:x|×|times?))")
_HOW_TO_WRITE = "write draw, recycle, or a card and where it goes, as in '7H t3' or 'AS foundation'"


class Instruction(NamedTuple):
    """A move as written. It may leave out its source, and name the card to land on for its target."""

    move: Move
    onto: Card | None = None
    times: int = 1

    def move_on(self, board: Board) -> Move:
        """The move that this means on ``board``, whose ``push`` judges it."""
        move = self.move
        if move.card is None:
            return move
        found = board.move_of(move.card, move.target or _pile_topped_by(self.onto, move.card, board))
        return found._replace(source=move.source or found.source)


def parse_move(text: str, board: Board) -> Move:
    """One typed move: ``draw``, ``recycle``, or a card and where it goes.

    >>> import klondike
    >>> parse_move("a♥ f", klondike.deal(22))
    Move(kind='card', card=Card(rank=1, suit='H'), source='t5', target='foundation')
    """
    instruction = parse_instruction(plain(text))
    if instruction.times != 1:
        raise UnreadableError(f"{quoted(text)} is several moves; give one at a time")
    return instruction.move_on(board)


def parse_instruction(text: str) -> Instruction:
    """A line of plain text. A step number before the move, and remarks in brackets, are passed over."""
    words = _words_of(text) if len(text) <= MAX_MOVE_LENGTH else []
    phrase = " ".join(words)
    if phrase in ("draw", "d"):
        return Instruction(DRAW)
    if phrase == "recycle":
        return Instruction(RECYCLE)
    if (draws := _DRAWS.fullmatch(phrase)) and (times := int(draws[1] or draws[2])):
        return Instruction(DRAW, times=times)
    if count := re.fullmatch("draw ([1-9][0-9]?)", phrase):
        raise UnreadableError(
            f"{quoted(text)} could count cards or draws; "
            f"write 'draw' for one draw, or 'draw {count[1]} times'"
        )
    if len(words) in (2, 3) and _CARD.fullmatch(words[0]) and all(word in PILE_NAMES for word in words[1:-1]):
        source = PILE_NAMES[words[1]] if len(words) == 3 else None
        move = Move("card", Card.parse(words[0]), source, PILE_NAMES.get(words[-1]))
        if move.target:
            return Instruction(move)
        if _CARD.fullmatch(words[-1]):
            return Instruction(move, onto=Card.parse(words[-1]))
        raise UnreadableError(f"{quoted(text)} is not a move: a card goes to foundation or to t1 to t7")
    raise UnreadableError(f"{quoted(text)} is not a move; {_HOW_TO_WRITE}")


def numbered_moves(board: Board, moves: Iterable[Move]) -> list[str]:
    """A line a step, saying what a person with real cards should then see. A run of draws is one step.

    >>> import klondike
    >>> board = klondike.deal(22)
    >>> print(*numbered_moves(board, [parse_move("AH f", board), DRAW, DRAW]), sep="\\n")
    1. AH from t5 to foundation     (turns up 8C)
    2. draw 2 times                 (shows 7D)
    """
    board = board.copy()
    steps = []
    for is_draw, group in itertools.groupby(moves, key=lambda move: move == DRAW):
        if is_draw:
            steps.append(_play_draws(board, len(list(group))))
        else:
            steps.extend(_play_move(board, move) for move in group)
    width = len(str(len(steps)))
    return [
        f"{number:>{width}}. " + (f"{action:<28} ({remark})" if remark else action)
        for number, (action, remark) in enumerate(steps, 1)
    ]


def _words_of(text: str) -> list[str]:
    text = _REMARK.sub(" ", text).strip().rstrip(".")
    if number := _STEP_NUMBER.match(text):
        text = text[number.end() :]
    text = re.sub(r"\b(?:t|tableau|column) ?(?=[0-9])", "t", text.lower())
    return [word for word in _SEPARATOR.split(text) if word and word not in _FILLERS]


def _pile_topped_by(onto: Card | None, card: Card, board: Board) -> str:
    for name, column in zip(COLUMNS, board.columns, strict=True):
        if column and column[-1] == onto:
            return name
    if onto and onto.suit == card.suit and onto.rank == board.foundations[onto.suit]:
        return FOUNDATION
    raise IllegalMoveError(f"{card} cannot go on {onto}, which is not the last card of a column")


def _play_draws(board: Board, times: int) -> tuple[str, str]:
    for _ in range(times):
        board.push(DRAW)
    return "draw" if times == 1 else f"draw {times} times", f"shows {board.waste[-1]}"


def _play_move(board: Board, move: Move) -> tuple[str, str]:
    face_down = sum(board.face_down)
    board.push(move)
    if move.card is None:
        return "recycle", "turn the waste over"
    remarks = []
    if move.target in COLUMNS:
        column = board.columns[COLUMNS.index(move.target)]
        place = column.index(move.card)
        if carried := len(column) - place - 1:
            remarks.append(f"with the {'card' if carried == 1 else f'{carried} cards'} on it")
        remarks.append(f"onto {column[place - 1]}" if place else "into the empty column")
    if sum(board.face_down) < face_down and move.source:
        remarks.append(f"turns up {board.columns[COLUMNS.index(move.source)][-1]}")
    return f"{move.card} from {move.source} to {move.target}", ", ".join(remarks)
