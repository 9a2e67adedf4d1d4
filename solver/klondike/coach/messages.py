"""What the coach prints of a game: the table, the advice, and the question about a card."""

from klondike.coach.plans import Plan, is_turning_through_the_stock
from klondike.model.board import Board
from klondike.model.moves import DRAW, WASTE, Move
from klondike.notation.move_text import numbered_moves, steps_of
from klondike.text import counted


def question_about(board: Board) -> str:
    """Ask for the cards that are showing and have no name yet."""
    piles = [pile for pile, _ in board.unnamed()]
    if piles[0] != WASTE:
        if len(piles) > 1:
            return f"The {len(piles)} face-up cards, from {piles[0]} on the left to {piles[-1]}"
        return f"The face-up card in {piles[0]}"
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
    if is_turning_through_the_stock(board):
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
    if plan.moves:
        print(f"Play ({plan.worth}):")
        print(*(f"  {step}" for step in numbered_moves(board, plan.moves)), sep="\n")
    else:
        print(
            f"No way forward was found. The game ends with {counted(len(board.home_cards()), 'card')} home."
        )


def tell_to_take_back(moves: list[Move]) -> None:
    if not moves:
        return
    print("With the right cards, a move that you played is not legal. Take these back on your table:")
    for step in steps_of(moves):
        kind, card, source, target = step[0]
        print(f"  {card} from {target} back to {source}" if card else f"  {counted(len(step), kind)}")
