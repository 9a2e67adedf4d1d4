"""From a file to boards: one deal of it, or all of them as a stream."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.deals.echoes import could_come_from, rules_of_named, stale_echoes
from klondike.deals.numbered import NUMBER_FORMATS, NUMBERED_LINE, PLAIN_NUMBER, numbered_in, plain_decks
from klondike.deals.numberings import NUMBERINGS, Numbering
from klondike.deals.table_deals import TableBlock, blocks_of
from klondike.errors import KlondikeError, UnreadableError, require_whole_number
from klondike.model.board import Board
from klondike.model.rules import Rules
from klondike.notation.deal_text import BareDecks, WrittenDeal, deals_in, refuse_as_listed_deal
from klondike.notation.formats import digits, plain_list
from klondike.notation.layout import Dealing
from klondike.notation.move_files import MoveFile, readings_of
from klondike.notation.notes import Notes
from klondike.notation.notices import Notices, assumed_draw
from klondike.notation.tables import Table, table_in
from klondike.notation.text_files import Line, Source, name_of, naming_errors, prefixing_errors, read_pieces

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


def read_deals(
    source: Source, overrides: Mapping[str, Any] | None = None, layout: Dealing | None = None
) -> Iterator[DeckBlock | TableBlock | FileDeal]:
    """Every deal of a file, in order, as a stream. ``overrides`` are fields of the rules, as flags give them.

    A bad deal raises an error that names its line, after the deals before it have been given.
    """
    reader = _Reader(name_of(source), overrides or {}, layout, masked=False)
    with naming_errors(source):
        table, pieces = table_in(read_pieces(source))
        if table:
            yield from blocks_of(table, overrides or {}, layout)
            return
        for written in reader.deals_in(pieces):
            if isinstance(written, BareDecks):
                decks = (plain_decks if written.format is PLAIN_NUMBER else digits.decks_of)(written.lines)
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
    layout: Dealing | None = None,
    plays_moves: bool = True,
) -> FileDeal:
    """The only deal of a text, or the one at ``pick``, from 1. ``masked`` allows ``??`` for unseen cards."""
    wanted = 1 if pick is None else require_whole_number("pick", pick, 1)
    table, pieces = table_in(pieces)
    if table:
        return _pick_row(table, name, overrides or {}, layout, pick)
    reader = _Reader(name, overrides or {}, layout, masked=masked, plays_moves=plays_moves)
    chosen, count, other_deals, amount = None, 0, 0, ""
    for written in reader.deals_in(pieces):
        size = len(written.lines) if isinstance(written, BareDecks) else 1
        if count < wanted <= count + size:
            chosen = _one_of(written, wanted - count - 1) if isinstance(written, BareDecks) else written
        count, other_deals = count + size, other_deals + 1
        if chosen and (count > _MAX_DECKS_COUNTED or other_deals > _MAX_OTHER_DEALS_COUNTED):
            amount = "at least "
            break
    _check_pick(pick, count, amount)
    assert chosen
    return reader.deal_of(chosen, f"{name} #{wanted}" if count > 1 else name, is_one_of_several=count > 1)


def read_deal(text: str, *, masked: bool = False, layout: Dealing | None = None) -> Board:
    """The position in ``text``, under the rules that it states."""
    return read_one_deal([text], "custom", masked=masked, layout=layout).board


def with_carried(stated: dict[str, Any], rules: Rules, overrides: Mapping[str, Any]) -> dict[str, Any]:
    """``stated``, with the fields that ``rules`` have from the deal's program."""
    ours = Rules(**stated | dict(overrides)).to_json()
    return {name: value for name, value in rules.to_json().items() if value != ours[name]} | stated


def _pick_row(
    table: Table, name: str, overrides: Mapping[str, Any], layout: Dealing | None, pick: int | None
) -> FileDeal:
    wanted, chosen, count, amount = pick or 1, None, 0, ""
    for block in blocks_of(table, overrides, layout):
        if (place := wanted - count - 1) in range(len(block.lines)):
            rules, stated = block.rules[place]
            chosen = FileDeal(block.board(place), block.lines[place], with_carried(stated, rules, overrides))
        count += len(block.lines)
        if chosen and count > _MAX_DECKS_COUNTED:
            amount = "at least "
            break
    _check_pick(pick, count, amount)
    assert chosen
    if chosen.board.name == "custom":
        chosen.board.name = f"{name} #{wanted}" if count > 1 else name
    return chosen


def _check_pick(pick: int | None, count: int, amount: str) -> None:
    if (pick or 1) > count:
        raise KlondikeError(f"there is no deal {pick or 1:,} to pick: it holds {count:,}")
    if pick is None and count > 1:
        raise KlondikeError(
            f"it holds {amount}{count:,} deals; --pick N chooses one, "
            f"and `klondike batch --from` runs them all"
        )


class _Reader:
    """Turns the deals of one file into boards."""

    def __init__(
        self,
        name: str,
        overrides: Mapping[str, Any],
        layout: Dealing | None,
        *,
        masked: bool,
        plays_moves: bool = True,
    ) -> None:
        self.name = name
        self._overrides, self._masked, self._plays_moves = dict(overrides), masked, plays_moves
        self._layout = layout
        self._notices = Notices()

    def deals_in(self, pieces: Iterable[str]) -> Iterator[WrittenDeal | BareDecks]:
        """The deals as written. A number is held back until it is known not to be the next deal's label."""
        held: WrittenDeal | None = None
        was_number = is_after_number = False  # of the last deal, and of the one before it
        for written in deals_in(pieces, self._notices, [*NUMBER_FORMATS, plain_list.dealt_in(self._layout)]):
            if self._layout == "columns" and written.format is digits.FORMAT:
                raise UnreadableError(digits.ALWAYS_IN_ROWS)
            is_number = written.format in NUMBER_FORMATS
            if held and not is_number and (labelled := self._labelled(written, held, is_after_number)):
                written = labelled
            elif held:
                yield _listed(held)
            held = written if is_number and isinstance(written, WrittenDeal) else None
            is_after_number, was_number = was_number, is_number
            if not held:
                yield written
        if held:
            yield _listed(held)

    def deal_of(self, written: WrittenDeal, name: str, *, is_one_of_several: bool) -> FileDeal:
        cards, line, deal_format, notes, stated, _ = written
        rules = self._rules_of(written)
        self._notices.remark(*notes.notices())
        where = (
            prefixing_errors(f"the deal at line {line}") if is_one_of_several else contextlib.nullcontext()
        )
        with where:
            if isinstance(cards, Board):
                board = _under(rules, cards)
            else:
                board = cards.board(rules, masked=self._masked, notify=self._notices.warn)
        if board.name == "custom":
            board.name = name
        if notes.recycles:
            if board.history:
                raise UnreadableError(
                    f"line {notes.recycles.line}: the game's moves already give its recycles"
                )
            board.recycles = notes.recycles.value
        self._notices.warn(*stale_echoes(notes.echoes, board, stated.get("draw", rules.draw)))
        if deal_format.draws_one and rules.draw != 1 and "draw" not in stated | self._overrides:
            self._notices.give(assumed_draw(deal_format.draws_one))
        if self._plays_moves:
            self._play_moves(notes, board)
        return FileDeal(board, line, with_carried(stated, rules, self._overrides))

    def _rules_of(self, written: WrittenDeal) -> Rules:
        stated = written.rules | self._overrides
        return (rules_of_named(written.notes.echoes) or written.program_rules)(**stated)

    def _play_moves(self, notes: Notes, board: Board) -> None:
        if notes.solution and not notes.moves:
            self._notices.give(f"The solution from line {notes.solution[0].number} is not played.")
        elif notes.solution:
            raise UnreadableError(
                f"line {notes.moves[0].number}: this move could follow the board or the solution; "
                "give the moves with --after"
            )
        elif notes.moves:
            MoveFile(readings_of(notes.moves, notes.titles)).play(board)
            self._notices.give(f"The moves from line {notes.moves[0].number} are played.")

    def _labelled(
        self, shown: WrittenDeal | BareDecks, named: WrittenDeal, is_after_number: bool
    ) -> WrittenDeal | None:
        """``shown`` with the number above it as its title, or ``None`` if the number is a deal of its own."""
        assert isinstance(named.cards, Board)
        if named.notes.moves:
            return None
        if isinstance(shown, WrittenDeal):
            labelled = shown._replace(rules=named.rules | shown.rules)
            numbering = self._numbering_of(labelled, named)
            is_board = shown.format is not digits.FORMAT
            is_title = numbering or (named.format is PLAIN_NUMBER and is_board and not is_after_number)
            if is_title and labelled.rules == shown.rules | named.rules:
                shown.notes.titles += named.notes.titles
                self._notices.remark(f"Line {named.line} is read as the title of the deal below it.")
                if numbering and numbering.rules is not Rules:
                    return labelled._replace(program_rules=numbering.rules)
                return labelled
        if named.format is not NUMBERED_LINE:
            raise UnreadableError(
                f"line {named.line}: this number could be a deal, or the label of the deal below it; "
                f"write '{named.cards.name}' for a deal, or put '# ' before a label"
            )
        return None

    def _numbering_of(self, shown: WrittenDeal, named: WrittenDeal) -> Numbering | None:
        """The numbering in which the number ``named`` is the deal ``shown``, if there is one."""
        assert isinstance(named.cards, Board)
        name, _, number = named.cards.name.replace(":ms", "-ms:").partition(":")
        for numbering in [NUMBERINGS[name]] if named.format is NUMBERED_LINE else NUMBERINGS.values():
            with contextlib.suppress(KlondikeError):
                board = shown.cards
                if not isinstance(board, Board):
                    board = board.board(self._rules_of(shown), masked=True, notify=lambda _: None)
                if could_come_from(numbering.board(int(number)), board):
                    return numbering
        return None


def _listed(number: WrittenDeal) -> WrittenDeal:
    """A number as a deal. Beside it, any line with a digit might be another."""
    for line in [*number.notes.titles, *number.notes.echoes.values()]:
        if any(map(str.isdigit, line.text)):
            refuse_as_listed_deal(line)
    return number


def _one_of(decks: BareDecks, index: int) -> WrittenDeal:
    line: Line = decks.lines[index]
    if decks.format is PLAIN_NUMBER and (numbered := numbered_in(line.text)):
        return WrittenDeal(numbered.board(), line.number, PLAIN_NUMBER, Notes(), decks.rules)
    return WrittenDeal(digits.layout_of([line]), line.number, digits.FORMAT, Notes(), decks.rules)


def _under(rules: Rules, board: Board) -> Board:
    """The same position under ``rules``, with its moves if they still lead there."""
    position = board.without_history().copy(rules)
    with contextlib.suppress(KlondikeError):
        if (replayed := board.replay(rules)) == position:
            return replayed
    return position
