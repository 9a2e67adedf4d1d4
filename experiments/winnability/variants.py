"""The win rate at draw 3 under the nine combinations of building and empty-column rules."""

import published
import study

import klondike

OPEN_CELL = ("any-suit", "none")  # by far the dearest


def main() -> None:
    parser = study.option_parser(__doc__, deals=published.BLAKE_AND_GENT_DEALS)
    parser.add_argument("--open-deals", type=int, default=100_000, help="for any suit with no spaces")
    options = parser.parse_args()
    cells = []
    for (build, spaces), theirs in published.BLAKE_AND_GENT_VARIANTS.items():
        deals = options.open_deals if (build, spaces) == OPEN_CELL else options.deals
        *_, [run] = study.sweeps(options, deals, [klondike.Rules(build=build, spaces=spaces)])
        cells.append(study.beside_published(run, "Blake and Gent", *theirs))
        study.write(options, "variants", {"runs": cells})
    study.require_agreement([check for cell in cells for check in cell["same_deals"]])


if __name__ == "__main__":
    main()
