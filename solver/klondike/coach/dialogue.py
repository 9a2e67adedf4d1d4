"""The coach's questions and the user's answers, a line at a time. It suits a terminal or a pipe."""

import os
import re
from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple

from klondike.coach.going_back import plan_with_undo, starts_with_the_deal
from klondike.coach.joining import RECYCLES, pile_named_in
from klondike.coach.journal import JOIN_AGAIN, RESTART, Journal
from klondike.coach.messages import (
    question_about,
    show_plan,
    show_table_and_plan,
    table_lines,
    tell_to_take_back,
)
from klondike.coach.plans import (
    LOOK_AT_THE_STOCK,
    Back,
    Plan,
    is_turning_through_the_stock,
    plan_without_undo,
)
from klondike.coach.saving import SavedJournal
from klondike.coach.typed_cards import cards_in
from klondike.errors import KlondikeError, UnreadableError
from klondike.model.board import Board
from klondike.model.cards import Card
from klondike.model.moves import DRAW, Move
from klondike.model.typed_moves import parse_instruction
from klondike.notation.steps import play_instruction
from klondike.storage.documents import explain
from klondike.storage.outputs import Kind, write_output
from klondike.text import counted, plain, printable, quoted, sentence

_HELP = """\
7h ts kd     the cards asked for, with or without spaces. This also says that you played the advice
Enter        you played the advice
do 2         you played only its first 2 steps
7h t3, draw  you played this move instead; also as f, recycle, 7h on 8s
{going_back}
fix 7h 8h    the card that you typed as 7H is really 8H
swap 7h 8h   you typed these two in each other's places
table        show the table and the advice again
write FILE   write the position as a board file, for klondike advise
quit         stop; klondike coach --resume goes on"""
_HELP_WITHOUT_UNDO = "undo, undo 5 take back the last card, move or advice played, or the last 5"
_HELP_WITH_UNDO = """\
undo, undo 5 you took back a move, or 5, from the table last shown; each draw and recycle is one
restart      you restarted the same deal
join         you went back by some other way, and will give the table again
erase        take back your last answer, and forget its card; also erase 5"""
_MAX_LINE = 500


class _Advice(NamedTuple):
    """A plan that has been shown, for ``board``, after the first ``place`` answers."""

    plan: Plan
    board: Board
    place: int


class Dialogue:
    def __init__(self, journal: Journal, saved: SavedJournal) -> None:
        self._journal, self._saved = journal, saved
        self._advice: _Advice | None = None  # until the user says how much of it was played
        self._is_saved = saved.holds_a_file
        self._written: set[bytes] = set()
        self._commands: dict[str, Callable[[str], None]] = {
            "do": self._play_part_of_the_plan,
            "undo": self._undo,
            "u": self._undo,
            "erase": self._erase,
            "restart": self._restart,
            "join": self._join_again,
            "fix": lambda cards: self._correct("fix", cards),
            "swap": lambda cards: self._correct("swap", cards),
            "table": self._show_again,
            "write": self._write,
            "help": self._help,
            "?": self._help,
        }

    def run(self, lines: Iterable[str]) -> None:
        """Ask and answer until the game is won, the user quits or the input ends."""
        lines = iter(lines)
        while not self._journal.is_won():
            self._ask()
            line = next(lines, "quit")
            text = " ".join(plain(line).split())
            if text.lower() in ("quit", "q", "exit"):
                if self._is_saved:
                    print("The game is saved: klondike coach --resume goes on.")
                return
            answers = self._journal.answers.copy()
            try:
                self._answer(text)
            except (KlondikeError, OSError) as error:
                print(sentence(printable(explain(error))))
            finally:
                if self._journal.answers != answers:
                    self._is_saved = self._saved.save(self._journal)
        print("The game is won.")

    def _ask(self) -> None:
        board = self._journal.board
        if board is None:
            question = self._journal.joining.question()
        elif board.unnamed():
            question = question_about(board)
        elif advice := self._interrupted():
            steps = len(advice.plan.steps)
            question = f"How many steps of that advice have you played, from 0 to {steps}"
        else:
            if self._advice is None:
                self._advice = self._advise(board)
                show_table_and_plan(board, self._advice.plan)
            plan = self._advice.plan
            if (after := plan.played_on(board)).unnamed():
                question = question_about(after)
            else:
                question = "Enter once that is played" if plan.moves else "A move of your own, undo or quit"
        print(f"{question}?", flush=True)

    def _answer(self, text: str) -> None:
        if len(text) > _MAX_LINE:
            raise UnreadableError(f"that line is over {_MAX_LINE} characters long")
        word, _, rest = text.partition(" ")
        if command := self._commands.get(word.lower()):
            command(rest)
        elif self._journal.board is None:
            self._record(text)
        elif pile_named_in(text) == RECYCLES and self._journal.rules.passes is None:
            print("With unlimited passes, the recycles do not matter.")  # the last line of a pasted table
        elif cards := cards_in(text):
            self._name(cards)
        elif self._interrupted() and (not text or text.isdecimal()):
            self._play_part_of_the_plan(text)
        elif text:
            self._play_own_move(text)
        elif self._advice and self._advice.plan.moves:
            self._follow(self._advice)

    def _advise(self, board: Board) -> _Advice:
        journal = self._journal
        if is_turning_through_the_stock(board, journal.can_undo):
            plan = LOOK_AT_THE_STOCK
        else:
            plan = plan_with_undo(board) if journal.can_undo else plan_without_undo(board, journal.best_score)
        return _Advice(plan, board.copy(), len(journal.answers))

    def _help(self, _: str) -> None:
        print(_HELP.format(going_back=_HELP_WITH_UNDO if self._journal.can_undo else _HELP_WITHOUT_UNDO))

    def _interrupted(self) -> _Advice | None:
        """The advice, if a correction has come since. The user may have played any part of it by then."""
        advice = self._advice
        return advice if advice and advice.place < len(self._journal.answers) else None

    def _board(self) -> Board:
        if self._journal.board is None:
            raise KlondikeError(
                "that can be done once the table is set up; until then, undo takes back an answer"
            )
        return self._journal.board

    def _record(self, *parts: Card | Move | Back | str) -> None:
        self._journal.add(*parts)
        self._advice = None

    def _follow(self, advice: _Advice, steps: int | None = None) -> None:
        """Record that ``advice`` was played, or its first ``steps``, ahead of any correction since."""
        if moves := list(chain[Move | Back](*advice.plan.steps[:steps])):
            self._journal.insert(advice.place, moves)
        self._advice = None
        tell_to_take_back(self._journal.moves_taken_back(advice.place))

    def _name(self, cards: list[Card]) -> None:
        """Take cards for as long as the next is asked for without new advice."""
        for count, card in enumerate(cards):
            try:
                self._name_one(card)
            except KlondikeError:
                if count:
                    print(
                        f"Taken: {' '.join(map(str, cards[:count]))}. Not taken: "
                        f"{' '.join(map(str, cards[count:]))}."
                    )
                raise

    def _name_one(self, card: Card) -> None:
        board, advice = self._board(), self._advice
        if card == self._journal.deduced:
            print(f"{card} is the last card, and was deduced.")
            return
        is_turning = is_turning_through_the_stock(board, self._journal.can_undo)
        if is_turning and not (board.unnamed() or self._interrupted()):
            if card in board.unknown:
                self._record(DRAW, card)  # as one answer, so that undo counts cards
                return
            self._record(DRAW)
        elif advice and advice.plan.played_on(advice.board).unnamed():
            # The moves are on the user's table, whether or not the card is refused or taken back.
            self._follow(advice)
        if not self._board().unnamed():
            raise KlondikeError(
                f"no card is asked for, so {card} is not used. "
                "To play a card, say where it goes, as in 7h t3 or 7h on 8s"
            )
        self._record(card)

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
        shown = board.followed_by(moves[:1]).unnamed()
        if shown and instruction.times > 1:
            raise KlondikeError("a draw shows new cards, so give one draw at a time")
        named = instruction.turns_up or instruction.shows
        if advice := self._interrupted():
            self._follow(advice, 0)
        self._record(*moves)
        if len(named) == len(shown):
            self._name(list(named))

    def _play_part_of_the_plan(self, number: str) -> None:
        if self._advice is None:
            raise KlondikeError("no advice is waiting to be played")
        steps = self._advice.plan.steps
        if number not in map(str, range(len(steps) + 1)):
            raise KlondikeError(f"give the number of steps that you played, from 0 to {len(steps)}")
        self._follow(self._advice, int(number))

    def _undo(self, count: str) -> None:
        board = self._journal.board
        if not (self._journal.can_undo and board):
            self._erase(count)
        elif (moves := _count_in(count, "moves")) > len(board.history):
            raise KlondikeError(
                f"the coach knows of {counted(len(board.history), 'move')} to take back; "
                "type restart if you are at the start of the deal, or else join; erase takes back an answer"
            )
        else:
            self._go_back(Back(moves))

    def _restart(self, rest: str) -> None:
        board = self._board_to_go_back_on(RESTART, rest)
        self._go_back(Back(len(board.history)) if starts_with_the_deal(board) else RESTART)

    def _join_again(self, rest: str) -> None:
        self._board_to_go_back_on(JOIN_AGAIN, rest)
        self._go_back(JOIN_AGAIN)

    def _board_to_go_back_on(self, command: str, rest: str) -> Board:
        if not self._journal.can_undo:
            raise KlondikeError(
                f"{command} is for a game with undo: quit, and run klondike coach --resume --undo"
            )
        if rest:
            raise UnreadableError(f"{command} takes nothing after it")
        return self._board()

    def _go_back(self, how: Back | str) -> None:
        if advice := self._interrupted():
            self._follow(advice, 0)
        self._record(how)

    def _erase(self, count: str) -> None:
        if not (undone := self._journal.undo(_count_in(count, "answers"))):
            raise KlondikeError("there is nothing to undo")
        print(
            f"Taken back: {printable(', '.join(text or 'nothing' for answer in undone for text in answer))}."
        )
        if self._advice and self._advice.place > len(self._journal.answers):
            self._advice = None

    def _correct(self, verb: str, text: str) -> None:
        self._board()
        if len(cards := cards_in(text) or []) != 2 or cards[0] == cards[1]:
            raise UnreadableError(f"{verb} takes two different cards, as in {verb} 7h 8h")
        place, advice = len(self._journal.answers), self._advice
        self._journal.add_correction(verb, *cards)
        print("Corrected.")
        if advice and advice.plan.moves and advice.plan != LOOK_AT_THE_STOCK:
            return  # the next question is how much of it was played
        taken_back = self._journal.moves_taken_back(place)
        tell_to_take_back(taken_back)
        # A draw through the stock stands. Said twice, it would be played twice.
        stands = advice and advice.plan.moves and not taken_back
        self._advice = self._advise(self._board()) if stands else None

    def _show_again(self, _: str) -> None:
        """The same advice, since part of it may have been played."""
        print("", *table_lines(self._board()), "", sep="\n")
        if self._advice and self._advice.plan != LOOK_AT_THE_STOCK:
            show_plan(self._advice.board, self._advice.plan)

    def _write(self, name: str) -> None:
        if self._board().unnamed():
            raise KlondikeError("name the cards that are showing first")
        if not name or "\0" in name:
            raise UnreadableError("write takes the name of a file, as in write game.txt")
        path, text = os.path.expanduser(name.strip('"')), f"{self._board()}\n".encode()
        # Any other board may be one that the user typed in.
        write_output(
            path, Kind("the board", "a board written in this sitting", self._written.__contains__), text
        )
        self._written.add(text)
        print(f"Written to {printable(path)}.")


def _count_in(text: str, things: str) -> int:
    if not re.fullmatch("|[1-9][0-9]{0,3}", text):
        raise UnreadableError(f"give a number of {things}, not {quoted(text)}")
    return int(text or 1)
