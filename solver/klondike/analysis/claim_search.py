"""The search that writes a certificate. It uses the checker's moves, and nothing here needs to be trusted.

It explores as a solver does, but turns each lost position into a claim in which only the cards to blame keep
their places, and all others float. docs/internals/certificates.md explains how.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from klondike.board import STOCK_SIZE, Board
from klondike.cards import ACE, DECK, KING
from klondike.proof.certificate import Line
from klondike.proof.claims import ALL_CARDS, HIGHER, LOWER, Claim, Start, Step, Tableau, each, set_of

_ACES = set_of(card for card in DECK if card.rank == ACE)
_NODES_BEFORE_RESTART = 2_000


class Rung(NamedTuple):
    """An easier game, by two sets of cards."""

    ordered: int  # the prefix of the stock that keeps its order; the rest is in reserve
    counts_passes: bool = False
    floats: int = 0  # the cards that float as soon as they could go home, safe or not


# They cost more than they save on most deals, but spare a hard one the many ways to worry low cards back.
_FLOATING_RUNGS = [Rung(0, floats=set_of(card for card in DECK if card.rank <= rank)) for rank in (KING, 8)]


class _Restart(Exception):
    """The search has proved hard, and starts again with more rungs."""


@dataclass(eq=False, slots=True)
class Proven:
    """A claim, and the claims that cover its moves."""

    claim: Claim
    hints: list["Proven"] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class _Node:
    """A position under study. By card: its ``steps``, and the cards that keep it from others (``blame``)."""

    position: Claim
    proven: Proven  # its claim is filled in once the position is lost
    steps: dict[int, list[Step]] = field(default_factory=dict)
    blame: dict[int, int] = field(default_factory=dict)
    examined: int = 0  # the cards whose steps have been followed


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


class ClaimSearch:
    """Looks for claims that prove ``board`` lost. ``on_node`` is called for each position, and may raise."""

    def __init__(self, board: Board, on_node: Callable[[], None]) -> None:
        self._start = _BlamingStart(board)
        self._on_node = on_node
        self._nodes = 0
        self._ladder = _ladder_for(self._start)
        self._pile_of = {card: sum(pile) for pile in self._start.piles for card in pile}
        self._lost: dict[tuple[int, int], list[Proven]] = defaultdict(list)  # by piles and stock
        self._won: dict[tuple[tuple[int, int], int], list[Claim]] = defaultdict(list)
        self._safe_cards = functools.cache(self._find_safe_cards)

    def run(self) -> list[Line] | None:
        """The lines of a certificate, or ``None`` if a win turned up."""
        try:
            root = self._prove_start()
        except _Restart:
            self._ladder = _FLOATING_RUNGS + self._ladder
            root = self._prove_start()
        if root is None:
            return None
        used, numbers = [root], {root: 1}
        for proven in used:
            for hint in proven.hints:
                if hint not in numbers:
                    used.append(hint)
                    numbers[hint] = len(used)
        return [Line(numbers[p], p.claim, [numbers[hint] for hint in dict.fromkeys(p.hints)]) for p in used]

    def _prove_start(self) -> Proven | None:
        top = len(self._ladder) - 1
        return self._prove(self._settled(self._relaxed(self._start.claim, top), top), top)

    def _prove(self, position: Claim, level: int) -> Proven | None:
        """A claim that covers a settled ``position`` of the rung at ``level``, or ``None`` if it is won."""
        key, rung = (position.piles, position.stock), self._ladder[level]
        if key == (0, 0):
            return None
        covers = self._start.covers
        for known in self._lost.get(key, ()):
            if covers(known.claim, position):
                return known
        if any(covers(position, won) for won in self._won.get((key, rung.floats), ())):
            return None
        proven = None
        easier = self._relaxed(position, level - 1) if level else None
        if easier:
            proven = self._prove(self._settled(easier, level - 1), level - 1)
        if not proven and (easier != position or self._ladder[level - 1].floats):
            proven = self._expand(position, level)
        if proven:
            self._lost[key].append(proven)
        else:
            self._won[key, rung.floats].append(position)
        return proven

    def _expand(self, position: Claim, level: int) -> Proven | None:
        """Follow the steps of the cards to blame, until they blame no others.

        Steps between the tableau and the foundations can go round in a cycle. So the positions that they
        lead to form a group, which is proven lost as a whole.
        """
        start, first = self._start, self._node(position)
        group = [first]
        blamed, kept = self._knot(first), 0  # cards that are kept need not keep their order in the stock
        if not blamed:
            dealt = position.piles | position.stock
            taking = [step for card in each(dealt) for step in first.steps.get(card, ())]
            if not taking:
                blamed = next(each(start.movers(position) & dealt))
            else:
                step = min(taking, key=functools.partial(self._rank, position))
                child = self._prove(self._settled(start.after(position, step), level), level)
                if not child or start.covers(child.claim, position):
                    return child
                blamed = _blamed_by(child.claim, position)

        while node := next((node for node in group if blamed & ~node.examined), None):
            blamed = self._with_causes(node, blamed)
            steps = [step for card in each(blamed & ~node.examined) for step in node.steps.get(card, ())]
            node.examined = blamed
            for step in sorted(steps, key=functools.partial(self._rank, node.position)):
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
        self._lost[position.piles, position.stock] += [node.proven for node in group[1:]]
        return first.proven

    def _node(self, position: Claim) -> _Node:
        self._on_node()
        self._nodes += 1
        if self._nodes == _NODES_BEFORE_RESTART:
            raise _Restart
        start, node = self._start, _Node(position, Proven(position))
        tableau = start.tableau(position)
        start.tops_in_play = start.tops(position.piles)
        for card in each(start.movers(position)):
            start.blame = 0
            if steps := list(start.steps_of(card, position, tableau)):
                node.steps[card] = steps
            node.blame[card] = start.blame
        return node

    def _knot(self, node: _Node) -> int:
        """Cards that have no steps and blame only each other, or 0."""
        moving = sum(node.steps)
        for top in each(self._start.tops(node.position.piles) & ~moving):
            cards = self._with_causes(node, top, moving)
            if not cards & moving:
                return cards
            moving |= top
        return 0

    def _with_causes(self, node: _Node, cards: int, give_up_at: int = 0) -> int:
        """``cards``, with all that must keep their places so that these get no new steps."""
        start, position = self._start, node.position
        in_play = position.piles | position.stock | position.built
        returning = position.home if start.rules.worry_back and not start.supplies_home else 0
        tops, done = start.tops(position.piles), node.examined
        while not cards & give_up_at and (waiting := cards & (in_play | returning) & ~done):
            card = waiting & -waiting
            done |= card
            if card & position.stock:
                cards |= self._stock_up_to(card, position)
            elif card & position.piles:
                cards |= tops & self._pile_of[card]
            elif card & returning:
                cards |= returning & HIGHER[card]
            if card in node.blame:
                cards |= node.blame[card]
                blockers = LOWER[card] & in_play  # any one of them keeps the card from going home
                if blockers and not blockers & cards:
                    cards |= self._cheapest(blockers, node, cards)
        return cards

    def _cheapest(self, blockers: int, node: _Node, blamed: int) -> int:
        """The one of ``blockers`` that seems to bring the fewest steps with it."""
        position = node.position

        def cost_of_buried(card: int) -> tuple[bool, int]:
            top = self._start.tops(position.piles) & self._pile_of[card]
            return not top & blamed, len(node.steps.get(top, ()))

        if buried := blockers & position.piles:
            return min(each(buried), key=cost_of_buried)
        if built := blockers & position.built:
            return max(each(built))
        return next(card for card in self._start.row(position.stock).cards if card & blockers)

    def _stock_up_to(self, card: int, position: Claim) -> int:
        """The shortest prefix of the stock that holds ``card`` and ends in a card that is in reach now."""
        row = self._start.row(position.stock)
        reach = position.reach | row.last
        cards = 0
        for other in row.cards:
            cards |= other
            if cards & card and other & reach:
                break
        return cards

    def _rank(self, position: Claim, step: Step) -> tuple[int, ...]:
        """Steps that are likely to win come first, since a rung is more often won than lost."""
        card, homeward, supply = step
        if card & position.piles:
            return 0, supply.bit_count(), -(self._pile_of[card] & position.piles).bit_count(), not homeward
        return 1, supply.bit_count(), not homeward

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


def _ladder_for(start: Start) -> list[Rung]:
    """The last rung is as hard as the real game. At draw 1, the stock's order matters only under a limit."""
    is_draw_1 = start.rules.draw == 1
    easy, hard = ((0,), (12, STOCK_SIZE)) if is_draw_1 else ((0, 3), (6, 12, STOCK_SIZE))
    has_limit = start.rules.passes is not None
    counts = easy if is_draw_1 and not has_limit else easy + hard
    return [Rung(sum(start.order[:count]), has_limit and count in hard) for count in counts]
