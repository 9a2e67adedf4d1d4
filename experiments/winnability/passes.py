"""The win rate at draws 1 and 3 when the passes through the stock are limited."""

import sys
from itertools import pairwise

import study
from matplotlib.figure import Figure

import klondike

DRAWS = (1, 3)
PASSES = (1, 2, 3, None)


def figure_of(runs: list[klondike.Run]) -> Figure:
    figure, [rates] = study.new_figure(1)
    figure.suptitle(f"{len(runs[0].deals):,} deals a variant, with 95% intervals")
    for draw, shift in zip(DRAWS, (-0.2, 0.2), strict=True):
        bars = study.error_bars([(run.rate, run.interval) for run in runs if run.rules.draw == draw])
        places = [place + shift for place in range(len(PASSES))]
        drawn = rates.bar(places, bars["y"], 0.4, yerr=bars["yerr"], label=f"Draw {draw}")
        rates.bar_label(drawn, fmt="%.1f", padding=2)
    rates.set_xticks(range(len(PASSES)), [str(passes or "unlimited") for passes in PASSES])
    rates.set(xlabel="Passes through the stock", ylabel="Winnable, %", ylim=(0, 105))
    rates.legend(frameon=False, loc="upper left")
    return figure


def main() -> None:
    options = study.option_parser(__doc__, deals=20_000).parse_args()
    variants = [klondike.Rules(draw=draw, passes=passes) for draw in DRAWS for passes in PASSES]
    for runs in study.sweeps(options, options.deals, variants):
        study.write(options, "passes", {"runs": [study.summary_of(run) for run in runs]}, figure_of(runs))
        for fewer, more in pairwise(runs):
            impossible = (fewer.verdicts == "winnable") & (more.verdicts == "unwinnable")
            if fewer.rules.draw == more.rules.draw and impossible.any():
                sys.exit(f"A deal that is winnable at {fewer.rules} is lost with more passes.")


if __name__ == "__main__":
    main()
