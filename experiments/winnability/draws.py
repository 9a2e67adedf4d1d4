"""The win rate at draws 1 to 7, with and without worry back, and what worry back is worth."""

import sys

import published
import study
from matplotlib.figure import Figure

import klondike

DRAWS = range(1, 8)
Pairs = list[tuple[klondike.Run, klondike.Run]]


def figure_of(pairs: Pairs) -> Figure:
    figure, (rates, gains) = study.new_figure(2)
    figure.suptitle(f"{len(pairs[0][0].deals):,} deals a variant, unlimited passes, with 95% intervals")
    for side, (label, shift) in enumerate([("With worry back", -0.2), ("Without", 0.2)]):
        bars = study.error_bars([(pair[side].rate, pair[side].interval) for pair in pairs])
        rates.bar([draw + shift for draw in DRAWS], bars["y"], 0.4, yerr=bars["yerr"], label=label)
    rates.set(xlabel="Cards drawn at a time", ylabel="Winnable, %", ylim=(0, 100), xticks=DRAWS)
    rates.legend(frameon=False)

    gains.errorbar(DRAWS, **study.error_bars([a.difference(b) for a, b in pairs]), fmt="o", label="Measured")
    theirs = published.BLAKE_AND_GENT
    their_gains = [theirs[draw, True].percent - theirs[draw, False].percent for draw in DRAWS]
    gains.plot(DRAWS, their_gains, "x", color="black", label="Blake and Gent")
    gains.set(xlabel="Cards drawn at a time", ylabel="Gain from worry back, points", xticks=DRAWS)
    gains.set_ylim(bottom=0)
    gains.legend(frameon=False, loc="upper left")
    return figure


def main() -> None:
    options = study.option_parser(__doc__, deals=study.CELL_DEALS).parse_args()
    variants = [klondike.Rules(draw=draw, worry_back=allowed) for draw in DRAWS for allowed in (True, False)]
    for runs in study.sweeps(options, options.deals, variants):
        pairs = list(zip(runs[::2], runs[1::2], strict=True))
        gains = [dict(zip(("gain", "interval"), a.difference(b), strict=True)) for a, b in pairs]
        summary = {"runs": [study.summary_of(run) for run in runs], "worry_back": gains}
        study.write(options, "draws", summary, figure_of(pairs))
        for allowed, forbidden in pairs:
            if ((forbidden.verdicts == "winnable") & (allowed.verdicts == "unwinnable")).any():
                sys.exit(f"At draw {allowed.rules.draw}, a deal is winnable only without worry back.")


if __name__ == "__main__":
    main()
