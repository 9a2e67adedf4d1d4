"""``klondike advise``: rank the next moves without looking at a face-down card."""

import json

import click

from klondike.cli.deal_argument import DEAL_HELP, after_option, deal_argument, load_masked_board
from klondike.cli.options import RuleFlags, json_option, rule_options
from klondike.model.board import Board
from klondike.notation.move_text import numbered_moves
from klondike.players import Advice, advise, assumption
from klondike.text import printable
from klondike.version import __version__

_CHOICES_SHOWN = 5


@click.command("advise", epilog=DEAL_HELP)
@deal_argument
@after_option
@click.option("--best-score", is_flag=True, help="Aim at the most cards home, as in Vegas, and not at a win.")
@rule_options
@json_option
def command(
    deal_text: str, after: str | None, best_score: bool, rule_flags: RuleFlags, as_json: bool
) -> None:
    """Rank the next moves by their chance of winning, without looking at an unseen card.

    Each choice runs up to the next card that shows; ask again once you have seen it. A file may give
    unseen cards as ?? or ##. With unlimited passes the stock counts as seen, since one pass shows it.
    """
    board = load_masked_board(deal_text, rule_flags, after)
    ranking = advise(board, best_score=best_score)
    if as_json:
        click.echo(json.dumps(_as_json(board, ranking), indent=2))
    else:
        heading = [f"Deal: {printable(board.name)}", f"Rules: {board.rules}"]
        click.echo("\n".join([*heading, *_as_text(Board.from_view(board.view()), ranking, best_score)]))


def _as_json(board: Board, ranking: list[Advice]) -> dict[str, object]:
    return {
        "advice": [
            {
                "chance": round(advice.chance, 4),
                "moves": [move.to_json() for move in advice.moves],
                "mean_home": round(advice.mean_home, 2),
            }
            for advice in ranking
        ],
        "assumes": assumption(board.rules),
        "won": board.is_won(),
        "deal": board.name,
        "rules": board.rules.to_json(),
        "version": __version__,
    }


def _as_text(board: Board, ranking: list[Advice], best_score: bool) -> list[str]:
    """``board`` has only stand-ins for the unseen cards."""
    if board.is_won():
        return ["The game is won."]
    if not ranking:
        if best_score:
            return [f"No way was found to bring more than these {len(board.home_cards())} cards home."]
        goal = "turn up another card" if any(board.face_down) else "win"
        return [f"No way was found to {goal}. The game looks lost."]
    if not board.unknown and ranking[0].chance == 1:
        return ["No card is face down, and these moves win:", *_steps(board, ranking[0])]
    lines = []
    if board.rules.passes is None and not board.unknown.isdisjoint(board.stock):
        lines += ["", "With unlimited passes a look through the stock is free, so take that first."]
    for place, advice in enumerate(ranking[:_CHOICES_SHOWN], 1):
        worth = f"{_percent(advice.chance)} chance of winning"
        if best_score:
            worth = f"{advice.mean_home:.1f} cards home on average, {worth}"
        lines += ["", f"Choice {place}: {worth}", *_steps(board, advice)]
    if left_out := len(ranking[_CHOICES_SHOWN:]):
        lines += ["", f"--json lists {left_out} more, none of them better."]
    return [*lines, "", assumption(board.rules)]


def _steps(board: Board, advice: Advice) -> list[str]:
    return ["  " + step for step in numbered_moves(board, advice.moves)]


def _percent(chance: float) -> str:
    """An estimate is no proof, so it is never shown as 0% or 100%."""
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"
