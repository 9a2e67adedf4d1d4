"""Audit a headline study by replaying its first wins. certificates.py does as much for the losses."""

import sys

import numpy as np
import study

import klondike


def main() -> None:
    parser = study.option_parser(__doc__, deals=130_000)  # enough to hold the wins at either draw
    parser.add_argument("--draw", type=int, choices=(1, 3), default=3, help="which study")
    parser.add_argument("--wins", type=int, default=100_000, help="how many to replay")
    options = parser.parse_args()
    rules, name = klondike.Rules(draw=options.draw), f"audit-draw-{options.draw}"

    *_, [run] = study.sweeps(options, options.deals, [rules])
    wins = np.flatnonzero(run.verdicts == "winnable")[: options.wins] + 1
    # In a database of their own, where the verdicts under audit cannot stand in for new ones.
    replayed = study.batch(options, wins.tolist(), rules, name, verify=True, max_nodes=options.max_nodes)

    summary = {
        "rules": rules.to_json(),
        "wins": {
            "deals": len(wins),
            "agreed": replayed.won,
            "undecided": replayed.unknown,
            "disagreed": wins[replayed.verdicts == "unwinnable"].tolist(),
        },
    }
    study.write(options, name, summary)
    if replayed.lost:
        sys.exit(f"The audit disagrees with the study: {summary}")


if __name__ == "__main__":
    main()
