"""Can it be won? Importing this package does not import numba; making a solver does."""

from klondike.search.solver import SEARCH_VERSION, Decision, Solver

__all__ = ["SEARCH_VERSION", "Decision", "Solver"]
