"""From a number or a text to a board."""

from klondike.deals.sources import deal

__all__ = ["deal"]
