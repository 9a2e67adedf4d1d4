"""A review in words, with a small chart. Moves are numbered as the game's counter numbers them."""

import textwrap
from itertools import takewhile

from klondike.analysis.blunder import Blunder
from klondike.analysis.review.contrast import given_up
from klondike.analysis.review.findings import GameFindings, Mistake, Stretch
from klondike.analysis.review.judge import MIN_COST, MIN_VEGAS_COST, has_unseen_free_stock
from klondike.model.cards import DECK
from klondike.model.moves import DRAW, FOUNDATION, RECYCLE, WASTE, Move, solution_length
from klondike.model.rules import Rules
from klondike.model.vegas import in_dollars, vegas_score
from klondike.model.verdict import Verdict
from klondike.notation.move_text import steps_of
from klondike.text import counted

BLOCKS = " ▁▂▃▄▅▆▇█"
ASCII_BLOCKS = " .:#"
WIDTH = 76
_MAX_CHART_COLUMNS = 60
_CHART_MARGIN = 7  # for the labels
_CHART_ROWS = 5
_MAX_STEPS_SHOWN = 40
_TURNS_SHOWN = 3
_NO_BREAK = "\N{NO-BREAK SPACE}"


def review_lines(review: GameFindings, blocks: str = BLOCKS, width: int = WIDTH) -> list[str]:
    """The whole review. The chart is drawn with ``blocks``, from empty to full."""
    lines = _wrapped(_summary(review), width)
    if review.lines:
        lines += ["", *chart_lines(review, blocks, width)]
    lines += ["", f"Mistakes: {len(review.mistakes) or 'none'}"]
    for mistake in review.mistakes:
        lines += ["", *(f"  {line}" for line in mistake_lines(review, mistake, width))]
    if has_unseen_free_stock(review.board):
        lines += _wrapped(
            "No choice was judged: a look through the stock is free, and it was not finished.", width, "  "
        )
    lines += ["", f"Luck: {_change(review, review.luck)}", *_luck_lines(review)]
    return [*lines, "", "In hindsight, with every card known:", *_wrapped(_hindsight(review), width, "  ")]


def mistake_lines(review: GameFindings, mistake: Mistake, width: int = WIDTH) -> list[str]:
    line = review.line_with(mistake.number)
    assert line
    fall = f"{worth_text(review, line.before)} to {worth_text(review, line.after)}"
    cost = _change(review, mistake.cost).lstrip("+")
    before = review.board.after(mistake.number - 1)
    played, better = (_steps(moves, before.rules) for moves in (mistake.played, mistake.better))
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(played, better, strict=False))))
    return [
        *_wrapped(f"{_span(review, line).capitalize()} cost {cost}, from {fall}", width),
        *_wrapped(review.difference(mistake), width, "  "),
        *_listed(played[:shared], width, "  both:   "),
        *_listed(played[shared:] or ["nothing more"], width, "  played: "),
        *_listed(better[shared:] or ["nothing more"], width, "  better: "),
    ]


def chart_lines(review: GameFindings, blocks: str, width: int) -> list[str]:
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


def measure_name(review: GameFindings) -> str:
    return "Mean Vegas score" if review.best_score else "Chance of winning"


def worth_text(review: GameFindings, worth: float) -> str:
    if review.best_score:
        return in_dollars(round(worth))
    return "under 1%" if 0 < worth < 0.01 else "over 99%" if 0.99 < worth < 1 else f"{worth:.0%}"


def _worth_by_move(review: GameFindings) -> list[float]:
    """At the start, and after each move that the counter counts."""
    worths = [review.start] * review.counter_at(review.lines[0].number)
    for line in review.lines:
        worths += [line.after] * solution_length(line.played)
        worths[-1] = line.after + line.luck
    return worths


def _summary(review: GameFindings) -> str:
    board = review.board
    length, home = solution_length(board.history), len(board.home_cards())
    moves = counted(length, "move")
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


def _luck_lines(review: GameFindings) -> list[str]:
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


def _hindsight(review: GameFindings) -> str:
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
    return f"The deal could be won. {_loss(review, blunder)} {_blame(review, blunder)}".rstrip()


def _loss(review: GameFindings, blunder: Blunder) -> str:
    counter, move = review.counter_at(blunder.number), _step(blunder.move, "waste")
    named = f"the recycle after move {counter - 1}" if blunder.move == RECYCLE else f"move {counter}, {move}"
    instead = _step(blunder.better, "waste") if blunder.better.card else f"a {blunder.better}"
    kept = given_up(review.board.after(blunder.number - 1), blunder.move)
    lost = f"It was lost by {named}; {instead} would have kept the win."
    return f"{lost} Holding that move back {kept}." if kept else lost


def _blame(review: GameFindings, blunder: Blunder) -> str:
    """Whether the losing move was in a mistake, and whether the better line would have done any better."""
    line = review.line_with(blunder.number)
    if line is None:
        return ""
    if not line.better:
        return "From what could be seen, it was no mistake."
    blame = f"It belongs to the mistake at {_span(review, line)}"
    outcome = {
        Verdict.WINNABLE: "keeps the win",
        Verdict.UNWINNABLE: "also loses, as the cards lay",
    }.get(review.after_better_line)
    if not outcome:
        return f"{blame}."
    if blunder.move.card and blunder.move in line.better and review.after_better_line == Verdict.WINNABLE:
        outcome = f"makes the same move in another position, and {outcome}"
    return f"{blame}, where the better line {outcome}."


def _span(review: GameFindings, line: Stretch) -> str:
    first, count = review.counter_at(line.number), solution_length(line.played)
    if not count:
        return f"the recycle after move {first - 1}"
    return f"move {first}" if count == 1 else f"moves {first} to {first + count - 1}"


def _change(review: GameFindings, change: float) -> str:
    if review.best_score:
        return "+" * (round(change) > 0) + in_dollars(round(change))
    points = round(100 * change)
    return f"{'+' * (points > 0)}{points} point{'s' * (abs(points) != 1)}"


def _steps(moves: list[Move], rules: Rules) -> list[str]:
    """A card "from stock" is drawn until it shows, so the draws that lead to it are left out."""
    last_taken = max((place for place, move in enumerate(moves) if move.source == WASTE), default=0)
    steps, pile = [], "waste"
    for move in moves[:last_taken]:
        if move.card or (move == RECYCLE and rules.passes is not None):
            steps.append(_step(move, pile))
        pile = "waste" if move.source == WASTE else pile if move.card else "stock"
    for step in steps_of(moves[last_taken:]):
        steps.append(_step(step[0], pile) if len(step) == 1 else f"draw {len(step)} times")
    return steps


def _step(move: Move, pile: str) -> str:
    """``pile`` is where to look for a card that is played from the waste."""
    if not move.card:
        return move.kind
    source = f" from {pile}" * (move.source == WASTE) + " back" * (move.source == FOUNDATION)
    return (
        f"{move.card} home{source}" if move.target == FOUNDATION else f"{move.card}{source} to {move.target}"
    )


def _listed(steps: list[str], width: int, label: str) -> list[str]:
    """No step is split between lines."""
    if (left_out := len(steps) - _MAX_STEPS_SHOWN) > 1:
        steps = [*steps[: _MAX_STEPS_SHOWN - 1], f"({left_out} more steps)", steps[-1]]
    text = ", ".join(step.replace(" ", _NO_BREAK) for step in steps)
    return [line.replace(_NO_BREAK, " ") for line in _wrapped(text, width, label)]


def _wrapped(text: str, width: int, first: str = "") -> list[str]:
    return textwrap.wrap(text, width, initial_indent=first, subsequent_indent=" " * len(first))
