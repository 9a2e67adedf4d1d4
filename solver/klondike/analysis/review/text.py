"""A review in words, with a small chart. Moves are numbered as the game's counter numbers them."""

import textwrap

from klondike.analysis.review.findings import Mistake, Review, Stretch
from klondike.analysis.review.judge import MIN_COST, MIN_VEGAS_COST, has_unseen_free_stock
from klondike.model.cards import DECK
from klondike.model.moves import DRAW, RECYCLE, Move, solution_length
from klondike.model.vegas import in_dollars, vegas_score
from klondike.model.verdict import Verdict
from klondike.notation.move_text import steps_of

BLOCKS = " ▁▂▃▄▅▆▇█"
ASCII_BLOCKS = " .:#"
WIDTH = 76
_MAX_CHART_COLUMNS = 60
_CHART_MARGIN = 7  # for the labels
_CHART_ROWS = 5
_MAX_STEPS_SHOWN = 40
_TURNS_SHOWN = 3


def review_lines(review: Review, blocks: str = BLOCKS, width: int = WIDTH) -> list[str]:
    """The whole review. The chart is drawn with ``blocks``, from empty to full."""
    lines = _wrapped(_summary(review), width)
    if review.lines:
        lines += ["", *chart_lines(review, blocks, width)]
    lines += ["", f"Mistakes: {len(review.mistakes) or 'none'}"]
    for mistake in review.mistakes:
        lines += [f"  {line}" for line in mistake_lines(review, mistake, width)]
    if has_unseen_free_stock(review.board):
        lines += _wrapped(
            "No choice was judged: a look through the stock is free, and it was not finished.", width, "  "
        )
    lines += ["", f"Luck: {_change(review, review.luck)}", *_luck_lines(review)]
    return [*lines, "", "In hindsight, with every card known:", *_wrapped(_hindsight(review), width, "  ")]


def mistake_lines(review: Review, mistake: Mistake, width: int = WIDTH) -> list[str]:
    line = next(line for line in review.lines if line.number == mistake.number)
    fall = f"{worth_text(review, line.before)} to {worth_text(review, line.after)}"
    cost = _change(review, mistake.cost).lstrip("+")
    return [
        f"{_span(review, line).capitalize()} cost {cost}, from {fall}",
        *_wrapped(_in_brief(mistake.played), width, "  played: "),
        *_wrapped(_in_brief(mistake.better), width, "  better: "),
    ]


def chart_lines(review: Review, blocks: str, width: int) -> list[str]:
    """The worth move by move, with a mark under the start of each mistake."""
    worths, columns = _worth_by_move(review), min(_MAX_CHART_COLUMNS, width - _CHART_MARGIN)
    low, high = (vegas_score(0), max(*worths, 0.0)) if review.best_score else (0.0, 1.0)
    moves = [column * len(worths) // columns for column in range(columns)]
    moves[-1] = len(worths) - 1
    steps = len(blocks) - 1
    heights = [round((worths[move] - low) / (high - low) * _CHART_ROWS * steps) for move in moves]
    top, bottom = (in_dollars(round(high)), in_dollars(round(low))) if review.best_score else ("100%", "0%")
    rows = [f"{measure_name(review)}, move by move{' (^ marks a mistake)' * bool(review.mistakes)}"]
    for row in reversed(range(_CHART_ROWS)):
        label = {_CHART_ROWS - 1: top, 0: bottom}.get(row, "")
        bars = "".join(blocks[min(max(height - row * steps, 0), steps)] for height in heights)
        rows.append(f"{label:>5} |{bars}".rstrip())
    starts = [review.counter_at(mistake.number) for mistake in review.mistakes]
    marked = {min(start * columns // len(worths), columns - 1) for start in starts}
    axis = "".join("^" if column in marked else "-" for column in range(columns))
    return [*rows, f"{'':5} +{axis}", f"{'move':>5}  0{len(worths) - 1:>{columns - 1}}"]


def measure_name(review: Review) -> str:
    return "Mean Vegas score" if review.best_score else "Chance of winning"


def worth_text(review: Review, worth: float) -> str:
    if review.best_score:
        return in_dollars(round(worth))
    return "under 1%" if 0 < worth < 0.01 else "over 99%" if 0.99 < worth < 1 else f"{worth:.0%}"


def _worth_by_move(review: Review) -> list[float]:
    """At the start, and after each move that the counter counts."""
    worths = [review.start] * review.counter_at(review.lines[0].number)
    for line in review.lines:
        worths += [line.after] * solution_length(line.played)
        worths[-1] = line.after + line.luck
    return worths


def _summary(review: Review) -> str:
    board = review.board
    length, home = solution_length(board.history), len(board.home_cards())
    moves = f"{length} move{'s' * (length != 1)}"
    result = (
        f"Won in {moves}."
        if board.is_won()
        else f"Stopped after {moves}, with {home} of {len(DECK)} cards home."
    )
    costs = sum(mistake.cost for mistake in review.mistakes)
    ending = "at the end" if review.is_complete else "where the review was stopped"
    return (
        f"{result} {measure_name(review)}: {worth_text(review, review.start)} at the start, and "
        f"{worth_text(review, review.end)} {ending}. In between: luck {_change(review, review.luck)}, "
        f"mistakes {_change(review, -costs)}, "
        f"choices too close to call {_change(review, -review.close_calls)}."
    )


def _luck_lines(review: Review) -> list[str]:
    """The cards that mattered most, in the order of the game."""
    least = MIN_VEGAS_COST if review.best_score else MIN_COST
    notable = [line for line in review.lines if line.shown and abs(line.luck) >= least]
    largest = sorted(notable, key=lambda line: -abs(line.luck))[:_TURNS_SHOWN]
    return [
        f"  Move {review.counter_at(line.last_number)} {'drew' if line.played[-1] == DRAW else 'turned up'} "
        f"{' '.join(map(str, line.shown))}: {_change(review, line.luck)}"
        for line in notable
        if line in largest
    ]


def _hindsight(review: Review) -> str:
    at_start, at_end, blunder = review.hindsight
    if review.board.unknown:
        return "Nothing can be said, since some cards were never seen."
    if at_start == Verdict.UNKNOWN:
        return "The solver could not tell in time whether the deal could be won."
    if at_start == Verdict.UNWINNABLE:
        return "The deal could not be won, by any play."
    if review.board.is_won():
        return "The deal could be won, and was."
    if at_end == Verdict.WINNABLE:
        return "The deal could be won, and still can be from where the game stopped."
    if not blunder:
        return "The deal could be won. The solver could not tell in time whether a move lost it, or which."
    counter = review.counter_at(blunder.number)
    move = (
        f"the recycle after move {counter - 1}"
        if blunder.move == RECYCLE
        else f"move {counter}, {blunder.move}"
    )
    was_mistake = any(
        line.better and line.number <= blunder.number <= line.last_number for line in review.lines
    )
    fairly = "That was part of a mistake." if was_mistake else "From what could be seen, that was no mistake."
    lost = f"The deal could be won. It was lost by {move}; {blunder.better} would have kept the win."
    return f"{lost} {fairly}" if review.is_complete else lost


def _span(review: Review, line: Stretch) -> str:
    first, count = review.counter_at(line.number), solution_length(line.played)
    if not count:
        return f"the recycle after move {first - 1}"
    return f"move {first}" if count == 1 else f"moves {first} to {first + count - 1}"


def _change(review: Review, change: float) -> str:
    if review.best_score:
        return "+" * (round(change) > 0) + in_dollars(round(change))
    points = round(100 * change)
    return f"{'+' * (points > 0)}{points} point{'s' * (abs(points) != 1)}"


def _in_brief(moves: list[Move]) -> str:
    steps = [str(step[0]) if len(step) == 1 else f"draw {len(step)} times" for step in steps_of(moves)]
    if (left_out := len(steps) - _MAX_STEPS_SHOWN) > 1:
        steps[_MAX_STEPS_SHOWN - 1 : -1] = [f"({left_out} more steps)"]
    return ", ".join(steps)


def _wrapped(text: str, width: int, first: str = "") -> list[str]:
    return textwrap.wrap(text, width, initial_indent=first, subsequent_indent=" " * len(first))
