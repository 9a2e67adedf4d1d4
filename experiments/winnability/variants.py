"""The win rate at draw 3 under the nine combinations of building and empty-column rules."""

import published
import study

import klondike


def main() -> None:
    options = study.option_parser(__doc__, deals=study.CELL_DEALS).parse_args()
    cells = []
    for (build, spaces), theirs in published.BLAKE_AND_GENT_VARIANTS.items():
        *_, [run] = study.sweeps(options, options.deals, [klondike.Rules(build=build, spaces=spaces)])
        cells.append(study.beside_published(run, "Blake and Gent", *theirs))
        study.write(options, "variants", {"runs": cells})
    study.require_agreement([check for cell in cells for check in cell["same_deals"]])


if __name__ == "__main__":
    main()
