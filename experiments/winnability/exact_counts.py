"""The thirteen published counts that leave no deal unknown: draws 8 to 13, and draw 3 without worry back."""

import published
import study

import klondike


def main() -> None:
    options = study.option_parser(__doc__, deals=study.CELL_DEALS).parse_args()
    rows = []
    for (draw, worry_back), won in reversed(published.EXACT_COUNTS.items()):  # the cheapest first
        *_, [run] = study.sweeps(options, options.deals, [klondike.Rules(draw=draw, worry_back=worry_back)])
        rows.insert(0, study.beside_published(run, "Dang et al." if draw == 3 else "Blake and Gent", won, 0))
        study.write(options, "exact-counts", {"runs": rows})
    study.require_agreement([check for row in rows for check in row["same_deals"]])


if __name__ == "__main__":
    main()
