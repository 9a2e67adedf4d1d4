"""Why the cards of one claim cannot move, as a chain of sentences. Each fact is told once in a proof."""

import enum
from collections import defaultdict
from collections.abc import Hashable, Sequence

from klondike.analysis.reasons.naming import CardNames
from klondike.analysis.reasons.obstacles import Shortage, Standstill, WatchedStart
from klondike.proof.claims import ALL_CARDS, HIGHER, LOWER, each

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven")


class Detail(enum.IntEnum):
    """How many words an argument can afford. Each gives all the facts."""

    FULL = 0
    BRIEF = 1  # what keeps a suit from going home is said once, and not for each card
    TERSE = 2  # that is said once for all cases, and a case is opened only if its facts need that


class Chains:
    def __init__(self, start: WatchedStart, names: CardNames, detail: Detail) -> None:
        self._start, self._names, self._detail = start, names, detail
        self._facts: set[Hashable] = set()
        self._needs_told = 0
        self._blockers: dict[int, int] = defaultdict(int)  # by card: lower ones that it is said to wait for
        self._case: list[Standstill] = []
        self._sentences: list[str] = []
        self._antecedents: tuple[int, ...] = ()  # what a "which" after the last sentence could stand for
        self._waits_later = False
        self.needs_case = False  # whether some of the last facts hold only after the moves of their case

    def new_facts(
        self, standstills: list[Standstill], *first: int, later: Sequence[Standstill] = ()
    ) -> list[str]:
        """Of claims that make one case. It tells too what the foundations wait for in ``later`` ones."""
        self._sentences, self._case, self.needs_case, self._waits_later = [], standstills, False, bool(later)
        for standstill in standstills:
            self._follow(standstill, [standstill.placeless, standstill.movers, *reversed(first)])
        if later:
            self._tell_waits([*later], standstills[0], ~self._start.claim.home)
        return self._sentences

    def facts_from(self, card: int, standstill: Standstill, fixed: int) -> list[str]:
        """Only those that ``card`` leads to. A ``fixed`` or buried card is the plainest bar to going home."""
        self._sentences, self._case = [], [standstill]
        for top in each(standstill.tops):
            self._blockers[top] = LOWER[top] & fixed or LOWER[top] & standstill.buried
        self._follow(standstill, [card])
        return self._sentences

    def _follow(self, standstill: Standstill, waiting: list[int]) -> None:
        """From the last ``waiting`` cards on, each card's facts follow the fact that names it."""
        claim, done = standstill.claim, standstill.claim.floating
        self._antecedents = ()
        while waiting:
            if not (cards := waiting.pop() & ~done):
                continue
            card = cards & -cards
            done |= card
            if card & claim.piles & ~standstill.tops:
                named = [self._start.pile_of[card] & standstill.tops]
            elif card & claim.stock & ~standstill.movers:
                named = self._tell_reach(standstill)
            else:
                named = self._tell_card(card, standstill)
            waiting += [cards, *reversed(named)]

    def _say(self, sentence: str) -> None:
        self._sentences.append(sentence)
        self._antecedents = ()

    def _is_new(self, fact: Hashable) -> bool:
        is_new = fact not in self._facts
        self._facts.add(fact)
        return is_new

    def _tell_card(self, card: int, standstill: Standstill) -> list[int]:
        """Return the cards that its facts lead on to, even if those facts were told before."""
        parents, named = self._start.parents, []
        shortages = [one for one in standstill.shortages if card & (one.leaving or one.rivals)]
        if card & standstill.placeless:
            named += [parents[card] & ~standstill.buried, parents[card]]
            if self._detail and any(not one.leaving for one in shortages):
                self._needs_told |= card  # that fact names its parents
            if not card & self._needs_told:
                self._tell_need(card, standstill)
        for shortage in shortages:
            named += [shortage.rivals, parents[shortage.rivals & -shortage.rivals]]
            spare = 0 if self._detail and shortage.leaving else shortage.face_up.bit_count()
            if self._is_new((shortage.rivals, shortage.leaving, spare)):
                self._tell_shortage(shortage, standstill)
        if card & standstill.want_columns:
            named += [standstill.want_columns, standstill.tops]
            self._tell_columns(standstill)
        if card & standstill.claim.home:
            named.append(self._tell_way_back(card, standstill))
        elif card & standstill.movers:
            named.append(self._tell_wait(card, standstill))
        return named

    def _tell_need(self, card: int, standstill: Standstill) -> None:
        names, parents = self._names, self._start.parents[card]
        movers = standstill.movers & ~standstill.claim.home
        is_full = card & movers and not (self._detail and self._needs_told)
        alike = standstill.placeless & self._start.kind[card] & ~self._needs_told
        subjects = card if is_full else alike if self._detail else alike & ~movers
        self._needs_told |= subjects if parents or not self._detail else self._start.kind[card]  # of kings
        subject = names.placed(subjects, standstill)
        onto = [names.placed(parents, standstill, "or", subjects)] if parents else []
        column = ["an empty column"] if card & self._start.fillers else []
        if is_full:
            ways = [f"onto {place}" for place in onto] + [f"into {place}" for place in column] + ["home"]
            if blocker := self._blocker(card, standstill):
                self._blockers[card] |= blocker
                ways[-1] += f" after {names.placed(blocker, standstill, subject=card)}"
            self._say(f"{subject} can go only {', or '.join(ways)}.")
            return
        places = " or ".join(onto + column) or "a column, which these rules forbid"
        self._say_need(subjects, subject, f"{'needs' if subjects == card else 'need'} {places}.")
        at_large = parents & ~standstill.buried
        self._antecedents = () if column else (parents, at_large)

    def _say_need(self, cards: int, subject: str, needs: str) -> None:
        if cards in self._antecedents:
            self._sentences[-1] = f"{self._sentences[-1][:-1]}, which {needs}"
        else:
            self._say(f"{subject} {needs}")

    def _blocker(self, card: int, standstill: Standstill) -> int:
        """A lower card of its suit that is not home: one named for it before, or else one that is stuck."""
        claim = standstill.claim
        lower = LOWER[card] & (claim.piles | claim.stock | claim.built)
        best = lower & self._blockers[card] or lower & ~standstill.movers or lower
        return best & -best

    def _tell_wait(self, card: int, standstill: Standstill) -> int:
        names, blocker = self._names, self._blocker(card, standstill)
        if self._waits_later or not blocker & ~self._blockers[card]:
            return blocker
        if not self._detail and len(self._case) == 1:
            self._blockers[card] |= blocker
            subject = names.placed(card, standstill)
            self._say(f"{subject} cannot go home before {names.placed(blocker, standstill, subject=card)}.")
            return blocker
        return self._tell_waits(self._case, standstill, ALL_CARDS)

    def _tell_waits(self, standstills: list[Standstill], now: Standstill, among: int) -> int:
        blockers = 0
        for other in standstills:
            for mover in each(other.movers & ~other.claim.home):
                if (blocker := self._blocker(mover, other)) & among & ~self._blockers[mover]:
                    blockers |= blocker
                    for higher in each(HIGHER[blocker]):
                        self._blockers[higher] |= blocker
        if blockers:
            self.needs_case = True
            self._say(f"The foundations must wait for {self._names.placed(blockers, now)}.")
        return blockers

    def _tell_shortage(self, shortage: Shortage, standstill: Standstill) -> None:
        names, (rivals, face_up, leaving) = self._names, shortage
        subject, parents = (
            names.placed(rivals, standstill, "or" if leaving else "and"),
            self._start.parents[rivals & -rivals],
        )
        column = ["an empty column"] if rivals & self._start.fillers else []
        if self._detail and not (leaving or column) and rivals.bit_count() == parents.bit_count() == 2:
            self._say_need(rivals, subject, f"need both {names.placed(parents, standstill)}.")
            self._antecedents = (parents,)
            return
        if self._detail and leaving and not rivals & ~self._needs_told:  # their other places are known
            self._say(f"{names.name(leaving)} cannot go home while it holds {subject}.")
            return
        missing = parents & ~face_up & ~leaving
        others = [names.placed(missing, standstill, "or"), *column] if missing else column
        if not leaving:
            self._say(f"{subject} cannot share {names.listed(face_up)}: one needs {' or '.join(others)}.")
            return
        others += [f"{names.listed(face_up, 'or')} if that is free"] if face_up else []
        way_out = f", which could move only to {' or '.join(others)}" if others else ""
        self._say(f"{names.name(leaving)} cannot go home while it holds {subject}{way_out}.")

    def _tell_columns(self, standstill: Standstill) -> None:
        """A king at the foot of its pile is told as holding that column, not as wanting one."""
        kings = sum(
            foot for foot in each(standstill.tops & standstill.built) if not self._start.parents[foot]
        )
        holders = self._start.by_column(standstill.tops & ~standstill.built | kings)
        left, wanting = len(self._start.piles) - len(holders), standstill.want_columns & ~kings
        if self._is_new(
            (sum(map(self._start.pile_of.__getitem__, holders)), wanting if left and not self._detail else 0)
        ):
            room = "no column is empty."
            if left:
                columns = f"{_NUMBERS[left]} column{'s' * (left > 1)}"
                room = f"{self._names.placed(wanting, standstill)} have just {columns} to share."
            verb = "stay" if len(holders) > 1 else "stays"
            self._say(f"While {self._names.in_a_row(holders)} {verb}, {room}" if holders else room)

    def _tell_way_back(self, card: int, standstill: Standstill) -> int:
        names, worry_back = self._names, self._start.rules.worry_back
        higher = HIGHER[card] & standstill.claim.home if worry_back else 0
        if (higher or not worry_back) and self._is_new(("home", card, 0 if self._detail else higher)):
            unless = f" while {names.listed(higher, 'or')} is there too" if higher else ""
            self._say(f"Once home, {names.name(card)} cannot come back{unless}.")
        return higher

    def _tell_reach(self, standstill: Standstill) -> list[int]:
        start, names, stock = self._start, self._names, standstill.claim.stock
        wanted = 0
        for card in each(standstill.movers | standstill.placeless):
            wanted |= start.parents[card] if card & standstill.placeless else 0
            wanted |= self._blocker(card, standstill) if card & standstill.movers else 0
        for shortage in standstill.shortages:
            wanted |= start.parents[shortage.rivals & -shortage.rivals]
        in_reach, out = (
            start.as_drawn(stock & cards) for cards in (standstill.movers, wanted & ~standstill.movers)
        )
        if out := [card for card in out if self._is_new(("reach", card, sum(in_reach)))]:
            names.located |= sum(in_reach)
            keys = f"one of {names.in_a_row(in_reach)}" if len(in_reach) > 1 else names.name(in_reach[0])
            cards = f"any of {names.in_a_row(out)}" if len(out) > 2 else names.listed(sum(out), "or")
            lead = "No draw ends on" if start.rules.draw > 1 else "The waste cannot show"
            self._say(f"{lead} {cards} until {keys} is taken.")
            self.needs_case = True
        return in_reach
