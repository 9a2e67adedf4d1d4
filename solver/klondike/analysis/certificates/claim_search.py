"""The search that writes a certificate. It uses the checker's moves, and nothing here needs to be trusted.

It explores as a solver does, but turns each lost position into a claim in which only the cards to blame keep
their places, and all others float. docs/internals/certificates.md explains how.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from klondike.analysis.certificates.claim_table import ClaimTable, Proven
from klondike.model.board import STOCK_SIZE, Board
from klondike.model.cards import ACE, DECK, KING
from klondike.proof.certificate import NumberedClaim
from klondike.proof.claims import ALL_CARDS, HIGHER, LOWER, Claim, ClaimMove, Start, Tableau, each, set_of

_ACES = set_of(card for card in DECK if card.rank == ACE)
_PATIENCE = 6  # positions spent on one, before an easier game is asked about it


class EasierGame(NamedTuple):
    """An easier game, by two sets of cards."""

    ordered: int  # the prefix of the stock that keeps its order; the rest is in reserve
    counts_passes: bool = False
    floats: int = 0  # the cards that float as soon as they could go home, safe or not


class _BlamingStart(Start):
    """Notes, each time a card finds no place, which cards would give it one by floating."""

    blame = 0
    tops_in_play = 0

    def lacking(self, tableau: Tableau) -> int | None:
        lacking = super().lacking(tableau)
        if lacking is not None:
            built, face_up, _, crowded = tableau
            for kind in crowded:
                parents = self.kind_parents[kind]
                if (built & kind).bit_count() > (face_up & parents).bit_count():
                    if not kind & self.fillers and parents == lacking:
                        self.blame |= (built & kind) | (parents & ~face_up)
                    elif kind & self.fillers and (self.rules.spaces == "any" or not lacking):
                        self.blame |= (built & kind) | (parents & ~face_up) | self.tops_in_play
        return lacking


class _Node:
    """A position under study. A card's steps and blame are worked out when they are first wanted."""

    def __init__(self, start: _BlamingStart, position: Claim) -> None:
        self.position = position
        self.proven = Proven(position)  # its claim is filled in once the position is lost
        self.examined = 0  # the cards whose steps have been followed
        self.movers = start.movers(position)
        self._start, self._tableau = start, start.tableau(position)
        self._known: dict[int, tuple[list[ClaimMove], int]] = {}

    def steps(self, cards: int) -> list[ClaimMove]:
        return [step for card in each(cards & self.movers) for step in self.steps_and_blame(card)[0]]

    def steps_and_blame(self, mover: int) -> tuple[list[ClaimMove], int]:
        """The steps that it has, and the cards that keep it from others."""
        if mover not in self._known:
            start = self._start
            start.blame, start.tops_in_play = 0, start.tops(self.position.piles)
            self._known[mover] = list(start.steps_of(mover, self.position, self._tableau)), start.blame
        return self._known[mover]


class ClaimSearch:
    """Looks for claims that prove ``board`` lost. ``on_node`` is called for each position, and may raise."""

    def __init__(self, board: Board, on_node: Callable[[], None]) -> None:
        self._start = _BlamingStart(board)
        self._on_node = on_node
        self._nodes = 0
        self._ladder = _ladder_for(self._start)
        self._pile_of = {card: sum(pile) for pile in self._start.piles for card in pile}
        self._lost = ClaimTable(self._start)
        self._won: dict[tuple[int, int, int], list[Claim]] = defaultdict(list)  # by piles, stock and level
        self._wins_below = [0] * len(self._ladder)  # by level: how often the rung below it was asked in vain
        self._safe_cards = functools.cache(self._find_safe_cards)

    def run(self) -> list[NumberedClaim] | None:
        """The lines of a certificate, or ``None`` if a win turned up."""
        attempts = (self._prove_in(self._start.claim, level) for level in range(len(self._ladder)))
        root = next(filter(None, attempts), None)
        if root is None:
            return None
        used, numbers = [root], {root: 1}
        for proven in used:
            for hint in proven.hints:
                if hint not in numbers:
                    used.append(hint)
                    numbers[hint] = len(used)
        return [
            NumberedClaim(numbers[p], p.claim, [numbers[hint] for hint in dict.fromkeys(p.hints)])
            for p in used
        ]

    def _prove_in(self, position: Claim, level: int) -> Proven | None:
        return self._prove(self._settled(self._relaxed(position, level), level), level)

    def _prove(self, position: Claim, level: int) -> Proven | None:
        """A claim that covers a settled ``position`` of the rung at ``level``, or ``None`` if it is won."""
        key = position.piles, position.stock, level
        if self._is_at_goal(position, level):
            return None
        if any(self._start.covers(position, won) for won in self._won.get(key, ())):
            return None
        proven = self._lost.covering(position) or self._expand(position, level)
        if not proven:
            self._won[key].append(position)
        return proven

    def _is_at_goal(self, position: Claim, level: int) -> bool:
        """An easier game may err toward a win. It stops with no card face down, unless kings can jam it."""
        if level == len(self._ladder) - 1 or self._start.rules.spaces == "none":
            return not position.piles | position.stock
        return position.piles == self._start.tops(position.piles)

    def _expand(self, position: Claim, level: int) -> Proven | None:
        """Follow the steps of the cards to blame, until they blame no others.

        Steps between the tableau and the foundations can go round in a cycle. So the positions that they
        lead to form a group, which is proven lost as a whole.
        """
        start, first = self._start, self._node(position)
        group, ask_at, wins_below = [first], self._nodes + _PATIENCE, self._wins_below[level]
        blamed, kept = self._knot(first), 0  # cards that are kept need not keep their order in the stock
        if not blamed:
            taking = first.steps(position.piles) or first.steps(position.stock)
            if not taking:
                blamed = next(each(first.movers & (position.piles | position.stock)))
            else:
                step = min(taking, key=functools.partial(self._rank, position))
                child = self._prove(self._settled(start.after(position, step), level), level)
                if not child or start.covers(child.claim, position):
                    return child
                blamed = _blamed_by(child.claim, position)

        while node := next((node for node in group if blamed & ~node.examined), None):
            blamed = self._with_causes(node, blamed)
            steps = node.steps(blamed & ~node.examined)
            node.examined = blamed
            for step in sorted(steps, key=functools.partial(self._rank, node.position)):
                # If the rung below has won from here or from a later position, it need not be asked.
                if level and self._nodes >= ask_at and wins_below == self._wins_below[level]:
                    if proven := self._prove_in(position, level - 1):
                        return proven
                    self._wins_below[level] += 1
                after = self._settled(start.after(node.position, step), level)
                if (after.piles, after.stock) == (position.piles, position.stock):
                    member = next((other for other in group if start.covers(other.position, after)), None)
                    if not member:
                        group.append(member := self._node(after))
                    node.proven.hints.append(member.proven)
                    continue
                child = self._prove(after, level)
                if not child or start.covers(child.claim, position):  # the step had no part in the loss
                    return child
                node.proven.hints.append(child)
                blamed |= _blamed_by(child.claim, position)
                kept |= child.claim.reserve & position.stock
        for node in group:
            node.proven.claim = _claim_of(node.position, blamed, kept)
            self._lost.add(node.proven)
        return first.proven

    def _node(self, position: Claim) -> _Node:
        self._on_node()
        self._nodes += 1
        return _Node(self._start, position)

    def _knot(self, node: _Node) -> int:
        """Cards that have no steps and blame only each other, or 0."""
        failed = 0
        for top in each(self._start.tops(node.position.piles)):
            if cards := self._with_causes(node, top, knot_without=failed):
                return cards
            failed |= top
        return 0

    def _with_causes(self, node: _Node, cards: int, knot_without: int | None = None) -> int:
        """``cards``, with all that must keep their places so that these get no new steps.

        With ``knot_without``, it is 0 if that takes in one of those cards, or any that has a step.
        """
        start, position = self._start, node.position
        in_play = position.piles | position.stock | position.built
        returning = position.home if start.rules.worry_back and not start.supplies_home else 0
        tops, done = start.tops(position.piles), node.examined
        while waiting := cards & (in_play | returning) & ~done:
            card = waiting & -waiting
            done |= card
            if card & position.stock:
                cards |= self._holding_in_stock(card, position)
            elif card & position.piles:
                cards |= tops & self._pile_of[card]
            elif card & returning:
                cards |= returning & HIGHER[card]
            if card & node.movers:
                steps, blame = node.steps_and_blame(card)
                if knot_without is not None and (steps or card & knot_without):
                    return 0
                cards |= blame
                blockers = LOWER[card] & in_play  # any one of them keeps the card from going home
                if blockers and not blockers & cards:
                    cards |= self._cheapest(blockers, node, cards)
        return cards

    def _cheapest(self, blockers: int, node: _Node, blamed: int) -> int:
        """The one of ``blockers`` that seems to bring the fewest steps with it."""
        position = node.position

        def cost_of_buried(card: int) -> tuple[bool, int]:
            top = self._start.tops(position.piles) & self._pile_of[card]
            return not top & blamed, len(node.steps(top))

        if buried := blockers & position.piles:
            return min(each(buried), key=cost_of_buried)
        if built := blockers & position.built:
            return max(each(built))
        return next(card for card in self._start.row(position.stock).cards if card & blockers)

    def _holding_in_stock(self, card: int, position: Claim) -> int:
        """The stock as far as the first card in reach from ``card`` on. At draw 1, just those two."""
        row = self._start.row(position.stock)
        reach = position.reach | row.last
        end = next(other for other in row.cards[row.cards.index(card) :] if other & reach)
        return card | end if self._start.rules.draw == 1 else position.stock & self._start.row(end).span

    def _rank(self, position: Claim, step: ClaimMove) -> tuple[int, ...]:
        """Steps that are likely to win come first, since a rung is more often won than lost."""
        card, homeward, supply = step
        if card & position.piles:
            return 0, supply.bit_count(), -(self._pile_of[card] & position.piles).bit_count(), not homeward
        if card & position.stock:  # the sooner it comes, the less of the pass is given up
            place = self._start.order.index(card)
            return 1, not card & position.reach, place, supply.bit_count(), not homeward
        return 2, supply.bit_count(), not homeward

    def _relaxed(self, position: Claim, level: int) -> Claim:
        ordered, counts_passes, _ = self._ladder[level]
        return position._replace(
            stock=position.stock & ordered,
            reserve=position.reserve | (position.stock & ~ordered),
            reach=position.reach & ordered,
            recycles=position.recycles if counts_passes else math.inf,
        )

    def _settled(self, position: Claim, level: int) -> Claim:
        """Let safe cards float, and send free ones home. In its rung, that makes a position no easier."""
        start = self._start
        piles, stock, built, home, reserve, floating, reach, recycles = position
        while True:
            gone = home | floating
            safe, row = self._safe_cards(gone), start.row(stock)
            safe |= self._ladder[level].floats & (gone | (gone << 1) | _ACES)
            at_hand = home | built | reserve | start.tops(piles)
            if recycles == math.inf and not reach & ~(row.fresh_reach | row.last):
                at_hand |= row.last  # taking it shifts no other card, and costs no place in the pass
            if leaving := safe & at_hand:
                piles, stock, built, home = (
                    piles & ~leaving,
                    stock & ~leaving,
                    built & ~leaving,
                    home & ~leaving,
                )
                reserve, reach, floating = reserve & ~leaving, reach & ~leaving, floating | leaving
                continue
            if recycles == math.inf:
                reach |= row.fresh_reach
            position = Claim(piles, stock, built, home, reserve, floating, reach, recycles)
            ready = built & ((gone << 1) | _ACES) if start.supplies_home else 0
            if not (free := next((card for card in each(ready) if self._is_uncovered(card, position)), 0)):
                return position
            built, home = built ^ free, home | free

    def _is_uncovered(self, card: int, position: Claim) -> bool:
        start = self._start
        tops = start.tops(position.piles)
        children = start.children[card] & (position.built | (tops & start.feet))
        if not children:
            return True
        others = start.parents[children & -children] & ~card & (position.built | tops | position.floating)
        return children.bit_count() <= others.bit_count()

    def _find_safe_cards(self, gone: int) -> int:
        """The cards, at home or next, on which nothing need lie: it could go home instead."""
        children_of, safe = self._start.children, 0
        for card in each((gone | (gone << 1) | _ACES) & ALL_CARDS):
            children = children_of[card]
            family = functools.reduce(int.__or__, map(children_of.__getitem__, each(children)), children)
            could_go_home = not any(LOWER[other] & ~gone for other in each(family))
            if could_go_home or not (self._start.rules.worry_back or children & ~gone):
                safe |= card
        return safe


def _blamed_by(claim: Claim, position: Claim) -> int:
    """The cards that must keep their places in ``position``, for ``claim`` to cover a step from it."""
    return ALL_CARDS & ~(claim.floating | (claim.reserve & position.stock))


def _claim_of(position: Claim, blamed: int, kept: int) -> Claim:
    """Leave the ``blamed`` cards in place, put other ``kept`` ones in reserve, and let the rest float."""
    reserve = (position.reserve & blamed) | (kept & ~blamed)
    piles, stock, built, home = (cards & blamed for cards in position[:4])
    floating = ALL_CARDS & ~(piles | stock | built | home | reserve)
    return Claim(piles, stock, built, home, reserve, floating, position.reach & stock, position.recycles)


def _ladder_for(start: Start) -> list[EasierGame]:
    """The last rung is as hard as the real game. At draw 1, the stock's order matters only under a limit."""
    is_draw_1, has_limit = start.rules.draw == 1, start.rules.passes is not None
    if is_draw_1 and start.rules.passes == 1:  # blame alone finds which stock cards need their order
        return [EasierGame(start.claim.stock, counts_passes=True)]
    # These spare a proof the many ways to worry low cards back.
    floating = [
        EasierGame(0, floats=set_of(card for card in DECK if card.rank <= rank)) for rank in (KING, 8)
    ]
    easy, hard = ((0,), (STOCK_SIZE,)) if is_draw_1 else ((0, 3), (6, 12, STOCK_SIZE))
    counts = easy if is_draw_1 and not has_limit else easy + hard
    return floating + [EasierGame(sum(start.order[:count]), has_limit and count in hard) for count in counts]
