"""The ways of numbering deals. A number means the same cards for ever."""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from klondike.deals import shuffles, solvitaire
from klondike.errors import KlondikeError, require_whole_number
from klondike.model.board import Board
from klondike.model.cards import DECK
from klondike.model.rules import Rules
from klondike.notation.found import ProgramRules, drawing_one, kpat_rules

DEFAULT_NUMBERING = "solvitaire"


@dataclass(frozen=True)
class Numbering:
    """One program's deal numbers, from ``first`` to ``last``.

    ``decks`` turns checked numbers into rows of card codes, in the order of ``Board.from_deck``.
    ``rules(**stated)`` are the program's rules, but for the fields that are stated.
    """

    name: str
    first: int
    last: int
    decks: Callable[[Sequence[int]], NDArray[np.uint8]]
    rules: ProgramRules = Rules
    suits_ranges: bool = True  # whether neighbouring numbers are independent deals
    not_a_deal: int | None = None  # a number in the range that asks the program for a random deal

    def check(self, number: int) -> int:
        """The number as a plain integer, if it names a deal."""
        number = require_whole_number(f"a {self.name} deal number", number, self.first, self.last)
        if number == self.not_a_deal:
            raise KlondikeError(f"{self.name}:{number} asks that program for a random deal, and names none")
        return number

    def board(self, number: int, rules: Rules | None = None) -> Board:
        number = self.check(number)
        return self.board_of(number, self.decks([number])[0], rules)

    def board_of(self, number: int, deck: NDArray[np.uint8], rules: Rules | None) -> Board:
        """The same from the deal's row of ``decks``, which is far quicker for many deals."""
        name = f"{self.name}:{number}".replace("-ms:", ":ms")
        return Board.from_sound_deck(operator.itemgetter(*deck.tolist())(DECK), rules or self.own_rules, name)

    @functools.cached_property
    def own_rules(self) -> Rules:
        return self.rules()


NUMBERINGS = {
    numbering.name: numbering
    for numbering in [
        Numbering(DEFAULT_NUMBERING, 0, solvitaire.LAST_NUMBER, solvitaire.decks),
        Numbering("pysol", 1, 10**20 - 1, shuffles.pysol_decks, drawing_one),
        Numbering("pysol-ms", 1, 2**33 - 1, shuffles.pysol_ms_decks, drawing_one),
        Numbering("kpat", 1, 2**31 - 1, shuffles.kpat_decks, kpat_rules),
        Numbering(
            "klondike-solver", -(2**31), 2**31 - 1, shuffles.klondike_solver_decks, drawing_one, not_a_deal=-1
        ),
        Numbering("greenfelt", 1, 2**32 - 1, shuffles.greenfelt_decks, drawing_one),
        Numbering("microsoft", 0, math.factorial(52) - 1, shuffles.microsoft_decks, suits_ranges=False),
    ]
}


def numbering_named(name: str) -> Numbering:
    if name not in NUMBERINGS:
        raise KlondikeError(f"no numbering is called {name!r}; choose from {', '.join(NUMBERINGS)}")
    return NUMBERINGS[name]
