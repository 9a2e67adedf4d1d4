"""Can it be won?"""

from klondike.search.solver import SEARCH_VERSION, Decision, Solver

__all__ = ["SEARCH_VERSION", "Decision", "Solver"]
