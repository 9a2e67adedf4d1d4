"""From a file to boards: one deal of it, or all of them as a stream."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.board import Board
from klondike.deals.echoes import could_come_from, stale_echoes
from klondike.deals.numbered import NUMBERED_LINE
from klondike.deals.numberings import NUMBERINGS
from klondike.errors import KlondikeError, UnreadableError, require_whole_number
from klondike.notation.deal_text import BareDecks, WrittenDeal, deals_in
from klondike.notation.formats import digits
from klondike.notation.move_files import MoveFile, readings_of
from klondike.notation.notes import Notes
from klondike.notation.notices import Notices, assumed_draw
from klondike.notation.text_files import Line, Source, name_of, naming_errors, prefixing_errors, read_pieces
from klondike.notation.titles import is_plain_title
from klondike.rules import Rules

# A file is counted to its end, to say how many deals it has, but endless input must not hang a command.
_MAX_DECKS_COUNTED = 2_000_000
_MAX_OTHER_DEALS_COUNTED = 20_000


class FileDeal(NamedTuple):
    """A deal of a file, with its first line and the fields of the rules that the file ``stated`` for it.

    Those that come with its numbering or its format count as stated.
    """

    board: Board
    line: int
    stated: dict[str, Any]


class DeckBlock(NamedTuple):
    """Many fresh deals at once: a row of card codes each, in the order of ``Board.from_deck``."""

    decks: NDArray[np.uint8]
    lines: NDArray[np.int64]
    stated: dict[str, Any]


def read_deals(source: Source, overrides: Mapping[str, Any] | None = None) -> Iterator[DeckBlock | FileDeal]:
    """Every deal of a file, in order, as a stream. ``overrides`` are fields of the rules, as flags give them.

    A bad deal raises an error that names its line, after the deals before it have been given.
    """
    reader = _Reader(name_of(source), overrides or {}, masked=False)
    with naming_errors(source):
        for written in reader.deals_in(read_pieces(source)):
            if isinstance(written, BareDecks):
                decks = digits.decks_of(written.lines)
                if len(decks):
                    numbers = np.array([line.number for line in written.lines[: len(decks)]], np.int64)
                    yield DeckBlock(decks, numbers, written.rules)
                if len(decks) == len(written.lines):
                    continue
                written = _one_of(written, len(decks))  # read slowly, for the message
            yield reader.deal_of(written, f"{reader.name} line {written.line}", is_one_of_several=True)


def read_one_deal(
    pieces: Iterable[str],
    name: str,
    overrides: Mapping[str, Any] | None = None,
    *,
    masked: bool = False,
    pick: int | None = None,
    plays_moves: bool = True,
) -> FileDeal:
    """The only deal of a text, or the one at ``pick``, from 1. ``masked`` allows ``??`` for unseen cards."""
    wanted = 1 if pick is None else require_whole_number("pick", pick, 1)
    reader = _Reader(name, overrides or {}, masked=masked, plays_moves=plays_moves)
    chosen, count, other_deals, amount = None, 0, 0, ""
    for written in reader.deals_in(pieces):
        size = len(written.lines) if isinstance(written, BareDecks) else 1
        if count < wanted <= count + size:
            chosen = _one_of(written, wanted - count - 1) if isinstance(written, BareDecks) else written
        count, other_deals = count + size, other_deals + 1
        if chosen and (count > _MAX_DECKS_COUNTED or other_deals > _MAX_OTHER_DEALS_COUNTED):
            amount = "at least "
            break
    if chosen is None:
        raise KlondikeError(f"there is no deal {wanted:,} to pick: it holds {count:,}")
    if pick is None and count > 1:
        raise KlondikeError(
            f"it holds {amount}{count:,} deals; --pick N chooses one, "
            f"and `klondike batch --from` runs them all"
        )
    return reader.deal_of(chosen, f"{name} #{wanted}" if count > 1 else name, is_one_of_several=count > 1)


def read_deal(text: str, *, masked: bool = False) -> Board:
    """The position in ``text``, under the rules that it states."""
    return read_one_deal([text], "custom", masked=masked).board


class _Reader:
    """Turns the deals of one file into boards."""

    def __init__(
        self, name: str, overrides: Mapping[str, Any], *, masked: bool, plays_moves: bool = True
    ) -> None:
        self.name = name
        self._overrides, self._masked, self._plays_moves = dict(overrides), masked, plays_moves
        self._notices = Notices()

    def deals_in(self, pieces: Iterable[str]) -> Iterator[WrittenDeal | BareDecks]:
        """The deals as written. A number or a link that only names the file's one board is no second deal."""
        deals = deals_in(pieces, self._notices, [NUMBERED_LINE])
        first: list[WrittenDeal | BareDecks] = []
        try:
            for written in itertools.islice(deals, 3):
                first.append(written)
        except KlondikeError:
            yield from map(self._checked, first)
            raise
        if len(first) == 2 and (merged := self._merged(*first) or self._merged(*first[::-1])):
            first = [merged]
        yield from map(self._checked, itertools.chain(first, deals))

    def deal_of(self, written: WrittenDeal, name: str, *, is_one_of_several: bool) -> FileDeal:
        cards, line, deal_format, notes, stated, program_rules = written
        rules = self._rules_of(written)
        self._notices.give(*notes.notices())
        where = (
            prefixing_errors(f"the deal at line {line}") if is_one_of_several else contextlib.nullcontext()
        )
        with where:
            if isinstance(cards, Board):
                board = _under(rules, cards)
            else:
                board = cards.board(rules, masked=self._masked, notify=self._notices.give)
        if board.name == "custom":
            board.name = name
        if notes.recycles:
            if board.history:
                raise UnreadableError(
                    f"line {notes.recycles.line}: the game's moves already give its recycles"
                )
            board.recycles = notes.recycles.value
        self._notices.give(*stale_echoes(notes.echoes, board, stated.get("draw", rules.draw)))
        if deal_format.draws_one and program_rules is Rules and "draw" not in stated | self._overrides:
            self._notices.give(assumed_draw(deal_format.draws_one))
        if self._plays_moves:
            self._play_moves(notes, board)
        ours = Rules(**stated | self._overrides).to_json()
        carried = {name: value for name, value in rules.to_json().items() if value != ours[name]}
        return FileDeal(board, line, carried | stated)

    def _rules_of(self, written: WrittenDeal) -> Rules:
        return written.program_rules(**written.rules | self._overrides)

    def _checked(self, written: WrittenDeal | BareDecks) -> WrittenDeal | BareDecks:
        """A title that hints at rules may be meant for later deals too, so every deal's are checked."""
        if isinstance(written, WrittenDeal):
            written.notes.check_mentions(self._rules_of(written), self._overrides)
        return written

    def _play_moves(self, notes: Notes, board: Board) -> None:
        if notes.solution and not notes.moves:
            self._notices.give(f"The solution from line {notes.solution[0].number} is not played.")
        elif notes.solution:
            raise UnreadableError(
                f"line {notes.moves[0].number}: this move could follow the board or the solution; "
                "give the moves with --after"
            )
        elif notes.moves:
            start = notes.moves[0].number
            doubtful = [
                line for line in notes.titles if line.number > start and not is_plain_title(line.text)
            ]
            MoveFile(readings_of(sorted(notes.moves + doubtful), notes.titles)).play(board)
            self._notices.give(f"The moves from line {start} are played.")

    def _merged(self, named: WrittenDeal | BareDecks, shown: WrittenDeal | BareDecks) -> WrittenDeal | None:
        """``shown`` with the notes of ``named``, if that is only its number or its link, as a title."""
        if isinstance(named, BareDecks) or isinstance(shown, BareDecks) or not isinstance(named.cards, Board):
            return None
        if named.format is not NUMBERED_LINE or shown.format is NUMBERED_LINE or named.notes.moves:
            return None
        if any(shown.rules.get(name, value) != value for name, value in named.rules.items()):
            return None
        merged = shown._replace(rules=named.rules | shown.rules)
        starts = [named.cards]
        with contextlib.suppress(KlondikeError):
            numbering, _, number = named.cards.name.partition(":")
            if numbering == "klondike-solver":  # "Game: 22" is also what anyone would write above a board
                starts = [
                    NUMBERINGS[name].board(int(number))
                    for name in ("solvitaire", "pysol", "greenfelt", "kpat")
                ]
            cards = shown.cards
            board = (
                cards
                if isinstance(cards, Board)
                else cards.board(self._rules_of(merged), masked=True, notify=lambda _: None)
            )
            if any(could_come_from(start, board) for start in starts):
                merged.notes.titles += named.notes.titles
                merged.notes.mentions += named.notes.mentions
                self._notices.give(
                    f"Line {named.line} names the deal that is written out, and is read as its title."
                )
                return merged
        return None


def _one_of(decks: BareDecks, index: int) -> WrittenDeal:
    line: Line = decks.lines[index]
    return WrittenDeal(digits.layout_of([line]), line.number, digits.FORMAT, Notes(), decks.rules)


def _under(rules: Rules, board: Board) -> Board:
    """The same position under ``rules``, with its moves if they still lead there."""
    position = board.without_history().copy(rules)
    with contextlib.suppress(KlondikeError):
        if (replayed := board.replay(rules)) == position:
            return replayed
    return position
