"""From a file to boards: one deal of it, or all of them as a stream."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from klondike.deals.deal_text import Rows, WrittenDeal, deals_in, might_be_a_deal
from klondike.deals.echoes import could_come_from, number_echoed, stale_echoes
from klondike.deals.numbered import Numbered, is_plain_number, names_its_numbering
from klondike.deals.numberings import DEFAULT_NUMBERING, NUMBERINGS
from klondike.deals.table_rows import rows_of
from klondike.deals.tables import numbering_in, table_in
from klondike.errors import KlondikeError, UnreadableError, require_whole_number
from klondike.model.board import Board
from klondike.model.cards import DECK
from klondike.model.rules import Rules
from klondike.notation.formats import digits
from klondike.notation.found import FileDeal, Found
from klondike.notation.layout import Dealing, Layout
from klondike.notation.move_files import MoveFile, readings_of
from klondike.notation.notes import Notes
from klondike.notation.notices import Notices, assumed_draw
from klondike.notation.text_files import (
    Line,
    Source,
    line_error,
    name_of,
    naming_errors,
    prefixing_errors,
    read_pieces,
)

# A file is counted to its end, to say how many deals it has, but endless input must not hang a command.
_MAX_ROWS_COUNTED = 2_000_000
_MAX_OTHER_DEALS_COUNTED = 20_000
_FIRST_DRAW_OF_PYSOL = (
    "PySolFC makes the first draw as it deals, and here it is still to be made: "
    "skip the first draw of a solution there, and start moves from there with 'draw'."
)


class DeckBlock(NamedTuple):
    """Many fresh deals at once: a row of card codes each, in the order of ``Board.from_deck``."""

    decks: NDArray[np.uint8]
    lines: Sequence[int]
    names: Sequence[str]  # empty for a deal without one
    rules: Rules


@dataclass
class DealReader:
    """Turns the deals of one file into boards."""

    overrides: Mapping[str, Any]  # fields of the rules, as flags give them
    layout: Dealing | None = None
    masked: bool = False  # whether unseen cards may be ??
    plays_moves: bool = True
    notices: Notices = field(default_factory=Notices)

    def one_deal(self, pieces: Iterable[str], name: str, pick: int | None = None) -> FileDeal:
        """The only deal of a text, or the one at ``pick``, from 1."""
        wanted = 1 if pick is None else require_whole_number("pick", pick, 1)
        chosen, count, amount = None, 0, ""
        for parts, part in enumerate(self._parts(pieces)):
            size = len(part.deals) if isinstance(part, Rows) else 1
            if count < wanted <= count + size:
                chosen = part.written(wanted - count - 1) if isinstance(part, Rows) else part
            count += size
            if chosen and (count > _MAX_ROWS_COUNTED or parts > _MAX_OTHER_DEALS_COUNTED):
                amount = "at least "
                break
        if not chosen:
            raise KlondikeError(f"there is no deal {wanted:,} to pick: it holds {count:,}")
        if count == 1:
            return self.deal_of(chosen, name)
        if pick is None:
            advice = "--pick N chooses one, and `klondike batch --from` runs them all"
            raise KlondikeError(f"it holds {amount}{count:,} deals; {advice}")
        return self.deal_of(chosen, f"{name} #{wanted}", is_one_of_several=True)

    def all_deals(self, pieces: Iterable[str], name: str) -> Iterator[DeckBlock | FileDeal]:
        def read(written: WrittenDeal) -> FileDeal:
            return self.deal_of(written, f"{name} line {written.line.number}", is_one_of_several=True)

        for part in self._parts(pieces):
            if isinstance(part, WrittenDeal):
                yield read(part)
            elif (decks := _decks_of(part)) is None:
                yield from (read(part.written(place)) for place in range(len(part.deals)))
            else:
                yield from self._blocks(part, decks)

    def deal_of(self, written: WrittenDeal, name: str, *, is_one_of_several: bool = False) -> FileDeal:
        found, line, notes, stated, _ = written
        self.notices.remark(*notes.notices())
        where = f"the deal at line {line.number}"
        with prefixing_errors(where) if is_one_of_several else contextlib.nullcontext():
            board = self._board_of(written, masked=self.masked)
        if isinstance(found, Found) and isinstance(found.cards, Layout):
            self.notices.warn(*found.cards.assumptions)
        if board.name == "custom":
            board.name = name
        if notes.recycles:
            if board.history:
                raise UnreadableError(
                    f"line {notes.recycles.line}: the game's moves already give its recycles"
                )
            board.recycles = notes.recycles.value
        self.notices.warn(*stale_echoes(notes.echoes, board, stated.get("draw", board.rules.draw)))
        given = stated | dict(self.overrides)
        if isinstance(found, Found) and found.draws_one and board.rules.draw != 1 and "draw" not in given:
            self.notices.give(assumed_draw(found.draws_one))
        numbered = _number_of(written)
        if numbered and numbered.numbering.startswith("pysol") and not board.waste:
            self.notices.give(_FIRST_DRAW_OF_PYSOL)
        if self.plays_moves:
            self._play_moves(notes, board)
        ours = Rules(**given).to_json()
        carried = {rule: value for rule, value in board.rules.to_json().items() if value != ours[rule]}
        return FileDeal(board, line.number, carried | stated)

    def _parts(self, pieces: Iterable[str]) -> Iterator[WrittenDeal | Rows]:
        """The deals as written. A number is held back until it is known not to be the next deal's label."""
        table, pieces = table_in(pieces, self.notices)
        if table:
            yield from rows_of(table, self.overrides, self.layout, self.notices)
            return
        held: WrittenDeal | None = None
        was_number = is_after_number = False  # of the last deal, and of the one before it
        for part in deals_in(pieces, self.layout, self.notices):
            first = part.deals[0] if isinstance(part, Rows) else part.found
            if self.layout == "columns" and isinstance(first, Found) and first.is_digits:
                raise UnreadableError(digits.ALWAYS_IN_ROWS)
            is_number = isinstance(first, Numbered)
            labelled = None
            if held and isinstance(part, WrittenDeal) and not is_number:
                labelled = self._labelled(part, held, is_after_number)
            if labelled:
                part = labelled
            elif held:
                yield _listed(held)
            held = part if is_number and isinstance(part, WrittenDeal) else None
            is_after_number, was_number = was_number, is_number
            if not held:
                yield part
        if held:
            yield _listed(held)

    def _blocks(self, rows: Rows, decks: NDArray[np.uint8]) -> Iterator[DeckBlock]:
        """The rows, parted wherever their rules may change."""
        numberings = [
            deal.numbering if isinstance(deal, Numbered) else DEFAULT_NUMBERING for deal in rows.deals
        ]
        end = 0
        for (numbering, stated), run in itertools.groupby(zip(numberings, rows.rules, strict=True)):
            start, end = end, end + sum(1 for _ in run)
            rules = NUMBERINGS[numbering].rules(**stated | dict(self.overrides))
            yield DeckBlock(decks[start:end], rows.lines[start:end], rows.names[start:end], rules)

    def _board_of(self, written: WrittenDeal, *, masked: bool) -> Board:
        found, given = written.found, written.rules | dict(self.overrides)
        if isinstance(found, Numbered):
            return found.board(**given)
        numbered = _number_of(written)
        if numbered and (program := NUMBERINGS[numbered.numbering].rules) is not Rules:
            rules = program(**numbered.rules | given)
        else:
            rules = found.rules(**given)
        if isinstance(found.cards, Board) and not masked:
            found.cards.require_known("this")
        return (
            _under(rules, found.cards) if isinstance(found.cards, Board) else found.cards.board(rules, masked)
        )

    def _play_moves(self, notes: Notes, board: Board) -> None:
        if notes.solution and notes.moves:
            raise UnreadableError(
                f"line {notes.moves[0].number}: this move could follow the board or the solution; "
                "give the moves with --after"
            )
        if notes.solution:
            self.notices.give(f"The solution from line {notes.solution[0].number} is not played.")
        elif notes.moves:
            MoveFile(readings_of(notes.moves, notes.titles)).play(board)
            self.notices.give(f"The moves from line {notes.moves[0].number} are played.")

    def _labelled(self, shown: WrittenDeal, above: WrittenDeal, is_in_list: bool) -> WrittenDeal | None:
        """``shown`` with the number ``above`` as its title, or ``None`` if that is a deal of its own."""
        number, line = above.found, above.line
        assert isinstance(number, Numbered)
        if above.notes.moves:
            return None
        if (rules := above.rules | shown.rules) == shown.rules | above.rules:  # they do not disagree
            shown = shown._replace(rules=rules)
            names = [number.numbering] if names_its_numbering(line.text) else NUMBERINGS
            labels = (number._replace(numbering=name) for name in names)
            label = next((label for label in labels if self._has_the_cards(label, shown)), None)
            is_board = isinstance(shown.found, Found) and not shown.found.is_digits
            if label or (is_plain_number(line.text) and is_board and not is_in_list):
                shown.notes.titles += above.notes.titles
                self.notices.remark(f"Line {line.number} is read as the title of the deal below it.")
                return shown._replace(label=label)
        if not names_its_numbering(line.text):
            raise UnreadableError(
                f"line {line.number}: this number could be a deal, or the label of the deal below it; "
                f"write '{number.numbering}:{number.number}' for a deal, or put '# ' before a label"
            )
        return None

    def _has_the_cards(self, number: Numbered, shown: WrittenDeal) -> bool:
        with contextlib.suppress(KlondikeError):
            return could_come_from(number.board(), self._board_of(shown, masked=True))
        return False


def read_deals(
    source: Source, overrides: Mapping[str, Any] | None = None, layout: Dealing | None = None
) -> Iterator[DeckBlock | FileDeal]:
    """Every deal of a file, in order, as a stream. A bad one raises an error that names its line."""
    with naming_errors(source):
        yield from DealReader(overrides or {}, layout).all_deals(read_pieces(source), name_of(source))


def read_deal(text: str, *, masked: bool = False, layout: Dealing | None = None) -> Board:
    """The position in ``text``, under the rules that it states."""
    return DealReader({}, layout, masked).one_deal([text], "custom").board


def _number_of(written: WrittenDeal) -> Numbered | None:
    if isinstance(written.found, Numbered):
        return written.found
    return number_echoed(written.notes.echoes) or written.label


def _listed(number: WrittenDeal) -> WrittenDeal:
    """A number as a deal. Beside it, any line with a digit might be another."""
    for line in [*number.notes.titles, *number.notes.echoes.values()]:
        if any(map(str.isdigit, line.text)):
            raise might_be_a_deal(line)
        named = numbering_in(line.text)
        if named not in (None, DEFAULT_NUMBERING) and is_plain_number(number.line.text):
            raise line_error(
                line,
                f"names a program, so say whose numbers these are: put '{named} deal' in its place, "
                f"or '{DEFAULT_NUMBERING} deal' for ours",
            )
    return number


def _decks_of(rows: Rows) -> NDArray[np.uint8] | None:
    """The cards of all the rows at once, or ``None`` if any is JSON or faulty, and must be read alone."""
    texts = [deal.text for deal in rows.deals if isinstance(deal, Line)]
    if (written := digits.decks_of(texts)) is None or len(texts) == len(rows.deals):
        return written
    decks = np.empty((len(rows.deals), len(DECK)), np.uint8)
    numberings = np.array(
        [deal.numbering if isinstance(deal, Numbered) else "" for deal in rows.deals], object
    )
    decks[numberings == ""] = written
    for name in set(numberings) - {""}:
        numbers = [
            deal.number for deal in rows.deals if isinstance(deal, Numbered) and deal.numbering == name
        ]
        decks[numberings == name] = NUMBERINGS[name].decks(numbers)
    return decks


def _under(rules: Rules, board: Board) -> Board:
    """The same position under ``rules``, with its moves if they still lead there."""
    if not board.history:
        return board.copy(rules)
    position = board.without_history().copy(rules)
    with contextlib.suppress(KlondikeError):
        if (replayed := board.replay(rules)) == position:
            return replayed
    return position
