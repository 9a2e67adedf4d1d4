"""Finding the last position of a game that could still be won."""

from klondike.verdict import Verdict


class Bisection:
    """Narrows down where a game of ``length`` moves was lost. No move makes a lost game winnable.

    The caller decides each position, so that it may do so in the background. A position is named by the
    number of moves before it, and ``first`` is the one to try first.

    >>> bisection = Bisection(10, first=0)
    >>> while (moves := bisection.next_probe()) is not None:
    ...     bisection.record(moves, Verdict.WINNABLE if moves <= 6 else Verdict.UNWINNABLE)
    >>> bisection.last_won, bisection.next_is_lost
    (6, True)
    """

    def __init__(self, length: int, first: int) -> None:
        self._won, self._not_won = -1, length + 1
        self._first = first
        self.next_is_lost = True  # whether the position after ``last_won`` is proven lost, if there is one

    @property
    def last_won(self) -> int | None:
        """The latest position found to be winnable."""
        return self._won if self._won >= 0 else None

    def next_probe(self) -> int | None:
        """The position to decide next, or ``None`` when the place is found."""
        if self._won < self._first < self._not_won:
            return self._first
        return (self._won + self._not_won) // 2 if self._not_won - self._won > 1 else None

    def record(self, moves: int, verdict: Verdict) -> None:
        """Take note of a position's verdict. An unknown one counts as not won."""
        if verdict == Verdict.WINNABLE:
            self._won = moves
        else:
            self._not_won, self.next_is_lost = moves, verdict == Verdict.UNWINNABLE
