"""From a verdict to an answer that a person can use: short moves, or a reason."""

from klondike.search.answers.result import Result
from klondike.search.answers.shortening import tidy
from klondike.search.answers.solving import solve

__all__ = ["Result", "solve", "tidy"]
