"""What the solver and the fair player have found out about a game, remembered by position."""

from collections.abc import Hashable

from klondike.analysis.blunder import Bisection
from klondike.analysis.reasons.explaining import Reason
from klondike.analysis.review import Review
from klondike.game import worker
from klondike.game.background import BackgroundProcess, Waiting
from klondike.game.dead_end import has_plain_way_on, is_dead_end
from klondike.game.dealing import WantedDeal, find_deal
from klondike.model.board import Board
from klondike.model.moves import Move
from klondike.model.rules import Rules
from klondike.model.verdict import Verdict
from klondike.players import Advice


class NextMoves:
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
        self._background = BackgroundProcess()
        self.forget()

    def forget(self) -> None:
        self.plan = NextMoves()
        self._not_won: dict[Hashable, Verdict] = {}
        self._dead_ends: dict[Hashable, bool] = {}

    def warm_up(self, board: Board) -> None:
        self._background.ask(worker.decide, board.without_history())

    def known(self, board: Board) -> Verdict | None:
        """``None`` if the solver has not answered; ``UNKNOWN`` if it gave up."""
        if board.is_won() or self.plan.next_move(board):
            return Verdict.WINNABLE
        return self._not_won.get(board.key())

    def verdict(self, board: Board) -> Waiting[Verdict]:
        if known := self.known(board):
            return known
        board = board.without_history()
        verdict, line = yield from self._background.answer(worker.decide, board)
        if verdict is Verdict.WINNABLE:
            self.plan.add(board, line)
        else:
            self._not_won[board.key()] = verdict
        return verdict

    def hint(self, board: Board) -> Waiting[list[Move]]:
        return self._background.answer(worker.hint, board.without_history())

    def reason(self, board: Board) -> Waiting[Reason]:
        """Why ``board``, which must be proven lost, cannot be won."""
        return self._background.answer(worker.explain, board.without_history())

    def is_dead_end(self, board: Board) -> Waiting[bool]:
        if board.is_won() or has_plain_way_on(board):
            return False
        if (key := board.key()) not in self._dead_ends:
            self._dead_ends[key] = yield from self._background.answer(is_dead_end, board.without_history())
        return self._dead_ends[key]

    def find_deal(self, wanted: WantedDeal) -> Waiting[Board]:
        return self._background.answer(find_deal, wanted)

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
    """The fair player. Its advice runs to the next card shown, and is kept while it is followed."""

    def __init__(self) -> None:
        self._background = BackgroundProcess()
        self._question: tuple[Rules, bool] | None = None
        self._plan = NextMoves()
        self._advice: dict[Hashable, Advice] = {}  # by each position on its way

    def advice(self, board: Board, best_score: bool) -> Waiting[Advice | None]:
        """The rest of the best choice, if the player sees one worth making."""
        if self._question != (board.rules, best_score):
            self._question, self._plan, self._advice = (board.rules, best_score), NextMoves(), {}
        if not self._plan.next_move(board):
            job = worker.advise_for_score if best_score else worker.advise
            if (choice := (yield from self._background.answer(job, board))) is None:
                return None
            self._plan.add(board, choice.moves)
            ahead = board.copy()
            for move in choice.moves:
                self._advice.setdefault(ahead.key(), choice)
                ahead.push(move)
        choice = self._advice[board.key()]
        return Advice(self._moves_to_next_card(board), choice.chance, choice.mean_home)

    def review(self, board: Board, best_score: bool) -> Waiting[Review]:
        return self._background.answer(worker.review_game, (board.copy(), best_score))

    @property
    def progress(self) -> float:
        return self._background.progress

    def close(self) -> None:
        self._background.close()

    def _moves_to_next_card(self, board: Board) -> list[Move]:
        """The plan may go on into older advice, which was given after that card had been seen."""
        ahead = board.without_history()
        while _unknown_to_player(ahead) == _unknown_to_player(board) and (
            move := self._plan.next_move(ahead)
        ):
            ahead.push(move)
        return ahead.history


def _unknown_to_player(board: Board) -> int:
    stock_is_known = board.rules.passes is None or board.recycles > 0
    return sum(board.face_down) + (0 if stock_is_known else len(board.stock))
