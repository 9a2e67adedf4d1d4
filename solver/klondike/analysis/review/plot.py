"""The figure of a review. This imports matplotlib, which is optional, so only a plot imports it."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from klondike.analysis.review.findings import GameFindings
from klondike.analysis.review.text import measure_name
from klondike.text import printable


def draw_review(review: GameFindings) -> Figure:
    """The worth move by move: it slopes with the player's choices, and jumps when a card shows."""
    figure = Figure(figsize=(10, 4.5), layout="constrained")
    axes = figure.subplots()
    scale = 1 if review.best_score else 100
    if not review.lines:
        axes.plot([0], [scale * review.start], "o", color="tab:blue", label="Start")
    for line in review.lines:
        first, last = review.counter_at(line.number) - 1, review.counter_at(line.last_number + 1) - 1
        worths = [scale * worth for worth in (line.before, line.after, line.after + line.luck)]
        if line.better:
            axes.plot([first, last], worths[:2], "v-", color="tab:red", linewidth=3, label="Mistake")
        else:
            axes.plot([first, last], worths[:2], color="tab:blue", label="Play")
        axes.plot([last, last], worths[1:], ":", color="tab:gray", label="Luck")
    if blunder := review.hindsight.blunder:
        move = review.counter_at(blunder.number + 1) - 1
        axes.axvline(move, color="black", linestyle="dashed", label="The move that lost, in hindsight")
    handles, labels = axes.get_legend_handles_labels()
    once = dict(zip(labels, handles, strict=True))
    figure.legend(once.values(), once.keys(), loc="outside lower center", ncols=len(once), frameon=False)
    axes.set_title(f"{printable(review.board.name)[-60:]}: {review.board.rules}", parse_math=False)
    axes.set(xlabel="Move", ylabel=f"{measure_name(review)}, {'dollars' if review.best_score else '%'}")
    if not review.best_score:
        axes.set_ylim(-2, 102)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(alpha=0.3)
    return figure
