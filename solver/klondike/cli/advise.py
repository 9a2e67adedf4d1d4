"""``klondike advise``: rank the next moves without looking at a face-down card."""

import json
import re

import click

from klondike.board import Board
from klondike.cli.deal_argument import DEAL_HELP, after_option, deal_argument, load_masked_board
from klondike.cli.options import RuleFlags, json_option, rule_options
from klondike.notation.move_text import numbered_moves
from klondike.players import Advice, advise
from klondike.version import __version__

ASSUMPTION = (
    "The chances assume that the face-down cards lie at random, that the order of the stock is known, "
    "and that the expert player goes on from there, without undo."
)
_CHOICES_SHOWN = 5
_TURNED_CARD = re.compile(r"turns up \w\w\b")


@click.command("advise", epilog=DEAL_HELP)
@deal_argument
@after_option
@rule_options
@json_option
def command(deal_text: str, after: str | None, rule_flags: RuleFlags, as_json: bool) -> None:
    """Rank the next moves by their chance of winning, without looking at face-down cards.

    Each choice runs up to the next card turned up; ask again once you have seen it. A file may give
    face-down tableau cards as ?? or ##. The stock must be given in full, as one pass shows it.
    """
    board = load_masked_board(deal_text, rule_flags, after)
    ranking = advise(board)
    if as_json:
        click.echo(json.dumps(_as_json(board, ranking), indent=2))
    else:
        click.echo("\n".join([f"Deal: {board.name}", f"Rules: {board.rules}", *_as_text(board, ranking)]))


def _as_json(board: Board, ranking: list[Advice]) -> dict[str, object]:
    return {
        "advice": [
            {"chance": round(chance, 4), "moves": [move.to_json() for move in moves]}
            for moves, chance in ranking
        ],
        "assumes": ASSUMPTION,
        "won": board.is_won(),
        "deal": board.name,
        "rules": board.rules.to_json(),
        "version": __version__,
    }


def _as_text(board: Board, ranking: list[Advice]) -> list[str]:
    if board.is_won():
        return ["The game is won."]
    if not ranking:
        goal = "turn up another card" if any(board.face_down) else "win"
        return [f"No way was found to {goal}. The game looks lost."]
    if not any(board.face_down):
        return ["No card is face down, and these moves win:", *_steps(board, ranking[0])]
    lines = []
    for place, advice in enumerate(ranking[:_CHOICES_SHOWN], 1):
        lines += ["", f"Choice {place}: {_percent(advice.chance)} chance of winning", *_steps(board, advice)]
    if left_out := len(ranking[_CHOICES_SHOWN:]):
        lines += ["", f"--json lists {left_out} more, none of them better."]
    return [*lines, "", ASSUMPTION]


def _steps(board: Board, advice: Advice) -> list[str]:
    """The card that the last step turns up is a secret, or a stand-in for ``??``."""
    return ["  " + _TURNED_CARD.sub("turns up a card", step) for step in numbered_moves(board, advice.moves)]


def _percent(chance: float) -> str:
    """An estimate is no proof, so it is never shown as 0% or 100%."""
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"
