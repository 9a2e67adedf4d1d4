"""The claims that the writer has proven, and the look-up of one that covers a position."""

from dataclasses import dataclass, field

import numpy as np

from klondike.proof.claims import ALL_CARDS, Claim, Start

_FEW = 4  # so many claims are tested sooner one by one than as arrays


@dataclass(eq=False, slots=True)
class Proven:
    """A claim, and the claims that cover its moves."""

    claim: Claim
    hints: list["Proven"] = field(default_factory=list)


class ClaimTable:
    """A claim covers positions far from where it was found, so no key will do: all are sifted, as arrays."""

    def __init__(self, start: Start) -> None:
        self._start = start
        self._proven: list[Proven] = []
        self._sets = np.empty((5, 256), np.int64)  # a column for each claim

    def add(self, proven: Proven) -> None:
        count, claim = len(self._proven), proven.claim
        if count == self._sets.shape[1]:
            self._sets = np.hstack([self._sets, self._sets])
        kept = ALL_CARDS & ~claim.floating
        placed = kept & ~(claim.reserve & self._start.claim.stock)
        self._sets[:, count] = placed, claim.piles | claim.stock, claim.built, claim.home, kept
        self._proven.append(proven)

    def covering(self, position: Claim) -> Proven | None:
        placed, unmoved = self._sets[:2, : len(self._proven)]
        found = ((placed & (position.piles | position.stock)) == unmoved).nonzero()[0]
        if len(found) > _FEW:
            built, home, kept = self._sets[2:, found]
            better_off = (built & ~position.built) | (home & position.reserve) | (kept & position.floating)
            found = found[better_off == 0]
        candidates = (self._proven[index] for index in found.tolist())
        return next((proven for proven in candidates if self._start.covers(proven.claim, position)), None)
