"""What the solver and the fair player have found out about a game, remembered by position."""

from collections.abc import Hashable

from klondike.analysis.bisection import Bisection
from klondike.board import Board
from klondike.game import worker
from klondike.game.background import BackgroundProcess, Waiting
from klondike.moves import Move
from klondike.verdict import Verdict


class Plan:
    """A next move for each of some positions, such that following them never comes back to one.

    A position keeps the first move that it is given, and a new line is taken only as far as it meets a known
    position. So each move leads to an older line, or further along its own.
    """

    def __init__(self) -> None:
        self._moves: dict[Hashable, Move] = {}

    def next_move(self, board: Board) -> Move | None:
        return self._moves.get(board.key())

    def add(self, board: Board, line: list[Move]) -> None:
        board = board.copy()
        fresh = {}
        for move in line:
            if board.key() in self._moves:
                break
            fresh[board.key()] = move  # the last visit counts, which cuts any loop out of the line
            board.push(move)
        self._moves |= fresh


class Oracle:
    """The solver, which sees the face-down cards."""

    def __init__(self) -> None:
        self._background = BackgroundProcess(worker.decide)
        self.forget()

    def forget(self) -> None:
        self.plan = Plan()
        self._not_won: dict[Hashable, Verdict] = {}

    def warm_up(self, board: Board) -> None:
        self._background.ask(board)

    def known(self, board: Board) -> Verdict | None:
        """``None`` if the solver has not answered; ``UNKNOWN`` if it gave up."""
        if board.is_won() or self.plan.next_move(board):
            return Verdict.WINNABLE
        return self._not_won.get(board.key())

    def verdict(self, board: Board) -> Waiting[Verdict]:
        if known := self.known(board):
            return known
        board = board.copy()
        verdict, line = yield from self._background.answer(board)
        if verdict is Verdict.WINNABLE:
            self.plan.add(board, line)
        else:
            self._not_won[board.key()] = verdict
        return verdict

    def note_move(self, before: Hashable, board: Board) -> None:
        """Every move from a lost position leads to a lost one."""
        if self._not_won.get(before) is Verdict.UNWINNABLE:
            self._not_won[board.key()] = Verdict.UNWINNABLE

    def last_winnable(self, board: Board) -> Waiting[tuple[int | None, bool]]:
        """How many moves back a win was last found, if ever, and whether the next position is proven lost."""
        played = len(board.history)
        bisection = Bisection(played, first=played)
        while (moves := bisection.next_probe()) is not None:
            bisection.record(moves, (yield from self.verdict(board.after(moves))))
        return (None if bisection.last_won is None else played - bisection.last_won), bisection.next_is_lost

    def close(self) -> None:
        self._background.close()


class FairAdviser:
    """The fair player. Its advice runs to the next card turned up, and is kept while it is followed."""

    def __init__(self) -> None:
        self._background = BackgroundProcess(worker.advise)
        self._plan = Plan()
        self._chances: dict[Hashable, float] = {}

    def advice(self, board: Board) -> Waiting[tuple[Move | None, float]]:
        """A move, if it sees one worth making, and the estimated chance of winning."""
        if not self._plan.next_move(board):
            line, chance = yield from self._background.answer(board)
            self._plan.add(board, line)
            ahead = board.copy()
            for move in line:
                self._chances.setdefault(ahead.key(), chance)
                ahead.push(move)
        return self._plan.next_move(board), self._chances.get(board.key(), 0.0)

    def close(self) -> None:
        self._background.close()
