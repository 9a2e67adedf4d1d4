"""Reads off a proof the simplest kind of loss: cards that wait only for each other, whatever else moves."""

from klondike.analysis.reasons.findings import Wait
from klondike.analysis.reasons.obstacles import Standstill, WatchedStart
from klondike.model.moves import COLUMNS, FOUNDATION
from klondike.proof.claims import LOWER, cards_of, each


def knot_of(start: WatchedStart, root: Standstill, unseen: int) -> tuple[Wait, ...]:
    """The tops of a proof's first claim and the cards that they wait for, if they are such a knot."""
    claim, cards, waits = root.claim, start.by_column(root.tops), []
    outside = claim.stock | claim.reserve | (claim.home if start.rules.worry_back else 0)
    for card in cards:
        has_column = card & start.fillers and root.tops.bit_count() < len(COLUMNS)
        if has_column or start.parents[card] & (root.tops | claim.built | claim.floating):
            return ()
        cards += each(start.parents[card] & outside & ~sum(cards))
        [name], parents = cards_of(card), tuple(sorted(cards_of(start.parents[card])))
        if not card & root.tops:
            waits.append(Wait(name, FOUNDATION if card & claim.home else "stock", parents))
        elif lower := cards_of(LOWER[card] & root.buried):
            column, pile = next(pair for pair in zip(COLUMNS, start.piles, strict=True) if card in pair[1])
            buries = tuple(
                cards_of(beneath)[0] for beneath in pile[: pile.index(card)] if not beneath & unseen
            )
            waits.append(Wait(name, column, parents, buries, lower[0]))
        else:
            return ()
    return tuple(waits)
