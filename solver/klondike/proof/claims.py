"""Claims, and the two things that a proof does with them: covering one, and moving from one.

A claim stands for many positions, and says that all of them are lost. A set of cards is an integer with a
bit for each card, and a card is a set of one. The lemmas are those of docs/certificates.md.
"""

import functools
import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from klondike.model.board import Board
from klondike.model.cards import CARDS_OF_SUIT, DECK, Card
from klondike.model.rules import Rules

CARDS = sorted(DECK, key=lambda card: (card.suit, card.rank))  # in the order of their bits
BIT = {card: 1 << index for index, card in enumerate(CARDS)}
ALL_CARDS = (1 << len(CARDS)) - 1
MAX_SUPPLIES = 5_000  # tried for one move


def set_of(cards: Iterable[Card]) -> int:
    return sum(BIT[card] for card in cards)


def each(cards: int) -> Iterator[int]:
    while cards:
        yield cards & -cards
        cards &= cards - 1


def cards_of(cards: int) -> list[Card]:
    return [CARDS[card.bit_length() - 1] for card in each(cards)]


_SUIT_OF = {BIT[card]: set_of(CARDS_OF_SUIT[card.suit]) for card in DECK}
LOWER = {card: suit & (card - 1) for card, suit in _SUIT_OF.items()}
HIGHER = {card: suit & ~card & ~LOWER[card] for card, suit in _SUIT_OF.items()}


class Claim(NamedTuple):
    """Each card is in exactly one of the first six sets."""

    piles: int  # in their columns as at the start; the top one of each pile is face up
    stock: int  # in the stock or the waste, in their order at the start
    built: int  # face up, and needing a parent or a column
    home: int
    reserve: int  # at hand whenever they are wanted, for the tableau or for home
    floating: int  # as good as a card can be: it offers a slot, needs none, and counts as home
    reach: int  # stock cards that this pass can still turn up. The last is in reach, listed or not
    recycles: float  # left; infinite without a pass limit


class ClaimMove(NamedTuple):
    """A card goes home or into the tableau, once the cards of ``supply`` have entered the tableau."""

    card: int
    homeward: bool
    supply: int


class Tableau(NamedTuple):
    """A claim's tableau, as far as counting slots needs it."""

    built: int
    face_up: int
    columns: int  # that no pile holds
    crowded: frozenset[int]  # includes each kind that has more built cards than face-up parents


class Row(NamedTuple):
    """The stock cards of a claim, in order."""

    cards: list[int]
    last: int
    fresh_reach: int  # what a fresh pass turns up
    span: int  # all cards of the start's stock, as far as the last of these


class TooManySupplies(Exception):
    """A move has more ways to be supplied than the checker will try."""


@functools.cache
def _building(rules: Rules) -> tuple[int, dict[int, int], dict[int, int], dict[int, int]]:
    """The cards that may enter an empty column; and each card's parents, children and kind."""
    parents = {BIT[card]: set_of(c for c in DECK if rules.may_lie_on(card, c)) for card in DECK}
    children = {BIT[card]: set_of(c for c in DECK if rules.may_lie_on(c, card)) for card in DECK}
    # A kind is all the cards that have the same parents. So the kings are one.
    kind = {card: sum(c for c in parents if parents[c] == parents[card]) for card in parents}
    return set_of(filter(rules.may_enter_empty_column, DECK)), parents, children, kind


class Premise:
    """The position to be proven lost, with its rules. Claims refer to its piles and its stock's order."""

    def __init__(self, board: Board) -> None:
        rules = self.rules = board.rules
        piles = [column[: down + 1] for column, down in zip(board.columns, board.face_down, strict=True)]
        self.piles = [[BIT[card] for card in pile] for pile in piles]
        self.order = [BIT[card] for card in board.stock_order()]
        self.fillers, self.parents, self.children, self.kind = _building(rules)
        self.feet = sum(pile[0] for pile in self.piles if pile) & self.fillers
        # Worrying back is part of a supply, unless any card may fill a space: then it is a step of its own.
        self.supplies_home = rules.worry_back and rules.spaces != "any"
        self.tops = functools.lru_cache(1 << 16)(self._tops)
        self.row = functools.lru_cache(1 << 16)(self._row)
        self.unreached = functools.lru_cache(1 << 16)(self._unreached)

        piled, stock, home = sum(map(sum, self.piles)), sum(self.order), set_of(board.home_cards())
        self.claim = Claim(
            piles=piled,
            stock=stock,
            built=ALL_CARDS & ~(piled | stock | home),
            home=home,
            reserve=0,
            floating=0,
            reach=self._reach_from(self.order, len(board.waste)),
            recycles=math.inf if board.recycles_left is None else board.recycles_left,
        )

    def covers(self, claim: Claim, other: Claim) -> bool:
        """Whether ``claim`` stands for every position that ``other`` does (lemma 3)."""
        if (
            other.piles & ~claim.floating != claim.piles
            or other.floating & ~claim.floating
            or claim.built & ~other.built
            or (other.reserve | other.stock) & ~(claim.stock | claim.reserve | claim.floating)
            or (claim.home & ~other.home and not self.supplies_home)
            or claim.recycles < other.recycles
        ):
            return False
        row = self.row(claim.stock)
        reach = claim.reach | row.last | (row.fresh_reach if claim.recycles - 1 >= other.recycles else 0)
        in_order = claim.stock if self.rules.draw == 1 else row.span  # else a gap would shift the draws
        return other.stock & in_order == claim.stock and not other.reach & self.unreached(claim.stock, reach)

    def steps(self, claim: Claim) -> Iterator[ClaimMove]:
        """Every move from ``claim`` that might leave what it covers (lemma 4)."""
        built, face_up, columns, crowded = self.tableau(claim)
        at_hand = claim.reserve | (claim.home if self.supplies_home else 0)
        in_play = claim.piles | claim.stock | claim.built
        for card in each(self.movers(claim)):
            if not card & claim.home and not LOWER[card] & in_play:
                # To be uncovered, the card must keep its own place while it offers no slot.
                children = {self.kind[child] for child in each(self.children[card] & built)}
                uncovered = Tableau(built, face_up & ~card, columns, crowded | children)
                for supply in self._supplies(uncovered, at_hand & ~LOWER[card], claim.home):
                    yield ClaimMove(card, True, supply)
            if not card & built:
                placed = Tableau(built | card, face_up, columns, crowded | {self.kind[card]})
                for supply in self._supplies(placed, at_hand, claim.home):
                    yield ClaimMove(card, False, supply)

    def movers(self, claim: Claim) -> int:
        """The cards that might take a step."""
        row = self.row(claim.stock)
        reach = claim.reach | row.last | (row.fresh_reach if claim.recycles else 0)
        movers = self.tops(claim.piles) | reach | claim.built
        if self.rules.worry_back and not self.supplies_home:
            movers |= sum(card for card in each(claim.home) if not claim.home & HIGHER[card])
        return movers

    def tableau(self, claim: Claim) -> Tableau:
        tops = self.tops(claim.piles)
        built = claim.built | (tops & self.feet)  # such a foot could as well have been moved there
        face_up = built | tops | claim.floating
        crowded = frozenset(
            self.kind[card]
            for card in each(built)
            if (built & self.kind[card]).bit_count() > (face_up & self.parents[card]).bit_count()
        )
        return Tableau(built, face_up, len(self.piles) - (tops & ~built).bit_count(), crowded)

    def after(self, claim: Claim, step: ClaimMove) -> Claim:
        """Where a step leads. Reserve cards go home with a higher card of their suit."""
        card, homeward, supply = step
        piles, stock, built, home, reserve, floating, reach, recycles = claim
        if card & stock:
            row = self.row(stock)
            if not card & (reach | row.last):
                recycles -= 1
            stock ^= card
            reach = self._reach_from(self.row(stock).cards, row.cards.index(card))
        built, home, reserve = built | supply, home & ~supply, reserve & ~supply
        if homeward:
            built, home, reserve = (
                built & ~card,
                home | card | (reserve & LOWER[card]),
                reserve & ~LOWER[card],
            )
        else:
            built, home = built | card, home & ~card
        return Claim(piles & ~card, stock, built, home, reserve, floating, reach, recycles)

    def lacking(self, tableau: Tableau) -> int | None:
        """``None`` if every built card has a place (lemma 1). Else cards of which one must turn up first."""
        built, face_up, columns, crowded = tableau
        wanted = 0
        for kind in crowded:
            parents = self.parents[kind & -kind]
            extra = (built & kind).bit_count() - (face_up & parents).bit_count()
            if extra > 0:
                if not kind & self.fillers:
                    return parents
                columns -= extra
                wanted |= parents
        return wanted if columns < 0 else None

    def _supplies(self, tableau: Tableau, at_hand: int, home: int) -> Iterator[int]:
        """Sets of cards ``at_hand`` that give every card a place. Any set that does includes one of them."""
        waiting, seen = [(0, tableau)], set()
        while waiting:
            supply, tableau = waiting.pop()
            lacking = self.lacking(tableau)
            if lacking is None:
                yield supply
                continue
            if not (parents := lacking & at_hand & ~supply):
                continue
            built, face_up, columns, crowded = tableau
            for parent in each(parents):
                added = parent | (home & HIGHER[parent])  # the cards above it come off its foundation first
                if (larger := supply | added) not in seen:
                    seen.add(larger)
                    kinds = crowded.union(map(self.kind.__getitem__, each(added)))
                    waiting.append((larger, Tableau(built | added, face_up | added, columns, kinds)))
            if len(seen) > MAX_SUPPLIES:
                raise TooManySupplies

    def _tops(self, piles: int) -> int:
        return sum(next((card for card in reversed(pile) if card & piles), 0) for pile in self.piles)

    def _row(self, stock: int) -> Row:
        cards = [card for card in self.order if card & stock]
        if not cards:
            return Row([], 0, 0, 0)
        span = sum(self.order[: self.order.index(cards[-1]) + 1])
        return Row(cards, cards[-1], self._reach_from(cards, 0), span)

    def _unreached(self, stock: int, reach: int) -> int:
        """Each card of ``stock`` that is out of ``reach``, with all from there to the next (lemma 2)."""
        cards, is_reached = 0, True
        for card in self.order:
            is_reached = bool(card & reach) if card & stock else is_reached
            cards |= 0 if is_reached else card
        return cards

    def _reach_from(self, cards: list[int], cursor: int) -> int:
        """What whole draws turn up, with so many of ``cards`` in the waste, its top included (lemma 2)."""
        return sum(cards[(cursor or self.rules.draw) - 1 :: self.rules.draw])
