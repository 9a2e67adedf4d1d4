"""The win rate at draw 3 under the nine combinations of building and empty-column rules."""

import argparse

import published
import study

import klondike

# A few of its deals in 10,000 take millions of positions, so it has a limit of its own.
OPEN_CELL = ("any-suit", "none")


def main() -> None:
    parser = study.option_parser(__doc__, deals=study.CELL_DEALS)
    parser.add_argument("--open-max-nodes", type=int, default=400_000, help="for any suit with no spaces")
    options = parser.parse_args()
    open_options = argparse.Namespace(**vars(options) | {"max_nodes": options.open_max_nodes})
    cells = []
    for (build, spaces), theirs in published.BLAKE_AND_GENT_VARIANTS.items():
        sized = open_options if (build, spaces) == OPEN_CELL else options
        *_, [run] = study.sweeps(sized, sized.deals, [klondike.Rules(build=build, spaces=spaces)])
        cells.append(study.beside_published(run, "Blake and Gent", *theirs) | {"max_nodes": sized.max_nodes})
        study.write(options, "variants", {"runs": cells})
    study.require_agreement([check for cell in cells for check in cell["same_deals"]])


if __name__ == "__main__":
    main()
