"""The figure of a report: the estimate converging, the distribution of effort, and the rate by variant."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from klondike.batch.extras import require_extra
from klondike.batch.report import EFFORT_STEPS, Report, RunSummary
from klondike.batch.text import decimals_for
from klondike.errors import KlondikeError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("png", "svg", "pdf")
_FIRST_PLOTTED = 100  # deals; before that the interval would dwarf the rest of the curve


def check_plot(name: str) -> None:
    if Path(name).suffix[1:].lower() not in FORMATS:
        raise KlondikeError(f"cannot tell the format of {name}; end its name in .png, .svg or .pdf")
    require_extra("plot", "matplotlib", "a plot")


def draw_report(report: Report, name: str) -> None:
    from matplotlib import colormaps
    from matplotlib.figure import Figure

    runs = [summary for summary in report.runs if summary.tally.deals]
    if not runs:
        raise KlondikeError("there is nothing to plot: no run has a result yet")
    rates_height = 0.9 + 0.3 * len(runs)
    figure = Figure(figsize=(11, 4 + rates_height), layout="constrained")
    grid = figure.add_gridspec(2, 1, height_ratios=[4, rates_height])
    convergence, effort = figure.add_subfigure(grid[0]).subplots(1, 2)
    rates = figure.add_subfigure(grid[1]).subplots()
    palette = colormaps["tab10" if len(runs) <= 10 else "tab20"]
    for row, summary in enumerate(runs):
        colour = palette(row % palette.N)
        _draw_convergence(convergence, summary, colour)
        _draw_effort(effort, summary, colour)
        _draw_rate(rates, row, summary, colour)

    convergence.set(title="The estimate and its 95% interval", xlabel="Deals", ylabel="Won, %", xscale="log")
    effort.set(title="Effort", xlabel="Positions", ylabel="Share of deals that took at least as many")
    effort.set(xscale="log", yscale="log")
    rates.set(title="Rate by variant", xlabel="Won, %", xlim=(0, 100), ylim=(len(runs) - 0.4, -0.6))
    rates.set_yticks(range(len(runs)), [f"{summary.run}: {summary.subject}" for summary in runs])
    for axes in (convergence, effort, rates):
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25, axis="x" if axes is rates else "both")
        axes.set_axisbelow(True)
    figure.savefig(name, dpi=150)


def _draw_convergence(axes: "Axes", summary: RunSummary, colour: Any) -> None:
    start = min(_FIRST_PLOTTED, summary.tally.deals // 10)
    tallies = [tally for tally in (*summary.checkpoints, summary.tally) if tally.deals >= start]
    deals = [tally.deals for tally in tallies]
    low, high = 100 * np.array([tally.interval for tally in tallies]).T
    axes.fill_between(deals, low, high, color=colour, alpha=0.2, linewidth=0)
    axes.plot(deals, [100 * tally.rate for tally in tallies], color=colour)


def _draw_effort(axes: "Axes", summary: RunSummary, colour: Any) -> None:
    at_least = summary.effort[::-1].cumsum()[::-1] / summary.tally.deals
    if at_least.any():
        axes.plot(EFFORT_STEPS[at_least > 0], at_least[at_least > 0], color=colour)
    else:  # a logarithmic axis needs something above zero
        axes.update_datalim([(1, 0.1), (10, 1)])


def _draw_rate(axes: "Axes", row: int, summary: RunSummary, colour: Any) -> None:
    tally = summary.tally
    rate, low, high = (100 * share for share in (tally.rate, *tally.interval))
    axes.barh(row, rate, height=0.65, color=colour)
    axes.hlines(row, low, high, color="black")
    digits = decimals_for(tally.interval)
    label = f"  {rate:.{digits}f} ({low:.{digits}f} to {high:.{digits}f}), n = {tally.deals:,}"
    axes.text(1, row, label, transform=axes.get_yaxis_transform(), va="center", fontsize=9)
