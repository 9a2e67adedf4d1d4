"""A checked proof in words. docs/internals/reasons.md says why each sentence is true.

The first claim is told from a card that never moves. Each step then opens a case, with its new facts.
"""

import functools
import re
from collections import defaultdict, deque
from collections.abc import Iterator

from klondike.analysis.reasons.chain import Chains, Detail
from klondike.analysis.reasons.naming import LEGEND, CardNames, listed
from klondike.analysis.reasons.obstacles import Opening, Standstill, WatchedStart
from klondike.model.board import Board
from klondike.proof.claims import LOWER, each

MAX_LINES = 12
WIDTH = 80
_MAX_CARDS_IN_FULL = 10  # more would be a wall of words, if they fitted at all
_LINE = re.compile(rf"\S.{{0,{WIDTH - 1}}}(?= |$)")

Moved = tuple[int, ...]  # cards, in the order of their moves


def line_count(paragraphs: list[str]) -> int:
    return sum(len(_LINE.findall(paragraph)) for paragraph in paragraphs)


def tell(
    board: Board, start: WatchedStart, proof: dict[int, Standstill], unseen: int, max_lines: int
) -> list[str] | None:
    """The paragraphs of the whole argument, in the roomiest form that fits, if any does."""
    cards = functools.reduce(int.__or__, (standstill.placeless for standstill in proof.values())).bit_count()
    for detail in Detail:
        if detail == Detail.FULL and cards > _MAX_CARDS_IN_FULL:
            continue
        parts = _Argument(CardNames(board, start, unseen), start, proof, detail).paragraphs()
        for paragraphs in (
            [*parts[0], *map(" ".join, parts[1:])],
            [line for part in parts for line in _unbroken(part)],
            [*map(" ".join, parts)],
            [" ".join(map(" ".join, parts))],
        ):
            if line_count(paragraphs) <= max_lines:
                return paragraphs
    return None


def _unbroken(sentences: list[str]) -> list[str]:
    """Lines of whole sentences."""
    lines = sentences[:1]
    for sentence in sentences[1:]:
        joined = f"{lines[-1]} {sentence}"
        lines[-1:] = [joined] if line_count([joined]) == line_count(lines[-1:]) else [lines[-1], sentence]
    return lines


class _Argument:
    def __init__(
        self, names: CardNames, start: WatchedStart, proof: dict[int, Standstill], detail: Detail
    ) -> None:
        self._names, self._start, self._proof, self._detail = names, start, proof, detail
        self._chains = Chains(start, names, detail)
        self._moves_told: set[tuple[int, bool]] = set()
        self._visited, self._tops_told = {1}, proof[1].tops
        self._put_off: deque[tuple[list[Opening], Moved]] = deque()
        self._told: list[list[str]] = []
        self._last_case: Moved = ()

    def paragraphs(self) -> list[list[str]]:
        names, start, root = self._names, self._start, self._proof[1]
        stuck = max(each(start.tops(start.fixed_cards(self._proof))), key=self._clarity, default=0)
        thesis = ["Whatever is played, some card gets stuck."]
        if stuck:
            names.located |= stuck & root.tops
            thesis = [f"{names.placed(stuck, root)} can never leave {names.place(stuck)}."]
        if self._detail == Detail.TERSE:
            names.located = ~0
            if burying := [top for top in start.by_column(root.tops) if start.pile_of[top] & root.buried]:
                thesis.append(f"The key cards lie under {names.in_a_row(burying)}.")
        first = stuck or max(each(root.tops), key=self._clarity, default=0)
        chain = self._chains.new_facts([root], first)
        self._told = [["", *chain]]
        self._open_cases([root], ())
        has_other_orders = bool(self._put_off)
        while self._put_off:
            self._tell_case(*self._put_off.popleft(), is_new=False)
        if root.openings:
            self._told[-1].append(
                "No other move or order helps." if has_other_orders else "Nothing else helps."
            )
        elif stuck and len(chain) > 1:
            self._told[-1].append(f"So nothing can free {names.name(stuck)}.")
        has_marks = any("<" in sentence for paragraph in (thesis, *self._told) for sentence in paragraph)
        self._told[0][0] = " ".join([thesis[0], *[LEGEND] * has_marks, *thesis[1:]])
        return self._told

    def _clarity(self, top: int) -> tuple[int, int]:
        """The best card to start from is one that buries what it needs itself."""
        pile = self._start.pile_of[top] & self._proof[1].claim.piles
        return (pile & self._start.parents[top]).bit_count() + bool(pile & LOWER[top]), pile.bit_count()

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
        self._names.located |= next_top
        self._tops_told |= next_top
        facts = [*self._other_new_tops(unvisited), *self._chains.new_facts(unvisited, next_top, card)]
        if is_new or facts:
            heading = f"{self._condition(moved)} {self._move(openings)}"
            if next_top:
                sentences = [f"{heading}, {self._still_in_the_way(next_top, results[0])}.", *facts]
            elif facts:
                sentences = [f"{heading}: {_continued(facts[0])}", *facts[1:]]
            else:
                sentences = [f"{heading}, that is not enough."]
            is_dead_end = (next_top or facts) and not any(after.openings for after in results)
            self._told.append([*sentences, "Dead end."] if is_dead_end else sentences)
            self._last_case = (*moved, card)
        self._open_cases(unvisited, (*moved, card))

    def _other_new_tops(self, standstills: list[Standstill]) -> Iterator[str]:
        """A move may free the top of another column too, which then floats."""
        for standstill in standstills:
            for top in each(standstill.tops & ~self._tops_told):
                self._tops_told |= top
                self._names.located |= top
                above = self._names.name(self._start.pile_of[top] & self._proof[1].tops)
                yield f"Under {above}, {self._still_in_the_way(top, standstill)}."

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
