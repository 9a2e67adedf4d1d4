"""How often the reason for a loss names a card that never moves, on the deals of certificates.py."""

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
        rules, named, seconds = STUDIED[name], 0, []
        for deal, _ in losses(name, options):
            board, started = klondike.deal(deal, rules), time.process_time()
            named += bool(explain(board, Budget(Limits())).never_moved)
            seconds.append(time.process_time() - started)
        logging.info(f"{rules}: {named:,} of {len(seconds):,} name a card")
        counts = {"lost": len(seconds), "never_moved": named}
        study.write(
            options, f"reasons-{name}", {"rules": rules.to_json(), **counts, "seconds": spread(seconds)}
        )


if __name__ == "__main__":
    main()
