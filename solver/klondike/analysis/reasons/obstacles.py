"""What stops the cards of a claim, as the checker finds it when it lists their steps."""

import functools
from typing import NamedTuple

from klondike.model.board import Board
from klondike.proof.certificate import NumberedClaim
from klondike.proof.claims import LOWER, Claim, Premise, Tableau, each


class Shortage(NamedTuple):
    """Cards of one kind outnumber their ``face_up`` parents, or would once ``leaving`` had gone home."""

    rivals: int
    face_up: int
    leaving: int


class Opening(NamedTuple):
    """A card goes home, or into the tableau: ``onto`` one of these, or else into an empty column."""

    card: int
    homeward: bool
    onto: int
    leads_to: int  # a claim's number


class Standstill(NamedTuple):
    """A claim, with why its movers have no steps but its ``openings``."""

    claim: Claim
    tops: int
    buried: int
    movers: int
    built: int  # with the feet
    placeless: int  # are not built and may move or be supplied, or have no parent face up
    shortages: list[Shortage]
    want_columns: int  # for which there are too few
    openings: list[Opening]


class WatchedStart(Premise):
    """Notes each tableau that does not fit."""

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.pile_of = {card: sum(pile) for pile in self.piles for card in pile}
        self._misfits: list[Tableau] = []

    def lacking(self, tableau: Tableau) -> int | None:
        lacking = super().lacking(tableau)
        if lacking is not None:
            self._misfits.append(tableau)
        return lacking

    def standstills(self, lines: list[NumberedClaim]) -> dict[int, Standstill]:
        """Each claim of a checked proof, by its number."""
        claims = {line.number: line.claim for line in lines}
        return {line.number: self._standstill(line, claims) for line in lines}

    def fixed_cards(self, proof: dict[int, Standstill]) -> int:
        """The cards at or under one that is in its pile in every claim, but for a foot, which may move."""
        piles = functools.reduce(int.__and__, (standstill.claim.piles for standstill in proof.values()))
        tops = self.tops(piles) & ~self.feet
        return sum(sum(pile[: pile.index(top) + 1]) for pile in self.piles for top in pile if top & tops)

    def plainest(self, tops: int, piles: int) -> int:
        """The best card to start from is one that buries, in ``piles``, what it needs itself."""

        def clarity(top: int) -> tuple[int, int]:
            pile = self.pile_of[top] & piles
            return (pile & self.parents[top]).bit_count() + bool(pile & LOWER[top]), pile.bit_count()

        return max(each(tops), key=clarity, default=0)

    def without_a_parent(self, cards: int) -> int:
        """Those of ``cards`` that have none face up at the start."""
        face_up = self.tops(self.claim.piles) | self.claim.built
        return sum(card for card in each(cards) if not self.parents[card] & face_up)

    def as_it_stands(self, card: int) -> Standstill:
        """The start, with ``card`` uncovered. Other cards are placeless only if they plainly cannot move."""
        start, pile = self.claim, next(pile for pile in self.piles if card in pile)
        piles = start.piles & ~sum(pile[pile.index(card) + 1 :])
        tops = self.tops(piles)
        waiting = sum(top for top in each(tops & ~self.feet) if LOWER[top] & piles)
        placeless = card | self.without_a_parent(waiting | start.stock)
        want_columns = (
            placeless & self.fillers if (tops & (placeless | self.feet)).bit_count() == len(self.piles) else 0
        )
        claim = start._replace(piles=piles, stock=0, reserve=start.stock)
        return Standstill(claim, tops, piles & ~tops, tops & placeless, 0, placeless, [], want_columns, [])

    def by_column(self, cards: int) -> list[int]:
        return [card for card in self.pile_of if card & cards]

    def as_drawn(self, cards: int) -> list[int]:
        return [card for card in self.order if card & cards]

    def _standstill(self, line: NumberedClaim, claims: dict[int, Claim]) -> Standstill:
        claim, openings = line.claim, []
        tableau, self._misfits = self.tableau(claim), []
        for step in self.steps(claim):
            child = self.after(claim, step)
            number = next(hint for hint in line.hints if self.covers(claims[hint], child))
            onto = self.parents[step.card] & (tableau.face_up | step.supply)
            rivals = self.kind[step.card] & (tableau.built | step.supply)
            onto *= onto.bit_count() > rivals.bit_count()
            openings.append(Opening(step.card, step.homeward, onto, number))

        tops, movers = self.tops(claim.piles), self.movers(claim)
        placeless, shortages, want_columns = movers & ~tableau.built, {}, 0
        for misfit in self._misfits:
            causes = self._causes(misfit, tableau.face_up)
            if causes[0].rivals & self.fillers:
                want_columns |= sum(cause.rivals for cause in causes)
            for cause in causes:
                if cause.face_up or cause.leaving:
                    shortages[cause] = True
                else:
                    has_parents = self.parents[cause.rivals & -cause.rivals]
                    placeless |= cause.rivals if has_parents else cause.rivals & ~tableau.built
        buried = claim.piles & ~tops
        return Standstill(
            claim, tops, buried, movers, tableau.built, placeless, [*shortages], want_columns, openings
        )

    def _causes(self, misfit: Tableau, face_up_before: int) -> list[Shortage]:
        """As ``lacking`` finds them: one kind that may not enter a column, or else all that want one."""
        causes = []
        for kind in misfit.crowded:
            rivals, parents = misfit.built & kind, self.parents[kind & -kind]
            cause = Shortage(rivals, parents & misfit.face_up, parents & face_up_before & ~misfit.face_up)
            if rivals.bit_count() > cause.face_up.bit_count():
                if not kind & self.fillers:
                    return [cause]
                causes.append(cause)
        return causes
