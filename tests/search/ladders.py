"""Solvers that bring each pruning to bear on small positions."""

import dataclasses
import functools

from klondike.search import Solver
from klondike.search.tuning import FillerRung, Rung, tuning_for


@functools.lru_cache(16)
def solvers_for(rules):
    """The plain search, the real game alone, and ladders whose rungs are on at once and fit a small stock."""
    ordered = (0,) if rules.draw == 1 and not rules.passes else (0, 2, 5)
    rungs = [Rung(cards, 0, bool(rules.passes and cards)) for cards in ordered]
    ladders = [(), *((rung,) for rung in rungs), tuple(rungs)]
    tuning = dataclasses.replace(tuning_for(rules, "ladder"), closure=False, patience=0)
    tunings = [dataclasses.replace(tuning, rungs=ladder) for ladder in ladders]
    if tuning.floating_rank:  # small positions have only high cards
        floats = dataclasses.replace(tuning, rungs=tuple(rungs), restart_interval=3)
        tunings += [dataclasses.replace(floats, floating_rank=rank) for rank in (9, 11)]
        if ordered[-1]:
            tunings += [dataclasses.replace(floats, filler_rung=FillerRung(rank, 0)) for rank in (10, 12)]
    hasty = dataclasses.replace(tuning, weights={}, rungs=(), restart_interval=3, closure=True)
    return [Solver(rules, search="plain")] + [Solver(rules, tuning=each) for each in (*tunings, hasty)]


def tuned_solver(rules, limits=None, **changes):
    return Solver(rules, limits, tuning=dataclasses.replace(tuning_for(rules, "ladder"), **changes))
