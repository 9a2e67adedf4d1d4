"""Looks for a proof of a loss that is short enough to tell.

The first proof that the search finds keeps more cards in place than it needs. So each pile, and then each
card, is let float in turn, and stays afloat if the proof without it is no longer.
"""

from collections.abc import Iterator

from klondike.analysis.budget import Budget
from klondike.analysis.certificates.claim_search import ClaimSearch, ProofOutline, by_the_draws
from klondike.proof.certificate import NumberedClaim
from klondike.proof.claims import Claim, Premise

_NODES = 600  # for a first proof, and as many again to shrink it
_NODES_PER_TRIAL = 60
_MAX_CLAIMS = 30
_SHORT_ENOUGH = 250  # by ``_length``
_TOO_LONG = 1_300
_HOPELESS = 2_500


def short_proofs(
    start: Premise, budget: Budget, unseen: int, by_order: bool
) -> Iterator[list[NumberedClaim]]:
    """Up to two that may be short enough. The ``unseen`` cards float in them. They are not checked yet.

    The second follows the draws, which seldom helps unless the game may be lost ``by_order`` of the stock.
    """
    position = _with_floating(start, start.claim, unseen)
    if lines := _shrunk_proof(ClaimSearch(start, budget), start, position, budget, _NODES):
        yield lines
    search = by_the_draws(start, budget) if by_order else None
    if search and (lines := _shrunk_proof(search, start, position, budget, _NODES // 4)):
        yield lines


def _shrunk_proof(
    search: ClaimSearch, start: Premise, position: Claim, budget: Budget, nodes: int
) -> list[NumberedClaim] | None:
    if not (best := search.prove(position, nodes)):
        return None
    lines = search.lines() if best.claims <= _MAX_CLAIMS else None
    last_node = budget.nodes + _NODES
    for cards in (
        *map(sum, start.piles),
        *(card for pile in start.piles for card in pile[::-1]),
        *start.order[::-1],
    ):
        if not _SHORT_ENOUGH < _length(best) < _HOPELESS or budget.nodes >= last_node:
            break
        if cards & best.kept:
            easier = _with_floating(start, position, cards)
            proof = search.prove(easier, _NODES_PER_TRIAL, range(best.rung, best.rung + 1))
            if proof and _length(proof) <= _length(best):
                best, position = proof, easier
                lines = search.lines() if best.claims <= _MAX_CLAIMS else None
    return lines if _length(best) <= _TOO_LONG else None


def _length(proof: ProofOutline) -> int:
    """About as many characters as it takes to tell."""
    cards = 12 * proof.kept.bit_count() + 25 * proof.movers.bit_count() + 80 * proof.stepping.bit_count()
    return cards + 5 * proof.claims


def _with_floating(start: Premise, claim: Claim, cards: int) -> Claim:
    """A claim that covers ``claim``, by lemma 3."""
    piles, stock, built, home, reserve, floating, reach, recycles = claim
    before = 0
    for place, card in enumerate(start.order if cards & stock else ()):
        if card & stock & cards and start.rules.draw > 1:  # a gap would shift the draws of all after it
            loose = stock & sum(start.order[place:])
            stock, reserve = stock ^ loose, reserve | loose
        elif card & reach & cards:  # taking it would uncover the card before
            reach |= before
        before = card if card & stock & ~cards else before
    piles, stock, built, home, reserve = (part & ~cards for part in (piles, stock, built, home, reserve))
    return Claim(piles, stock, built, home, reserve, floating | cards, reach & stock, recycles)
