"""The win rate at draw 3 or at draw 1, and its counts on the very deals that others have published."""

import numpy as np
import published
import study
from matplotlib.figure import Figure

import klondike

DEALS = {3: 57_000_000, 1: 34_000_000}  # for ±0.01 points


def published_counts(draw: int) -> list[tuple[str, int, int, int]]:
    """Source, deals from 1, won and unknown."""
    won, unknown = published.BLAKE_AND_GENT_WON_AND_UNKNOWN[draw]
    counts = [("Blake and Gent", published.BLAKE_AND_GENT_DEALS, won, unknown)]
    if draw == 3:
        counts.append(("lonelybot", published.LONELYBOT_DEALS, published.LONELYBOT_WON, 0))
    return counts


def figure_of(run: klondike.Run) -> Figure:
    figure, [convergence] = study.new_figure(1)
    figure.suptitle(f"{len(run.deals):,} deals: {run.rules}")
    start = min(max(100, len(run.deals) // 1000), len(run.deals))
    deals = np.unique(np.geomspace(start, len(run.deals), 400).round().astype(int))
    low = np.cumsum(run.verdicts == "winnable")[deals - 1] / deals
    high = np.cumsum(run.verdicts != "unwinnable")[deals - 1] / deals
    margin = 1.96 * np.sqrt(low * (1 - low) / deals)
    convergence.fill_between(deals, 100 * (low - margin), 100 * (high + margin), alpha=0.25, linewidth=0)
    convergence.plot(deals, 100 * low, label="Measured, with its 95% interval")
    source, (percent, half_width) = published.RECORDS[run.rules.draw]
    label = f"{source}, {percent} ± {half_width}"
    convergence.axhspan(percent - half_width, percent + half_width, color="C1", alpha=0.4, lw=0, label=label)
    convergence.set(xscale="log", xlabel="Deals", ylabel="Winnable, %")
    convergence.legend(frameon=False)
    return figure


def main() -> None:
    parser = study.option_parser(__doc__, deals=None)
    parser.add_argument("--draw", type=int, choices=DEALS, default=3, help=f"deals by default: {DEALS}")
    options = parser.parse_args()
    deals = options.deals or DEALS[options.draw]
    for [run] in study.sweeps(options, deals, [klondike.Rules(draw=options.draw)]):
        covered = [counts for counts in published_counts(options.draw) if counts[1] <= deals]
        checks = [study.compare(run, *counts) for counts in covered]
        unknown_deals = (np.flatnonzero(run.verdicts == "unknown") + 1).tolist()
        summary = study.summary_of(run) | {"unknown_deals": unknown_deals[:1000], "same_deals": checks}
        study.write(options, f"draw-{options.draw}", summary, figure_of(run))
        study.require_agreement(checks)


if __name__ == "__main__":
    main()
