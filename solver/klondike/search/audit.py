"""The position audits: does a simpler search win any position that the full search calls lost?"""

import dataclasses
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from klondike.jit.records import Bytes, new_records
from klondike.model.board import Board
from klondike.model.cards import DECK
from klondike.model.limits import Limits
from klondike.model.rules import Rules
from klondike.model.verdict import LOST, VERDICTS, WON, Verdict
from klondike.search import workspace
from klondike.search.backward import Sweep
from klondike.search.driver import Driver
from klondike.search.kernels.audit import audit_deck
from klondike.search.kernels.move_generator import MAX_MOVES
from klondike.search.kernels.records import ScoredMove
from klondike.search.solver import Solver
from klondike.search.tuning import NEVER, tuning_for

_PLAIN_POSITIONS = 150
_DEALS_PER_BLOCK = 100
_REMEMBERED = 4093
_FORWARD_POSITIONS = 20_000
_WIDTH = 200
_STRAYS_PER_DEAL = 12
_LONGEST_STRAY = 30


@dataclass
class Findings:
    checked: int = 0
    confirmed: int = 0  # the plain search proved these lost too; the rest outlasted its budget
    faults: int = 0
    faulty_deals: list[int] = field(default_factory=list)


def audit(
    rules: Rules,
    positions: int,
    decks: Callable[[Sequence[int]], Bytes],
    first_deal: int = 1,
    plain_rules: Rules | None = None,
) -> Findings:
    """Check at least this many positions. Successive deals are put to each rung, and to the real game.

    ``decks`` gives the decks of some deal numbers. More generous ``plain_rules`` make the search wrong on
    purpose, to show that the audit notices.
    """
    tuning = tuning_for(rules, "ladder")
    # A search without a move order strays into cycles, which a well ordered one seldom meets.
    unordered = dataclasses.replace(tuning, weights={}, rung_weights={})
    workspaces = [workspace.new_workspace(rules, Limits(), each) for each in (tuning, unordered)]
    subjects = [(work, top) for work in workspaces for top in range(len(work.levels))]
    plain = workspace.new_workspace(plain_rules or rules, Limits(), tuning_for(rules, "plain"))
    moves, seen = new_records(ScoredMove, MAX_MOVES), np.zeros(_REMEMBERED, np.int64)
    findings = Findings()
    while findings.checked < positions:
        numbers = range(first_deal, first_deal + _DEALS_PER_BLOCK)
        for number, deck in zip(numbers, decks(numbers), strict=True):
            tally = np.zeros(len(VERDICTS), np.int64)
            audit_deck(*subjects[number % len(subjects)], plain, deck, _PLAIN_POSITIONS, moves, seen, tally)
            findings.checked += int(tally.sum())
            findings.confirmed += int(tally[LOST])
            findings.faults += int(tally[WON])
            findings.faulty_deals += [number] if tally[WON] else []
        first_deal = numbers.stop
    return findings


def audit_backward(
    rules: Rules, positions: int, decks: Callable[[Sequence[int]], Bytes], first_deal: int = 1
) -> Findings:
    """Stray from winning lines at random, and let the forward search try what the backward one calls lost.

    It is a fault too if the backward search wins what the forward one loses.
    """
    tuning = dataclasses.replace(tuning_for(rules, "ladder"), backward_after=NEVER)
    forward = Solver(rules, Limits(max_nodes=_FORWARD_POSITIONS), tuning=tuning)
    driver, findings, number = Driver(rules, Limits(), tuning), Findings(), first_deal
    while findings.checked < positions:
        start, chance = (
            Board.from_deck([DECK[code] for code in decks([number])[0]], rules),
            random.Random(number),
        )
        line = forward.decide(start).moves
        for _ in range(_STRAYS_PER_DEAL if line else 0):
            board = start.followed_by(line[: chance.randrange(len(line) * 2 // 3)])
            for _ in range(chance.randrange(_LONGEST_STRAY)):
                if moves := board.legal_moves():
                    board.push(chance.choice(moves))
            verdicts = (
                VERDICTS[sweep_of(driver, board, _WIDTH).verdict],
                forward.decide_unreplayed(board).verdict,
            )
            findings.checked += verdicts[0] == Verdict.UNWINNABLE
            findings.confirmed += set(verdicts) == {Verdict.UNWINNABLE}
            if set(verdicts) == {Verdict.WINNABLE, Verdict.UNWINNABLE}:
                findings.faults += 1
                findings.faulty_deals.append(number)
        number += 1
    return findings


def sweep_of(driver: Driver, board: Board, width: int, spare_bytes: int = 1 << 30) -> Sweep:
    """A finished sweep, with no help from the forward search."""
    driver.set_limits(Limits(max_nodes=1))
    driver.run_board(board, None)  # which sets the position out
    driver.set_limits(Limits())
    sweep = Sweep(driver.work, width)
    for _ in sweep.run(spare_bytes):
        pass
    return sweep
