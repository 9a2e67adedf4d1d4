"""The steps of a file of moves, and how a typed one is played and its remarks are checked."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from klondike.errors import IllegalMoveError
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.moves import COLUMNS, DRAW, WASTE
from klondike.model.typed_moves import Instruction


class Step(NamedTuple):
    """One instruction of a file. ``place`` names it in messages.

    ``play`` pushes its moves. It may return a complaint, which counts only if no later move is illegal.
    """

    place: str
    play: Callable[[Board], str | None]
    moves: int = 1


def typed_step(instruction: Instruction, number: int, line: int | None = None) -> Step:
    place = f"move {number} ({instruction})" + ("" if line is None else f" on line {line}")
    return Step(place, functools.partial(play_instruction, instruction), instruction.times)


def play_instruction(instruction: Instruction, board: Board) -> str | None:
    """Push a typed move, name the unknown cards that it shows, and hold it to its remarks.

    A wrong card after "shows" is only returned as a complaint: it comes of another draw or another deal,
    and the illegal move that follows says so better.
    """
    waste_before = len(board.waste)
    move = board.interpret(instruction)
    to_be_seen = min(instruction.times * board.rules.draw, len(board.stock)) if move == DRAW else 1
    named = instruction.turns_up or instruction.shows
    names = [*[None] * (to_be_seen - len(named)), *named]
    for _ in range(instruction.times):
        board.push(move)
        if board.unknown:
            for place, card in enumerate(names):
                # Naming a card moves the stand-ins, so look again each time.
                shown = _cards_shown(board, waste_before)[place : place + 1]
                if card and shown and shown[0] in board.unknown:
                    board.reveal(card, shown[0])
            if board.unnamed():
                return None
    in_view = _cards_shown(board, waste_before) if named or move == DRAW else []
    if move == DRAW:
        count = len(in_view)
    else:
        column = board.columns[COLUMNS.index(move.target)] if move.target in COLUMNS else None
        count = len(column) - column.index(move.card) if column and move.card else 1
    if instruction.card_count not in (None, count):
        raise IllegalMoveError(f"it moves {count}, not {instruction.card_count} cards")
    if complaint := _contradiction("turns up", instruction.turns_up, in_view):
        raise IllegalMoveError(complaint)
    return _contradiction("shows", instruction.shows, in_view)


def card_turned_up(board: Board) -> Card | None:
    """The face-down card that the last move uncovered, if it did."""
    if not board.history or (source := board.history[-1].source) not in COLUMNS:
        return None
    index = COLUMNS.index(source)
    before = board.after(len(board.history) - 1)
    return board.columns[index][-1] if before.face_down[index] > board.face_down[index] else None


def _cards_shown(board: Board, waste_before: int) -> list[Card]:
    """The cards that the last move, or the draws since the waste had this size, brought into view."""
    move = board.history[-1]
    if move == DRAW:
        return board.waste[waste_before:]
    if move.source == WASTE:
        return board.waste[-1:]
    return [card] if (card := card_turned_up(board)) else []


def _contradiction(verb: str, claimed: tuple[Card, ...], in_view: list[Card]) -> str | None:
    actual = in_view[-len(claimed) :]
    if not claimed or list(claimed) == actual:
        return None
    return f"it {verb} {' '.join(map(str, actual)) or 'no card'}, not {' '.join(map(str, claimed))}"
