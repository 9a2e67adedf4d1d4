"""Whether ``klondike coach --undo`` wins every winnable deal, and what that costs its user.

The user is played by the rules model, reads only what the coach prints, and types only cards that show.
Each game is set against the verdict of ``solve`` with every card known.
"""

import contextlib
import io
import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import click

import klondike
from klondike import Board, Card, Verdict
from klondike.cli.options import RuleFlags, rule_options
from klondike.coach.dialogue import Dialogue
from klondike.coach.journal import NEW_DEAL, Journal
from klondike.coach.saving import SavedJournal
from klondike.model.typed_moves import parse_instruction

_STEP = re.compile(r"(?m)^ +[0-9]+\. (.*?)(?: +\(.*)?$|^(Draw)\.$")


class User:
    """Does as the coach says on ``board``, and counts what that takes."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.moves = self.undos = self.restarts = self.keystrokes = 0
        self.typed: list[Card] = []
        self.told = ""

    def answers(self, screen: io.StringIO) -> Iterator[str]:
        while (answer := self.answer(screen.getvalue())) is not None:
            screen.seek(0)
            screen.truncate()
            yield answer

    def answer(self, told: str) -> str | None:
        """``None`` once the coach has no more to play."""
        self.told, question = told, told.splitlines()[-1]
        if "of your own" in question:
            return None
        for step in _STEP.findall(told):
            self._play("".join(step))
        cards = self._cards_asked_for(question)
        self.typed += cards
        self.keystrokes += 2 * len(cards) + 1
        return "".join(map(str, cards))

    def _play(self, step: str) -> None:
        if step == "restart":
            self.board = self.board.root()
            self.restarts += 1
        elif undo := re.fullmatch("undo(?: ([0-9]+) times)?", step):
            for _ in range(int(undo[1] or 1)):
                self.board.pop()
                self.undos += 1
        else:
            instruction = parse_instruction(step)
            for _ in range(instruction.times):
                self.board.push(self.board.interpret(instruction))
                self.moves += 1

    def _cards_asked_for(self, question: str) -> list[Card]:
        if drawn := re.search("The ([0-9]*) ?cards? drawn", question):
            return self.board.waste[-int(drawn[1] or 1) :]
        columns = [int(number) for number in re.findall(r"\bt([1-7])", question)]
        if "on the left" in question:
            columns = [*range(columns[0], columns[1] + 1)]
        return [self.board.columns[number - 1][-1] for number in columns]


def coached(board: Board, folder: Path) -> User:
    """Play one deal to its end, and check the coach."""
    user, screen = User(board.copy()), io.StringIO()
    with contextlib.closing(SavedJournal(folder)) as saved, contextlib.redirect_stdout(screen):
        Dialogue(Journal(board.rules, False, NEW_DEAL, can_undo=True), saved).run(user.answers(screen))
    if klondike.solve(board, verdict_only=True).verdict == Verdict.WINNABLE:
        is_right = user.board.is_won() and "The game is won" in screen.getvalue()
    else:
        is_right = "This deal cannot be won" in user.told
    if not is_right or len(set(user.typed)) < len(user.typed):
        raise RuntimeError(f"the coach failed on {board.name}, and last said:\n{user.told}")
    return user


def table_row(name: str, users: list[User]) -> str:
    counts = [
        (user.moves, user.undos, user.restarts, user.moves + user.undos + user.restarts, user.keystrokes)
        for user in users
    ]
    cells = (f"{statistics.mean(column):.1f} ({max(column)})" for column in zip(*counts, strict=True))
    return f"| {name} | {len(users)} | {' | '.join(cells)} |"


@click.command()
@click.option("--deals", default=1000, show_default=True)
@click.option("--first", default=1, show_default=True)
@rule_options
def main(deals: int, first: int, rule_flags: RuleFlags) -> None:
    """Print the mean, and the worst in brackets."""
    with tempfile.TemporaryDirectory() as folder:
        boards = (klondike.deal(number, rule_flags.over()) for number in range(first, first + deals))
        users = [coached(board, Path(folder)) for board in boards]
    print("| Games | Deals | Moves | Undos | Restarts | All three | Keystrokes |")
    for name, is_won in (("won", True), ("proven lost", False)):
        if group := [user for user in users if user.board.is_won() == is_won]:
            print(table_row(name, group))
    within = [user.moves + user.undos + user.restarts < 200 for user in users if user.board.is_won()]
    print(f"{sum(within)} wins took under 200. {time.process_time() / deals:.2f} s of CPU a deal.")


if __name__ == "__main__":
    main()
