"""How often the reason for a loss is a whole argument, on the deals of certificates.py."""

import logging
import time

import study
from certificates import STUDIED, losses, option_parser, spread

import klondike
from klondike.analysis.budget import Budget
from klondike.analysis.reasons.explaining import explain
from klondike.model.limits import Limits


def main() -> None:
    options = option_parser(__doc__).parse_args()
    for name in options.only:
        rules, whole, named, seconds = STUDIED[name], 0, 0, []
        for deal, _ in losses(name, options):
            board, started = klondike.deal(deal, rules), time.process_time()
            reason = explain(board, Budget(Limits()))
            whole, named = whole + reason.told().is_whole, named + bool(reason.never_moved)
            seconds.append(time.process_time() - started)
        logging.info(f"{rules}: {whole:,} of {len(seconds):,} are whole")
        counts = {"lost": len(seconds), "whole": whole, "never_moved": named}
        study.write(
            options, f"reasons-{name}", {"rules": rules.to_json(), **counts, "seconds": spread(seconds)}
        )


if __name__ == "__main__":
    main()
