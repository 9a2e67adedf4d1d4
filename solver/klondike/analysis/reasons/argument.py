"""A checked proof in words. docs/internals/reasons.md says why each sentence is true.

The first claim is told from a card that never moves. Each step then opens a case, with its new facts.
"""

import functools
import re
from collections import defaultdict, deque

from klondike.analysis.reasons.chain import Chains, Detail
from klondike.analysis.reasons.layout import Parts, least_lines
from klondike.analysis.reasons.naming import IN_STOCK, IN_STOCK_OR_BURIED, LEGEND, CardNames
from klondike.analysis.reasons.obstacles import Opening, Standstill, WatchedStart
from klondike.model.board import Board
from klondike.proof.claims import each
from klondike.text import listed

# The easiest to follow come first. Each says which cards go without their places, and how many lines it must
# leave for breaks.
_FORMS: dict[Detail, list[tuple[re.Pattern[str] | None, int]]] = {
    Detail.FULL: [(None, 3)],
    Detail.BRIEF: [(None, 3), (IN_STOCK, 2)],
    Detail.TERSE: [(IN_STOCK, 2), (IN_STOCK_OR_BURIED, 0)],
}
_MAX_CARDS = {Detail.FULL: 10, Detail.BRIEF: 18, Detail.TERSE: 52}  # more would hardly fit

Moved = tuple[int, ...]  # cards, in the order of their moves


def tell(
    board: Board, start: WatchedStart, proof: dict[int, Standstill], unseen: int, max_lines: int
) -> Parts | None:
    """The whole argument, in the roomiest form that fits, if any does."""
    cards = functools.reduce(int.__or__, (standstill.placeless for standstill in proof.values())).bit_count()
    for detail, forms in _FORMS.items():
        if cards > _MAX_CARDS[detail]:
            continue
        parts = _Argument(CardNames(board, start, unseen), start, proof, detail).parts()
        for places, spare in forms:
            shorter = [[places.sub("", sentence) for sentence in part] for part in parts] if places else parts
            if least_lines(shorter) + spare <= max_lines:
                return shorter
    return None


class _Argument:
    def __init__(
        self, names: CardNames, start: WatchedStart, proof: dict[int, Standstill], detail: Detail
    ) -> None:
        self._names, self._start, self._proof, self._detail = names, start, proof, detail
        self._chains = Chains(start, names, detail)
        self._moves_told: set[tuple[int, bool]] = set()
        self._visited, self._tops_told = {1}, proof[1].tops
        self._put_off: deque[tuple[list[Opening], Moved]] = deque()
        self._told: Parts = []
        self._last_case: Moved = ()
        self._idle = 0  # cards whose moves bring no new fact
        self._of_other_orders: list[str] = []

    def parts(self) -> Parts:
        names, start, root = self._names, self._start, self._proof[1]
        stuck = start.plainest(start.tops(start.fixed_cards(self._proof)), root.claim.piles)
        thesis = "Whatever is played, some card gets stuck."
        if stuck:
            names.located |= stuck & root.tops
            thesis = f"{names.placed(stuck, root)} can never leave {names.place(stuck)}."
        later = [*self._proof.values()] if self._detail == Detail.TERSE else []
        chain = self._chains.new_facts(
            [root], stuck or start.plainest(root.tops, root.claim.piles), later=later
        )
        self._told = [[thesis, *chain]]
        self._open_cases([root], ())
        has_other_orders = bool(self._put_off)
        while self._put_off:
            self._tell_case(*self._put_off.popleft(), is_new=False)
        if self._idle:
            self._told.append([f"Moving {names.listed(self._idle, 'or')} is not enough."])
        if others := self._of_other_orders:
            self._told.append([f"In other orders, {_continued(others[0])}", *others[1:]])
        if root.openings:
            self._told[-1].append(
                "No other move or order helps." if has_other_orders else "Nothing else helps."
            )
        elif stuck and len(chain) > 1:
            self._told[-1].append(f"So nothing can free {names.name(stuck)}.")
        if any("<" in sentence for part in self._told for sentence in part):
            self._told[0][0] += f" {LEGEND}"
        return self._told

    def _open_cases(self, standstills: list[Standstill], moved: Moved) -> None:
        """A move is told where it first becomes possible. Its other orders wait, and may need no words."""
        moves: dict[tuple[int, bool], list[Opening]] = defaultdict(list)
        for standstill in standstills:
            for opening in standstill.openings:
                moves[opening.card, opening.homeward].append(opening)
        new = [move for move in moves if move not in self._moves_told]
        self._moves_told.update(new)
        self._put_off.extend((moves[move], moved) for move in moves if move not in new)
        for move in new:
            self._tell_case(moves[move], moved, is_new=True)

    def _tell_case(self, openings: list[Opening], moved: Moved, is_new: bool) -> None:
        """``openings`` are the ways to make one move, which differ in the cards brought in for it."""
        card, numbers = openings[0].card, dict.fromkeys(opening.leads_to for opening in openings)
        results = [self._proof[number] for number in numbers]
        unvisited = [self._proof[number] for number in numbers if number not in self._visited]
        self._visited.update(numbers)
        next_top = 0 if card in moved else self._start.pile_of.get(card, 0) & results[0].tops & ~card
        unplaced, facts = self._facts(unvisited, next_top, card)
        is_terse = self._detail == Detail.TERSE
        if is_terse and not is_new and not self._chains.needs_case:
            self._of_other_orders += facts
        elif is_terse and not facts and not unplaced:
            self._idle |= card if is_new else 0
        elif is_new or facts:
            heading = f"{self._condition(moved)} {self._move(openings)}"
            if unplaced:
                sentences = [f"{heading}, {self._still_in_the_way(next_top, results[0])}.", *facts]
            elif facts:
                sentences = [f"{heading}: {_continued(facts[0])}", *facts[1:]]
            else:
                sentences = [f"{heading}, that is not enough."]
            is_dead_end = (next_top or facts) and not any(after.openings for after in results)
            self._told.append([*sentences, "Dead end."] if is_dead_end and not is_terse else sentences)
            self._last_case = (*moved, card)
        self._open_cases(unvisited, (*moved, card))

    def _facts(self, standstills: list[Standstill], next_top: int, card: int) -> tuple[int, list[str]]:
        """The new facts of a case, and ``next_top`` unless they place it.

        A move may free the top of another column too, which then floats. So any top may be new.
        """
        names, new_tops = self._names, dict[int, Standstill]()
        for standstill in standstills:
            new_tops |= dict.fromkeys(each(standstill.tops & ~self._tops_told), standstill)
            self._tops_told |= standstill.tops
        tops = sum(new_tops)
        by_facts = tops if self._detail == Detail.TERSE else 0  # those are placed where they are first named
        names.located = (names.located | tops | next_top) & ~by_facts
        chain = self._chains.new_facts(standstills, next_top, card)
        placed, names.located = by_facts & names.located, names.located | tops
        facts = []
        for top in each(tops & ~placed & ~next_top):
            above = names.name(self._start.pile_of[top] & self._proof[1].tops)
            facts.append(f"Under {above}, {self._still_in_the_way(top, new_tops[top])}.")
        return next_top & ~placed, facts + chain

    def _condition(self, moved: Moved) -> str:
        if not moved:
            return "If"
        return "If then" if moved == self._last_case else f"If, after {listed(map(self._names.name, moved))},"

    def _move(self, openings: list[Opening]) -> str:
        name = self._names.name(openings[0].card)
        if openings[0].homeward:
            return f"{name} goes home"
        onto = functools.reduce(int.__or__, (opening.onto for opening in openings))
        ways = [f"onto {self._names.listed(onto, 'or')}"] if onto else []
        ways += [] if all(opening.onto for opening in openings) else ["into an empty column"]
        return f"{name} goes {' or '.join(ways)}"

    def _still_in_the_way(self, top: int, after: Standstill) -> str:
        names = self._names
        buried = self._start.by_column(self._start.pile_of[top] & after.buried)[::-1]
        if not buried or self._detail:
            return f"{names.name(top)} still blocks {names.place(top)}"
        names.located |= sum(buried)
        return f"{names.name(top)} still buries {names.in_a_row(buried)}"


def _continued(sentence: str) -> str:
    """A card's name keeps its capitals."""
    return sentence[0].lower() + sentence[1:] if sentence[1].islower() else sentence
