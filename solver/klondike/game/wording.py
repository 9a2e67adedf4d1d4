"""Text that both the line mode and the full screen show."""

from collections.abc import Iterable, Sequence

from klondike.game.game import Game, Mark
from klondike.game.scoring import Scoring
from klondike.model.moves import COLUMNS, DRAW, FOUNDATION, RECYCLE, Move, solution_length
from klondike.model.rules import Rules
from klondike.text import counted

PEEKS = "sees face-down cards"
LOOKING = "Looking for a winnable deal..."

_BUILDS = {"alternate": "in alternating colours", "any-suit": "in any suit", "same-suit": "in one suit"}
_SPACES = {
    "kings": "Only a king, or a run that starts with one, enters",
    "any": "Any card or run may enter",
    "none": "Nothing may enter",
}
_SCORING = {
    Scoring.STANDARD: "Scoring: 10 for a card to a foundation, 5 from the waste to a column, 5 for a card "
    "turned up, -15 back from a foundation. Turning the waste over costs 100 at draw 1, and otherwise 20 "
    "after the third time. A win of over 30 seconds earns 700,000 / seconds.",
    Scoring.VEGAS: "Vegas scoring: a deal costs $52, and each card on a foundation pays $5.",
    Scoring.NONE: "This game is not scored.",
}


def rules_paragraphs(rules: Rules, scoring: Scoring) -> list[str]:
    passes = {None: "as often as you like", 1: "only once"}.get(rules.passes, f"{rules.passes} times")
    return [
        "Build the four foundations up by suit, from ace to king.",
        f"Build the columns down {_BUILDS[rules.build]}. Any part of a face-up run may move. "
        f"{_SPACES[rules.spaces]} an empty column.",
        f"Draw {counted(rules.draw, 'card')} at a time from the stock, and play the top card of the waste. "
        f"You may go through the stock {passes}.",
        f"A card {'may' if rules.worry_back else 'may not'} come back from a foundation.",
        _SCORING[scoring],
    ]


def clock_time(seconds: int) -> str:
    """
    >>> clock_time(75), clock_time(3675)
    ('1:15', '1:01:15')
    """
    hours, rest = divmod(seconds, 3600)
    return f"{hours}:{rest // 60:02}:{rest % 60:02}" if hours else f"{rest // 60}:{rest % 60:02}"


def spoken_move(move: Move, card: str | None = None) -> str:
    """``card`` is what to call the card, in place of its name."""
    if move == DRAW:
        return "draw"
    if move == RECYCLE:
        return "turn the waste over"
    if move.target == FOUNDATION:
        return f"{card or move.card} to its foundation"
    return f"{card or move.card} to column {COLUMNS.index(str(move.target)) + 1}"


def victory(game: Game) -> str:
    score = "" if game.score is None else f", score {game.scoring.show(game.score)}"
    marks = f" (with {help_taken(game.marks)})" if game.marks else ""
    won = f"You won in {clock_time(game.seconds)}: {counted(game.move_count, 'move')}{score}{marks}."
    if game.scoring is Scoring.VEGAS and Mark.SOLVER in game.marks:
        return f"{won} Your total leaves out wins with the solver's help."
    return won


def earlier_game_warning(game: Game) -> str:
    return f"A move here gives up your saved game (deal {game.title}); --resume keeps it."


def help_taken(marks: Iterable[Mark]) -> str:
    return ", ".join(sorted(marks))


def game_over(is_from_the_start: bool) -> str:
    if is_from_the_start:
        return "This deal is blocked from the start: no move can turn up a card or add to the foundations."
    return "Game over: no move can turn up a card or add to the foundations."


def numbered_move(history: Sequence[Move], text: str) -> str:
    """The last move of ``history``, worded as ``text``, by the number that the game's counter gives it.

    >>> numbered_move([DRAW, RECYCLE], "recycle"), numbered_move([DRAW, RECYCLE, DRAW], "draw")
    ('the recycle after move 1', 'move 2, draw')
    """
    number = solution_length(history)
    return f"the recycle after move {number}" if history[-1] == RECYCLE else f"move {number}, {text}"
