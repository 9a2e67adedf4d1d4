"""Choosing a deal: at random, winnable, of a difficulty, or the deal of the day."""

import datetime
import hashlib
import itertools
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass

from klondike.analysis.generating import rated_deals
from klondike.deals.numberings import numbering_named
from klondike.errors import KlondikeError
from klondike.game.dead_end import has_plain_way_on
from klondike.model.board import Board
from klondike.model.limits import Limits
from klondike.model.rules import Rules
from klondike.model.verdict import Verdict
from klondike.search import Solver

# The daily deal rests on these two and on ``daily_numbers``, so they may never change.
NUMBERING = "solvitaire"
LAST_DEAL = 9_999_999
MAX_TRIES = 100_000
_RANDOM_LIMITS = Limits(max_nodes=1_000_000, memory=512)  # past these, another deal is tried
_DAILY_LIMITS = Limits()


@dataclass(frozen=True)
class WantedDeal:
    """A winnable deal under ``rules``: that of the ``date``, or a random one of any or one ``difficulty``."""

    rules: Rules
    seed: int = 0
    date: datetime.date | None = None
    difficulty: str | None = None


def random_deal(rules: Rules) -> Board:
    """A deal in which some move plainly leads somewhere."""
    while not has_plain_way_on(board := _numbered(random.randint(1, LAST_DEAL), rules)):
        pass
    return board


def daily_numbers(date: datetime.date) -> Iterator[int]:
    """The deals to try for a date, in order.

    >>> next(daily_numbers(datetime.date(2030, 1, 1)))
    8386515
    """
    for attempt in itertools.count():
        digest = hashlib.sha256(f"klondike daily {date.isoformat()} {attempt}".encode()).digest()
        yield 1 + int.from_bytes(digest[:8], "big") % LAST_DEAL


def find_deal(wanted: WantedDeal, stop: Callable[[], bool]) -> Board:
    """Search until a deal suits. This loads the solver, so the game runs it in the background."""
    numbers = daily_numbers(wanted.date) if wanted.date else _random_numbers(wanted.seed)
    tries = itertools.islice(numbers, MAX_TRIES)
    if wanted.difficulty:
        with closing(rated_deals(tries, wanted.rules, wanted.difficulty, stop=stop)) as deals:
            board = next((deal.board for deal in deals), None)
    else:
        board = _first_winnable(tries, wanted, stop)
    if stop():
        raise KlondikeError("the search for a deal was called off")
    if board is None:
        raise KlondikeError(f"none of {MAX_TRIES:,} deals was suitable under these rules ({wanted.rules})")
    return board


def _first_winnable(numbers: Iterable[int], wanted: WantedDeal, stop: Callable[[], bool]) -> Board | None:
    solver = Solver(wanted.rules, _DAILY_LIMITS if wanted.date else _RANDOM_LIMITS)
    for number in numbers:
        board = _numbered(number, wanted.rules)
        verdict = solver.decide(board, stop).verdict
        if stop():
            break
        if verdict is Verdict.WINNABLE:
            return board
        # To pass over an undecided deal could give us another daily deal than others get.
        if verdict is Verdict.UNKNOWN and wanted.date:
            raise KlondikeError(f"the daily deal for these rules ({wanted.rules}) is too hard to decide")
    return None


def _random_numbers(seed: int) -> Iterator[int]:
    chance = random.Random(seed)
    while True:
        yield chance.randint(1, LAST_DEAL)


def _numbered(number: int, rules: Rules) -> Board:
    return numbering_named(NUMBERING).board(number, rules)
