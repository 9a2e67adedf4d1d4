"""Blake and Gent's game Trigon: Klondike at draw 1, built in suit, with no worry back."""

import published
import study

import klondike

RULES = klondike.Rules(draw=1, build="same-suit", worry_back=False)


def main() -> None:
    options = study.option_parser(__doc__, deals=11_000_000).parse_args()
    # Deals from 0 give their count. From 1, there is one win fewer.
    run = study.batch(options, range(options.deals), RULES, "trigon", max_nodes=options.max_nodes)
    summary = study.beside_published(run, "Blake and Gent", published.TRIGON_WON, 0, published.TRIGON_DEALS)
    study.write(options, "trigon", {"runs": [summary]})
    study.require_agreement(summary["same_deals"])


if __name__ == "__main__":
    main()
