"""Allocates and sets up the kernels' workspace, and grows its table within a cap."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from klondike.board import STOCK_SIZE
from klondike.compiled.card_sets import ALL_CARDS, up_to_rank
from klondike.compiled.records import Records, as_array, dtype_of, new_records
from klondike.compiled.stock import stride_of
from klondike.limits import Limits
from klondike.rules import Rules
from klondike.search.kernels import records, table
from klondike.search.kernels.move_order import FEATURES
from klondike.search.kernels.records import Deal, Entry, Frame, Level, Node, Progress, Workspace
from klondike.search.tuning import NEVER, Rung, Tuning

_CELL = np.dtype(np.int32)
_RESTING_INDEX_BITS = 20  # the arrays' size between deals; pages never touched cost nothing
_MAX_INDEX_BITS = 31
_ENTRIES_PER_COPY = 1 << 19


def new_workspace(rules: Rules, limits: Limits, tuning: Tuning) -> Workspace:
    work = Workspace(
        deal=new_records(Deal, 1),
        progress=new_records(Progress, 1),
        games=new_records(Level, records.MAX_GAMES),
        stack=new_records(Node, records.STACK_SIZE),
        frames=new_records(Frame, records.MAX_FRAMES),
        entries=new_records(Entry, 0),
        cells=np.zeros(0, _CELL),
    )
    deal, progress = work.deal[0], work.progress[0]
    deal.worry_back = rules.worry_back
    deal.forces_reversible = rules.worry_back and tuning.reversible_moves
    deal.compares_cursors = tuning.cursors
    deal.merges_twins = tuning.twins
    deal.may_be_safe = ALL_CARDS if tuning.safe_cards else 0
    deal.stride = stride_of(rules.draw)
    deal.max_recycles = (rules.passes or 1) - 1
    progress.rung_count = len(tuning.rungs)
    progress.uses_closure = tuning.closure
    progress.dead_ends_per_dive = tuning.dead_ends_per_dive
    progress.max_nodes = limits.max_nodes or NEVER
    progress.max_entries = _entries_within(limits.memory << 20)
    _set_up_games(work.games, rules, tuning)
    return at_rest(work)


def at_rest(work: Workspace) -> Workspace:
    """The workspace with a small table, which gives back what a hard deal took."""
    if len(work.cells) == 1 << _RESTING_INDEX_BITS:
        return work
    return _with_table(work, _RESTING_INDEX_BITS)


def grow(work: Workspace) -> Iterator[Workspace]:
    """Move to arrays for the next size of table, yielding after each slice of the copy.

    The workspace yielded is complete once the iterator ends.
    """
    progress = work.progress[0]
    larger = _with_table(work, table.larger_index_bits(int(progress.index_bits)))
    for start in range(0, progress.entry_count, _ENTRIES_PER_COPY):
        piece = slice(start, min(start + _ENTRIES_PER_COPY, progress.entry_count))
        as_array(larger.entries)[piece].view(np.uint8)[:] = as_array(work.entries)[piece].view(np.uint8)
        yield larger
    table.start_growing(progress)


def _with_table(work: Workspace, index_bits: int) -> Workspace:
    # The ladder adds an entry a rung before it checks for room.
    entries = new_records(Entry, table.room_of(index_bits) + records.MAX_GAMES)
    return work._replace(entries=entries, cells=np.zeros(1 << index_bits, _CELL))


def _entries_within(size: int) -> int:
    """The most entries that fit in ``size`` bytes with their index, even while they are being copied."""
    most, index_bits, copied = 0, table.FIRST_INDEX_BITS, 0
    while index_bits <= _MAX_INDEX_BITS and copied <= size:
        beside_index = (size - (_CELL.itemsize << index_bits)) // dtype_of(Entry).itemsize
        room = table.room_of(index_bits)
        most = max(most, min(room, beside_index))
        if index_bits >= _RESTING_INDEX_BITS:
            copied = 2 * room * dtype_of(Entry).itemsize + (_CELL.itemsize << index_bits)
        index_bits = table.larger_index_bits(index_bits)
    return most


def _set_up_games(games: Records[Level], rules: Rules, tuning: Tuning) -> None:
    has_limit = rules.passes is not None
    # At draw 1 without a limit every stock card is always at hand, which is what a reserve is.
    real = Rung(0 if rules.draw == 1 and not has_limit else STOCK_SIZE, 0, NEVER, has_limit)
    ladder = (*tuning.rungs, real)
    for easier, harder in pairwise(ladder):
        if (
            easier.ordered > harder.ordered
            or easier.loose_rank < harder.loose_rank
            or easier.counts_passes > harder.counts_passes
        ):
            raise ValueError(f"{easier} is not easier than {harder}")
    for level, rung in enumerate(ladder):
        is_rung = level < len(tuning.rungs)
        _set_up_game(games[level], level, rung, tuning.rung_weights if is_rung else tuning.weights)
        games[level].is_rung = is_rung


def _set_up_game(game: Level, level: int, rung: Rung, weights: dict[str, int]) -> None:
    game.level = level
    game.ordered = (1 << rung.ordered) - 1
    game.loose_ranks = up_to_rank(rung.loose_rank)
    game.start_after = rung.start_after
    game.counts_passes = rung.counts_passes
    game.weights[:] = [weights.get(feature, 0) for feature in FEATURES]
