"""What the coach prints of a game: the table, the advice, and the question about a card."""

import textwrap

from klondike.coach.plans import LOOK_AT_THE_STOCK, Plan
from klondike.model.board import Board
from klondike.model.moves import COLUMNS, DRAW, FOUNDATION, WASTE, Move
from klondike.notation.move_text import numbered_moves, steps_of
from klondike.text import counted

_WIDTH = 100


def question_about(board: Board) -> str:
    """Ask for the cards that are showing and have no name yet."""
    piles = [pile for pile, _ in board.unnamed()]
    if piles[0] != WASTE:
        if len(piles) == 1:
            return f"The face-up card in {piles[0]}"
        if COLUMNS.index(piles[0]) + len(piles) > COLUMNS.index(piles[-1]):
            return f"The {len(piles)} face-up cards, from {piles[0]} on the left to {piles[-1]}"
        return f"The face-up cards in {', '.join(piles)}"
    left = f" ({len(board.stock)} more in the stock)" if board.rules.passes is None else ""
    return ("The card drawn" if len(piles) == 1 else f"The {len(piles)} cards drawn, top card last") + left


def table_lines(board: Board) -> list[str]:
    """The board as its file has it, so that the order of the stock can be checked too."""
    return [
        line
        for line in str(board).splitlines()
        if line and not line.startswith(("Deal:", "Rules:", "Next draw:"))
    ]


def show_table_and_plan(board: Board, plan: Plan) -> None:
    if plan == LOOK_AT_THE_STOCK:
        if not board.history or board.history[-1] != DRAW:
            print("", *table_lines(board), sep="\n")
            print(
                "First turn through the stock, playing nothing. Type the cards as they come, "
                "as many to a line as you like."
            )
        print("Draw.")
        return
    print("", *table_lines(board), "", sep="\n")
    show_plan(board, plan)


def show_plan(board: Board, plan: Plan) -> None:
    if not plan.moves:
        print(*(textwrap.fill(paragraph, _WIDTH) for paragraph in plan.remark.splitlines()), sep="\n")
        return
    steps = numbered_moves(plan.start_on(board), plan.moves, first=2 if plan.back else 1)
    if plan.back:
        steps.insert(0, f"{1:>{steps[0].index('.')}}. {_going_back(board, plan)}")
    print(f"Play ({plan.remark}):", *(f"  {step}" for step in steps), sep="\n")


def _going_back(board: Board, plan: Plan) -> str:
    """With a landmark, since apps differ in what one undo takes back."""
    undo = "undo" if plan.back == 1 else f"undo {plan.back} times"
    if plan.restarts:
        return f"{'restart':<28} (the same deal; or {undo})"
    _, card, source, _ = board.history[-plan.back]
    if card:
        where = {WASTE: "on the waste", FOUNDATION: "on its foundation"}.get(source or "", f"in {source}")
        return f"{undo:<28} (until {card} is {where} again)"
    start = plan.start_on(board)
    landmark = f"the waste shows {start.waste[-1]}" if start.waste else "the waste is empty"
    if last := next((move for move in board.history[-plan.back :] if move.card), None):
        place = "its foundation" if last.target == FOUNDATION else last.target
        landmark = f"{last.card} has left {place} and {landmark}"
    return f"{undo:<28} (until {landmark})"


def tell_to_take_back(moves: list[Move]) -> None:
    if not moves:
        return
    print("With the right cards, a move that you played is not legal. Take these back on your table:")
    for step in steps_of(moves):
        kind, card, source, target = step[0]
        print(f"  {card} from {target} back to {source}" if card else f"  {counted(len(step), kind)}")
