"""The coach's questions and the user's answers, a line at a time. It suits a terminal or a pipe."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from klondike.board import Board
from klondike.cards import Card
from klondike.coach.journal import Journal
from klondike.coach.plans import Plan, is_turning_through_the_stock, plan_for
from klondike.coach.saving import SavedJournal
from klondike.coach.typed_cards import cards_in
from klondike.errors import KlondikeError, UnreadableError
from klondike.game.storage import explain
from klondike.game.wording import counted, sentence
from klondike.moves import DRAW, WASTE, Move
from klondike.notation.move_text import numbered_moves, steps_of
from klondike.notation.steps import play_instruction
from klondike.quoting import plain, printable, quoted
from klondike.typed_moves import parse_instruction

HELP = """\
7h ts kd     the cards asked for, with or without spaces. This also says that you played the advice
Enter        you played the advice
do 2         you played only its first 2 steps
7h t3, draw  you played this move instead; also as f, recycle, 7h on 8s
undo, undo 5 take back the last card, move or advice played, or the last 5
fix 7h 8h    the card that you typed as 7H is really 8H
swap 7h 8h   you typed these two in each other's places
table        show the table and the advice again
write FILE   write the position as a board file, for klondike advise
quit         stop; klondike coach --resume goes on"""
_MAX_LINE = 500


class Dialogue:
    def __init__(self, journal: Journal, saved: SavedJournal) -> None:
        self._journal, self._saved = journal, saved
        self._plan: Plan | None = None  # for the present position, once it has been shown
        self._is_saved = bool(journal.answers)
        self._written: set[Path] = set()
        self._commands: dict[str, Callable[[str], None]] = {
            "do": self._play_part_of_the_plan,
            "undo": self._undo,
            "u": self._undo,
            "fix": lambda cards: self._correct("fix", cards),
            "swap": lambda cards: self._correct("swap", cards),
            "table": self._forget_the_plan,
            "write": self._write,
            "help": lambda _: print(HELP),
            "?": lambda _: print(HELP),
        }

    def run(self, lines: Iterable[str]) -> None:
        """Ask and answer until the game is won, the user quits or the input ends."""
        lines = iter(lines)
        while not (self._journal.board and self._journal.board.is_won()):
            self._ask()
            line = next(lines, "quit")
            text = " ".join(plain(line).split())
            if text.lower() in ("quit", "q", "exit"):
                if self._is_saved:
                    print("The game is saved: klondike coach --resume goes on.")
                return
            try:
                self._answer(text)
            except (KlondikeError, OSError) as error:
                print(sentence(printable(explain(error))))
        print("The game is won.")

    def _ask(self) -> None:
        board = self._journal.board
        if board is None:
            question = self._journal.joining.question()
        elif board.unnamed():
            question = _question_about(board)
        else:
            if self._plan is None:
                self._plan = plan_for(board, self._journal.best_score)
                _show(board, self._plan)
            after = _after(board, self._plan)
            if after.unnamed():
                question = _question_about(after)
            else:
                question = (
                    "Enter once that is played" if self._plan.moves else "A move of your own, undo or quit"
                )
        print(f"{question}?", flush=True)

    def _answer(self, text: str) -> None:
        if len(text) > _MAX_LINE:
            raise UnreadableError(f"that line is over {_MAX_LINE} characters long")
        word, _, rest = text.partition(" ")
        if command := self._commands.get(word.lower()):
            command(rest)
        elif self._journal.board is None:
            self._record(text)
        elif cards := cards_in(text):
            self._name(cards)
        elif text:
            self._play_own_move(text)
        elif self._plan and self._plan.moves:
            self._record(*self._plan.moves)

    def _board(self) -> Board:
        if self._journal.board is None:
            raise KlondikeError(
                "that can be done once the table is set up; until then, undo takes back an answer"
            )
        return self._journal.board

    def _record(self, *parts: Card | Move | str) -> None:
        self._journal.add(*parts)
        self._changed()

    def _changed(self) -> None:
        self._plan = None
        self._is_saved = self._saved.save(self._journal)

    def _name(self, cards: list[Card]) -> None:
        """Take cards for as long as the next is asked for without new advice."""
        for count, card in enumerate(cards):
            board = self._board()
            if self._plan is None and not board.unnamed() and is_turning_through_the_stock(board):
                self._plan = plan_for(board, self._journal.best_score)
            plan = self._plan or Plan([])
            try:
                if not _after(board, plan).unnamed():
                    hint = "" if count else ". To play a card, say where it goes, as in 7h t3 or 7h on 8s"
                    raise KlondikeError(f"no card is asked for, so {card} is not used{hint}")
                moves = plan.moves
                if plan.worth and card in board.unknown:  # apart, so that undoing a slip keeps the moves
                    self._journal.add(*moves)
                    moves = []
                self._record(*moves, card)
            except KlondikeError:
                if count:
                    print(
                        f"Taken: {' '.join(map(str, cards[:count]))}. Not taken: "
                        f"{' '.join(map(str, cards[count:]))}."
                    )
                raise

    def _play_own_move(self, text: str) -> None:
        board = self._board()
        try:
            instruction = parse_instruction(text)
        except UnreadableError as error:
            is_like_cards = all(len(word) <= 3 for word in text.split()) and not re.search(
                r" (t?[0-9]|f)$", text
            )
            problem = (
                f"{quoted(text)} is not cards such as 7h ts, a move or a command" if is_like_cards else error
            )
            raise UnreadableError(f"{problem}; type help for the commands") from None
        if board.unnamed():
            raise KlondikeError("name the cards that are showing first, or undo")
        trial = board.copy()
        if complaint := play_instruction(instruction, trial):
            raise KlondikeError(complaint)
        moves = trial.history[len(board.history) :]
        shown = _after(board, Plan(moves[:1])).unnamed()
        if shown and instruction.times > 1:
            raise KlondikeError("a draw shows new cards, so give one draw at a time")
        named = instruction.turns_up or instruction.shows
        self._record(*moves, *(named if len(named) == len(shown) else ()))

    def _play_part_of_the_plan(self, number: str) -> None:
        steps = steps_of(self._plan.moves if self._plan else [])
        if number not in map(str, range(1, len(steps) + 1)):
            raise KlondikeError(f"do takes the number of a step of the advice, which has {len(steps)}")
        self._record(*(move for step in steps[: int(number)] for move in step))

    def _undo(self, count: str) -> None:
        if not re.fullmatch("|[1-9][0-9]{0,3}", count):
            raise UnreadableError(f"undo takes a number of answers, not {quoted(count)}")
        if not (undone := self._journal.undo(int(count or 1))):
            raise KlondikeError("there is nothing to undo")
        print(
            f"Taken back: {printable(', '.join(text or 'nothing' for answer in undone for text in answer))}."
        )
        self._changed()

    def _correct(self, verb: str, text: str) -> None:
        self._board()
        if len(cards := cards_in(text) or []) != 2 or cards[0] == cards[1]:
            raise UnreadableError(f"{verb} takes two different cards, as in {verb} 7h 8h")
        self._record(f"{verb} {cards[0]} {cards[1]}")
        if lost := self._journal.first_move_lost:
            print(
                f"The move {lost} was then not legal, so the game is back to just before it. "
                f"undo reverses this."
            )

    def _forget_the_plan(self, _: str) -> None:
        if self._board().unnamed():
            print(*_table(self._board()), sep="\n")
        self._plan = None

    def _write(self, name: str) -> None:
        if self._board().unnamed():
            raise KlondikeError("name the cards that are showing first")
        if not name or "\0" in name:
            raise UnreadableError("write takes the name of a file, as in write game.txt")
        path = Path(os.path.expanduser(name.strip('"')))
        try:
            with path.open("w" if path in self._written else "x", encoding="utf-8") as file:
                file.write(f"{self._board()}\n")
        except FileExistsError:
            raise KlondikeError(f"{path} exists already, and is left as it is; choose another name") from None
        self._written.add(path)
        print(f"Written to {printable(str(path))}.")


def _after(board: Board, plan: Plan) -> Board:
    after = board.copy()
    for move in plan.moves:
        after.push(move)
    return after


def _question_about(board: Board) -> str:
    """Ask for the cards that are showing and have no name yet."""
    piles = [pile for pile, _ in board.unnamed()]
    if piles[0] != WASTE:
        if len(piles) > 1:
            return f"The {len(piles)} face-up cards, from {piles[0]} on the left to {piles[-1]}"
        return f"The face-up card in {piles[0]}"
    left = f" ({len(board.stock)} more in the stock)" if board.rules.passes is None else ""
    return ("The card drawn" if len(piles) == 1 else f"The {len(piles)} cards drawn, top card last") + left


def _table(board: Board) -> list[str]:
    """The board as its file has it, so that the order of the stock can be checked too."""
    return [
        line
        for line in str(board).splitlines()
        if line and not line.startswith(("Deal:", "Rules:", "Next draw:"))
    ]


def _show(board: Board, plan: Plan) -> None:
    if is_turning_through_the_stock(board):
        if not board.history or board.history[-1] != DRAW:
            print("", *_table(board), sep="\n")
            print(
                "First turn through the stock, playing nothing. Type the cards as they come, "
                "as many to a line as you like."
            )
        print("Draw.")
        return
    print("", *_table(board), "", sep="\n")
    if plan.moves:
        print(f"Play ({plan.worth}):")
        print(*(f"  {step}" for step in numbered_moves(board, plan.moves)), sep="\n")
    else:
        print(
            f"No way forward was found. The game ends with {counted(len(board.home_cards()), 'card')} home."
        )
