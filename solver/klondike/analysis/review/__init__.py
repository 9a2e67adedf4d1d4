"""The review of a game: its mistakes, and its luck."""

from klondike.analysis.review.findings import Mistake, Stretch
from klondike.analysis.review.reviewing import Review, review
from klondike.analysis.review.text import mistake_lines, review_lines

__all__ = ["Mistake", "Review", "Stretch", "mistake_lines", "review", "review_lines"]
