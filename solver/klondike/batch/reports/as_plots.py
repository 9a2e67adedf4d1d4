"""The figure of some runs: the estimate converging, the effort, the cards home, and the rate by variant.

This imports matplotlib, which is optional, so it is imported only when a plot is wanted.
"""

import io
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullFormatter

from klondike.batch.reports.run_summary import EFFORT_STEPS, RunSummary
from klondike.batch.results.intervals import decimals_for
from klondike.batch.results.subject import Subject
from klondike.batch.results.tally import HOME_COUNTS
from klondike.errors import KlondikeError
from klondike.model.rules import Rules
from klondike.text import printable

_FIRST_PLOTTED = 100  # deals; before that the interval would dwarf the rest of the curve
_LINE_STYLES = ("solid", "dashed", "dotted", "dashdot")
_LABEL_WIDTH = 60  # characters

Style = dict[str, Any]


class RunsFigure(Figure):
    """A figure that shows itself in a notebook, even if pyplot has not been imported."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


def draw_runs(summaries: Sequence[RunSummary]) -> Figure:
    runs = [summary for summary in summaries if summary.tally.deals]
    if not runs:
        raise KlondikeError("there is nothing to plot: no run has a result yet")
    title, labels = _title_and_labels(runs)
    has_scores = any(summary.subject.best_score for summary in runs)
    label_lines = sum(label.count("\n") + 1 for label in labels)
    heights = [4, *[3] * has_scores, 0.9 + 0.3 * label_lines]
    figure = RunsFigure(figsize=(11, sum(heights) + 0.6 + 0.12 * label_lines), layout="constrained")
    rows = figure.add_gridspec(len(heights), 1, height_ratios=heights)
    convergence, effort = figure.add_subfigure(rows[0]).subplots(1, 2)
    homes = figure.add_subfigure(rows[1]).subplots() if has_scores else None
    rates = figure.add_subfigure(rows[-1]).subplots()
    styles = _styles(len(runs))
    for row, (summary, style) in enumerate(zip(runs, styles, strict=True)):
        _draw_convergence(convergence, summary, style)
        _draw_effort(effort, summary, style)
        _draw_rate(rates, row, summary, style)
        if homes and summary.subject.best_score:
            _draw_homes(homes, summary, style)

    convergence.set(title="The estimate and its 95% interval", xlabel="Deals", ylabel="Won, %", xscale="log")
    convergence.xaxis.set_minor_formatter(NullFormatter())  # they would overlap in a short run
    effort.set(title="Effort", xlabel="Positions", ylabel="Share of deals that took at least as many")
    effort.set(xscale="log", yscale="log")
    rates.set(title="Rate by variant", xlabel="Won, %", xlim=(0, 100), ylim=(len(runs) - 0.4, -0.6))
    rates.set_yticks(range(len(runs)), labels)
    if homes:
        homes.set(
            title="Cards home, with the mean marked", xlabel="Cards home", ylabel="Deals, %", xlim=(-1, 53)
        )
    for axes in filter(None, (convergence, effort, homes, rates)):
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25, axis="x" if axes is rates else "both")
        axes.set_axisbelow(True)
    figure.suptitle(title)
    lines = [Line2D([], [], **style) for style in styles]
    figure.legend(lines, labels, loc="outside lower center", ncols=min(len(runs), 2), frameon=False)
    return figure


def _title_and_labels(runs: list[RunSummary]) -> tuple[str, list[str]]:
    """The title has the settings that all runs share, and each label those in which they differ."""
    settings = [
        [str(run.deal_set or printable(f"{run.subject.numbering} deals")), *run.subject.settings()]
        for run in runs
    ]
    shared = [len(set(choices)) == 1 for choices in zip(*settings, strict=True)]
    common = [phrase for phrase, is_shared in zip(settings[0], shared, strict=True) if is_shared]
    usual = set(Subject("", Rules()).settings()) - set(str(Rules()).split(", "))  # these go without saying
    title = ", ".join(phrase for phrase in common if phrase not in usual)
    labels = []
    for run, phrases in zip(runs, settings, strict=True):
        own = [phrase for phrase, is_shared in zip(phrases, shared, strict=True) if not is_shared]
        labels.append(f"{run.run}: {', '.join(own) or f'{run.tally.deals:,} deals'}")
    return _as_plain_text(title, 2 * _LABEL_WIDTH), [_as_plain_text(label, _LABEL_WIDTH) for label in labels]


def _as_plain_text(text: str, width: int) -> str:
    """matplotlib would take what is between dollar signs for mathematics."""
    return textwrap.fill(text, width).replace("$", r"\$")


def _styles(count: int) -> list[Style]:
    palette = colormaps["tab10"]
    return [
        {"color": palette(row % palette.N), "linestyle": _LINE_STYLES[row // palette.N % len(_LINE_STYLES)]}
        for row in range(count)
    ]


def _draw_convergence(axes: Axes, summary: RunSummary, style: Style) -> None:
    start = min(_FIRST_PLOTTED, summary.tally.deals // 10)
    tallies = [tally for tally in (*summary.checkpoints, summary.tally) if tally.deals >= start]
    deals = [tally.deals for tally in tallies]
    low, high = 100 * np.array([tally.interval for tally in tallies]).T
    axes.fill_between(deals, low, high, color=style["color"], alpha=0.2, linewidth=0)
    axes.plot(deals, [100 * tally.rate for tally in tallies], **style)


def _draw_effort(axes: Axes, summary: RunSummary, style: Style) -> None:
    at_least = summary.effort[::-1].cumsum()[::-1] / summary.tally.deals
    if at_least.any():
        axes.plot(EFFORT_STEPS[at_least > 0], at_least[at_least > 0], **style)
    else:  # a logarithmic axis needs something above zero
        axes.update_datalim([(1, 0.1), (10, 1)])


def _draw_homes(axes: Axes, summary: RunSummary, style: Style) -> None:
    tally = summary.tally
    edges = np.append(HOME_COUNTS, len(HOME_COUNTS)) - 0.5
    axes.stairs(100 * tally.deals_by_home / tally.deals, edges, linewidth=1.5, **style)
    axes.plot(tally.mean_home, 0.97, "v", color=style["color"], transform=axes.get_xaxis_transform())


def _draw_rate(axes: Axes, row: int, summary: RunSummary, style: Style) -> None:
    tally = summary.tally
    rate, low, high = (100 * share for share in (tally.rate, *tally.interval))
    axes.barh(row, rate, height=0.65, color=style["color"])
    axes.hlines(row, low, high, color="black")
    digits = decimals_for(tally.interval)
    label = f"  {rate:.{digits}f} ({low:.{digits}f} to {high:.{digits}f}), n = {tally.deals:,}"
    axes.text(1, row, label, transform=axes.get_yaxis_transform(), va="center", fontsize=9)
