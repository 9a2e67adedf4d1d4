"""The long position audit. Run it after any change to the search; it exits with 1 on a fault."""

import itertools
import sys

import click

from klondike import Rules, decks
from klondike.model.rules import BUILDS, SPACES
from klondike.search.audit import audit, audit_backward

FIRST_DEAL = 400_000_000
# Each ladder's share of the positions.
SHARES = {
    Rules(draw=3): 0.2,
    Rules(draw=3, spaces="none"): 0.025,
    Rules(draw=3, build="any-suit", spaces="none"): 0.025,
    Rules(draw=1): 0.15,
    Rules(draw=2): 0.05,
    Rules(draw=4): 0.05,
    Rules(draw=7): 0.1,
    Rules(draw=3, worry_back=False): 0.1,
    Rules(draw=1, worry_back=False): 0.05,
    Rules(draw=3, passes=3): 0.05,
    Rules(draw=1, passes=2): 0.05,
    Rules(draw=1, passes=1): 0.05,
    **{
        Rules(draw=5, build=build, spaces=spaces): 0.1 / 8
        for build, spaces in itertools.product(BUILDS, SPACES)
        if Rules(build=build, spaces=spaces) != Rules()
    },
}
# The backward search's positions take far longer each.
BACKWARD_SHARES = {Rules(draw=draw, build="any-suit", spaces="none"): 0.0002 for draw in (2, 3, 5)}


@click.command(help=__doc__)
@click.option("--positions", default=5_000_000, show_default=True)
def main(positions: int) -> None:
    checked = faults = 0
    audits = [("", audit, *each) for each in SHARES.items()]
    audits += [(", backward", audit_backward, *each) for each in BACKWARD_SHARES.items()]
    for label, run, rules, share in audits:
        found = run(rules, round(positions * share), decks, FIRST_DEAL)
        counts = f"{found.checked:,} called lost, {found.confirmed:,} confirmed, {found.faults} faults"
        click.echo(f"{rules}{label}: {counts}")
        if found.faults:
            click.echo(f"  faults in deals {found.faulty_deals[:10]}")
        checked += found.checked
        faults += found.faults
    click.echo(f"{checked:,} positions, {faults} faults")
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
