"""The win rate at draws 1 and 3 when the passes through the stock are limited."""

import sys
from itertools import pairwise

import study

import klondike

DRAWS = (1, 3)
PASSES = (1, 2, 3, None)


def main() -> None:
    options = study.option_parser(__doc__, deals=20_000).parse_args()
    variants = [klondike.Rules(draw=draw, passes=passes) for draw in DRAWS for passes in PASSES]
    for runs in study.sweeps(options, options.deals, variants):
        study.write(options, "passes", {"runs": [study.summary_of(run) for run in runs]})
        for fewer, more in pairwise(runs):
            impossible = (fewer.verdicts == "winnable") & (more.verdicts == "unwinnable")
            if fewer.rules.draw == more.rules.draw and impossible.any():
                sys.exit(f"A deal that is winnable at {fewer.rules} is lost with more passes.")


if __name__ == "__main__":
    main()
