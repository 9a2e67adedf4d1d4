"""Words the fair player's plan, naming no card that the person has not seen."""

from collections.abc import Callable, Iterator
from itertools import groupby

from klondike.game.wording import spoken_move
from klondike.model.board import Board
from klondike.model.moves import COLUMNS, DRAW, FOUNDATION, WASTE, Move
from klondike.model.vegas import in_dollars, vegas_score
from klondike.players import Advice
from klondike.text import counted

_MAX_STEPS_TO_A_WIN = 8


def fair_hint_texts(
    board: Board, advice: Advice, for_score: bool, move_text: Callable[[Move], str]
) -> list[str]:
    """The outlook, the plan and what it assumes; then ever shorter forms, for a crowded screen."""
    if for_score:
        dollars = in_dollars(round(vegas_score(advice.mean_home)))
        outlook = f"about {advice.mean_home:.1f} cards home, {dollars}"
    elif advice.chance:
        outlook = f"about {advice.chance:.0%} to win"
    else:
        outlook = f"no win in sight, about {advice.mean_home:.0f} cards home"
    hints = [f"Fair hint ({outlook}): {plan}." for plan in plan_texts(board, advice.moves, move_text)]
    return [f"{hints[0]} {_assumption(board)}", *hints]


def plan_texts(board: Board, moves: list[Move], move_text: Callable[[Move], str]) -> list[str]:
    """Such as "draw 7 times, then the waste's card to column 1", and then the same cut ever shorter.

    The first is whole, unless it is a long way to a win.
    """
    ahead = board.copy()
    steps = list(_steps(ahead, moves, move_text))
    most, goal = (_MAX_STEPS_TO_A_WIN, " to the win") if ahead.is_won() else (len(steps), "")
    texts = []
    for shown in range(min(most, len(steps)), 0, -1):
        rest = [counted(len(steps) - shown, "more step") + goal] if steps[shown:] else []
        texts.append(", then ".join(steps[:shown] + rest))
    return texts


def _steps(board: Board, moves: list[Move], move_text: Callable[[Move], str]) -> Iterator[str]:
    """Play ``moves`` on ``board``, and word each, with a series of draws as one step."""
    unseen = set() if board.recycles else set(board.stock)
    for move, repeats in groupby(moves):
        times = len(list(repeats))
        if move == DRAW and times > 1:
            yield f"draw {times} times"
        elif move.card in unseen:
            yield spoken_move(move, _card_by_place(board, move))
        else:
            yield move_text(move)
        for _ in range(times):
            board.push(move)


def _card_by_place(board: Board, move: Move) -> str:
    if move.source == WASTE:
        return "the waste's card"
    if move.source == FOUNDATION:
        return "the card from the stock back off its foundation"
    index = COLUMNS.index(str(move.source))
    column = board.columns[index]
    assert move.card
    count = len(column) - column.index(move.card)
    return f"the top {'card' if count == 1 else f'{count} cards'} of column {index + 1}"


def _assumption(board: Board) -> str:
    if board.rules.passes is not None:
        return "It assumes that you remember the cards drawn, and sees no others"
    if board.stock and not board.recycles:
        return "It sees no face-down card in the columns, but assumes that you know the whole stock's order"
    return "It sees no face-down card, and assumes that you remember the stock's order"
