"""Compiles the engines ahead of need, in other processes, since numba does one function at a time.

Those only fill the cache. A process that needs a kernel waits for whoever is at work on it, or else compiles
it itself, so nothing depends on their success.
"""

import atexit
import contextlib
import gc
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from klondike import shortest
from klondike.analysis.budget import Budget
from klondike.jit.calls import without_compiling
from klondike.model.board import Board
from klondike.model.cards import DECK
from klondike.model.rules import Rules
from klondike.processes import Child, Parent
from klondike.search import Decision, Solver

Load = Callable[[], object]  # runs an engine's kernels, which compiles those that the cache lacks

_PLAIN_PYTHON_POSITIONS = 1_500  # about a second
_POLL_SECONDS = 0.05
_PASS_LIMIT = Rules(passes=1)
_SEARCHED_BOTH_WAYS = Rules(build="any-suit", spaces="none")


def compile_all(jobs: int) -> Iterator[str]:
    """Compile every engine in so many processes, and name each when it is ready."""
    waiting: list[tuple[str, Load]] = [
        ("the search", partial(Solver, Rules())),
        ("the search for other building and empty-column rules", partial(Solver, _SEARCHED_BOTH_WAYS)),
        ("the shortener", shortest.load),
        ("the search for proofs", _load_proofs),
        ("the expert", partial(_load_expert, Rules())),
        ("the expert for pass limits", partial(_load_expert, _PASS_LIMIT)),
        ("the simple players", _load_simple_players),
        ("the environment", _load_environment),
    ]
    running: dict[Child, tuple[str, Load]] = {}
    while waiting or running:
        while waiting and len(running) < jobs:
            name, load = waiting.pop(0)
            running[_start(load)] = name, load
        time.sleep(_POLL_SECONDS)
        for child in [child for child in running if not child.inbox.empty()]:
            name, load = running.pop(child)
            load()  # at once, unless the child failed: then this shows why
            yield name


@cache
def compile_ahead(
    rules: Rules, *, search: bool = False, shortener: bool = False, advice: bool = False, proofs: bool = False
) -> None:
    """Start one process on those of these engines that seem to need it, and that support ``rules``."""
    loads: list[Load] = []
    if search:
        from klondike.search.kernels.deal_loop import decide_decks

        loads += [] if decide_decks.seems_compiled() else [partial(Solver, rules)]
    if shortener and not shortest.SUPPORTED_RULES.unsupported(rules):
        from klondike.shortest.kernels.merging import merge

        loads += [] if merge.seems_compiled() else [shortest.load]
    if advice:
        from klondike.players import SUPPORTED_RULES
        from klondike.players.expert import lookahead
        from klondike.players.expert.pass_limit import lookahead as pass_limit

        think = pass_limit.think if rules.passes else lookahead.think
        is_needed = not (think.seems_compiled() or SUPPORTED_RULES["expert"].unsupported(rules))
        loads += [partial(_load_expert, rules)] if is_needed else []
    if proofs:
        from klondike.analysis.certificates.kernels.depth_first import find_claims

        loads += [] if find_claims.seems_compiled() else [_load_proofs]
    if loads:
        with contextlib.suppress(OSError):
            _start(*loads)


def decide_uncompiled(board: Board, budget: Budget) -> Decision | None:
    """If the search is not compiled yet, the verdict that a moment of it as plain Python gives, if any."""
    if budget.limits.timeout or budget.limits.max_nodes:  # the compiled search must come to the same verdict
        return None
    with without_compiling() as uncompiled:
        solver = Solver(board.rules, replace(budget.limits, max_nodes=_PLAIN_PYTHON_POSITIONS), budget.search)
        decision = solver.decide(board) if uncompiled else None
    return None if decision and decision.limit else decision


def _start(*loads: Load) -> Child:
    child = Child(_load_each, loads)
    atexit.register(child.close)
    return child


def _load_each(parent: Parent, loads: tuple[Load, ...]) -> None:
    gc.disable()  # which saves a tenth of the time
    for load in loads:
        load()


def _load_proofs() -> None:
    from klondike.analysis.certificates import claim_search

    claim_search.load()


def _load_expert(rules: Rules) -> None:
    from klondike.players import Player

    Player("expert", rules)


def _load_simple_players() -> None:
    from klondike.players import Player, player
    from klondike.players.casual import count_wins

    board = Board.from_deck(DECK)
    Player("tips", Rules())
    player("tips")(board.view())
    count_wins(board, 1)


def _load_environment() -> None:
    from klondike.players.stepped_games import SteppedGames

    SteppedGames(1, Rules()).successors(np.zeros(1, np.int64))
