"""Deals that the user brings: boards, decks, or files of them. They are numbered from 1, in their order.

All are read and checked before any is solved, so a bad one costs no work, and a results file can know the set
by its hash. They wait in a temporary file, so memory does not grow with their number.
"""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike.batch.results.deal_names import DealNames
from klondike.batch.results.records import BLOCK_SIZE, Offsets
from klondike.batch.results.subject import DealSet
from klondike.batch.running.own_files import files_in, short_names
from klondike.batch.running.positions import ROW_BYTES, Positions, positions_of_decks, row_of
from klondike.errors import InvalidPositionError, KlondikeError
from klondike.model.board import Board
from klondike.model.cards import DECK
from klondike.model.rules import Rules
from klondike.notation.layout import Dealing
from klondike.notation.text_files import Source, name_of, prefixing_errors

_MAX_BYTES_IN_MEMORY = 8_000_000
_MAX_SOURCES_NAMED = 3


class OwnDeals:
    """A sequence of positions under one set of rules, with ``names`` if from files. Close it when done."""

    def __init__(self) -> None:
        self.name = ""
        self.size = 0
        self.rules: Rules | None = None
        self.names: DealNames | None = None
        self._file = tempfile.SpooledTemporaryFile(_MAX_BYTES_IN_MEMORY)  # noqa: SIM115
        self._file_of_names = tempfile.SpooledTemporaryFile(_MAX_BYTES_IN_MEMORY)  # noqa: SIM115
        self._digests: dict[int, str] = {}

    def close(self) -> None:
        self._file.close()
        self._file_of_names.close()

    def add_files(
        self, sources: Sequence[Source], overrides: Mapping[str, Any], layout: Dealing | None
    ) -> None:
        """Read every deal of these files and folders. ``overrides`` are the rules that the user gave."""
        more = len(sources) - _MAX_SOURCES_NAMED
        self.name = ", ".join(map(name_of, sources[:_MAX_SOURCES_NAMED])) + f" and {more:,} more" * (more > 0)
        self.names = DealNames(self._file_of_names)
        files = files_in(sources)
        for file, short_name in zip(files, short_names(files), strict=True):
            for names in self._add_file(file, overrides, layout):
                with _lack_of_room_explained():
                    self.names.extend(name or short_name for name in names)

    def add_array(self, decks: NDArray[Any], rules: Rules | None) -> None:
        """Take a row of card codes for each deal."""
        if decks.shape[1:] != (len(DECK),):
            raise InvalidPositionError(f"an array of decks must have the shape (n, 52), not {decks.shape}")
        if decks.dtype.kind not in "iuf":
            self.add_each(decks, rules)
            return
        self.rules = rules or Rules()
        for start in range(0, len(decks), BLOCK_SIZE):
            part = np.asarray(decks[start : start + BLOCK_SIZE])
            faulty = np.flatnonzero((np.sort(part, kind="stable") != np.arange(len(DECK))).any(axis=1))
            if len(faulty):
                _explain_bad_deck(part[faulty[0]].tolist(), start + int(faulty[0]))
            self._append(positions_of_decks(part).tobytes())

    def add_each(self, deals: Iterable[Any], rules: Rules | None) -> None:
        """Take boards or single decks. Without ``rules``, the boards' own apply, and must agree."""
        for index, each in enumerate(deals):
            board = each
            if not isinstance(each, Board) or each.unknown or rules not in (None, each.rules):
                with prefixing_errors(_row_name(index)):
                    board = each.copy(rules) if isinstance(each, Board) else Board.from_deck(each, rules)
                    board.require_known("run_batch")
            if board.rules is not self.rules:
                self._require_rules(board.rules, _row_name(index))
            self._append(row_of(board))

    def deal_set(self) -> DealSet:
        return DealSet(self.name, self.size, self._digest(self.size))

    def starts_with(self, other: DealSet) -> bool:
        return other.size <= self.size and self._digest(other.size) == other.digest

    def positions(self, block: int, offsets: Offsets) -> Positions:
        """The deals at these rising offsets of a block."""
        self._file.seek((block * BLOCK_SIZE + int(offsets[0]) - 1) * ROW_BYTES)
        stretch = self._file.read(int(offsets[-1] - offsets[0] + 1) * ROW_BYTES)
        return np.frombuffer(stretch, np.uint8).reshape(-1, ROW_BYTES)[offsets - offsets[0]]

    def _add_file(
        self, file: Source, overrides: Mapping[str, Any], layout: Dealing | None
    ) -> Iterator[list[str]]:
        """Add the deals, and give their names as they come. A deal without one has an empty name."""
        from klondike.deals.deal_files import DeckBlock, read_deals  # the readers are slow to import

        for found in read_deals(file, overrides, layout):
            if isinstance(found, DeckBlock):
                self._require_rules(found.rules, f"{name_of(file)}: line {found.lines[0]}")
                self._append(positions_of_decks(found.decks).tobytes())
                yield list(found.names)
            else:
                self._require_rules(found.board.rules, f"{name_of(file)}: line {found.line}")
                self._append(row_of(found.board))
                yield [""]

    def _require_rules(self, rules: Rules, place: str) -> None:
        self.rules = self.rules or rules
        if rules != self.rules:
            raise KlondikeError(
                f"{place}: this deal's rules ({rules}) are not the first deal's ({self.rules}); "
                "a run has one set of rules, so give the one to use"
            )

    def _append(self, rows: bytes) -> None:
        with _lack_of_room_explained():
            self._file.write(rows)
        self.size += len(rows) // ROW_BYTES

    def _digest(self, size: int) -> str:
        """The SHA-256 of the first ``size`` rows."""
        if size not in self._digests:
            digest = hashlib.sha256()
            with _lack_of_room_explained():
                self._file.seek(0)
            for start in range(0, size, BLOCK_SIZE):
                digest.update(self._file.read(min(BLOCK_SIZE, size - start) * ROW_BYTES))
            self._digests[size] = digest.hexdigest()
        return self._digests[size]


def _row_name(index: int) -> str:
    return f"row {index} of the deals (counting from 0)"


def _explain_bad_deck(codes: list[float], index: int) -> None:
    """Let the rules model name the fault."""
    with prefixing_errors(_row_name(index)):
        Board.from_deck([int(code) if code % 1 == 0 else code for code in codes])  # type: ignore[misc]
        raise InvalidPositionError("a deck holds the card codes 0 to 51, once each")


@contextmanager
def _lack_of_room_explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KlondikeError(
            f"cannot keep the deals in a temporary file ({error.strerror}); set TMPDIR to a folder with room"
        ) from None
