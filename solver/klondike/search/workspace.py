"""Allocates and sets up the kernels' workspace, and grows its table and stacks within a cap."""

from collections.abc import Iterator
from itertools import pairwise
from typing import cast

import numpy as np

from klondike.bitboards.card_sets import ALL_CARDS, up_to_rank
from klondike.bitboards.stock import STOCK_SIZE, stride_of
from klondike.jit.records import Records, Row, as_array, dtype_of, new_records
from klondike.model.limits import Limits
from klondike.model.rules import BUILDS, SPACES, Rules
from klondike.search.kernels import table
from klondike.search.kernels.goals import WHOLE_DECK
from klondike.search.kernels.records import (
    ALTERNATE,
    KING_SPACES,
    NO_LEVEL,
    Deal,
    Entry,
    Frame,
    Level,
    LineStep,
    ScoredMove,
    State,
    VariantDeal,
    Weights,
    Workspace,
)
from klondike.search.tuning import NEVER, FillerRung, Rung, Tuning

_BUCKET = np.dtype(np.int32)
_RESTING_BUCKET_BITS = 18  # the table's size between deals; pages never touched cost nothing
_MAX_BUCKET_BITS = 31
_ENTRIES_PER_COPY = 1 << 18
_MOVES_PER_FRAME = 16


def new_workspace(rules: Rules, limits: Limits, tuning: Tuning) -> Workspace:
    level_count = len(tuning.rungs) * (2 if tuning.floating_rank else 1) + (2 if tuning.filler_rung else 1)
    work = Workspace(
        deal=_new_deal(rules),
        state=new_records(State, 1),
        levels=new_records(Level, level_count),
        weights=new_records(Weights, level_count),
        moves=new_records(ScoredMove, _MOVES_PER_FRAME * tuning.first_frames),
        start=new_records(Frame, 1),
        frames=new_records(Frame, tuning.first_frames),
        line=new_records(LineStep, tuning.first_frames),
        entries=new_records(Entry, 0),
        buckets=np.zeros(0, _BUCKET),
    )
    _set_up_deal(work.deal[0], rules, tuning)
    _set_up_levels(work, rules, tuning)
    state = work.state[0]
    state.real_level = len(tuning.rungs)
    state.restart_interval, state.patience = tuning.restart_interval, tuning.patience
    state.goal_home = state.home_bound = WHOLE_DECK
    state.max_nodes = limits.max_nodes or NEVER
    state.max_entries = _entries_within(limits.memory << 20)
    return at_rest(work)


def at_rest(work: Workspace) -> Workspace:
    """The workspace with a small table, which gives back what a hard deal took."""
    return work if len(work.buckets) == 1 << _RESTING_BUCKET_BITS else _with_table(work, _RESTING_BUCKET_BITS)


def grow_table(work: Workspace) -> Iterator[Workspace]:
    """Move to arrays for the next size of table, yielding after each slice of the copy.

    The workspace yielded is complete once the iterator ends.
    """
    state = work.state[0]
    larger = _with_table(work, table.larger_bucket_bits(int(state.bucket_bits)))
    for start in range(0, state.entry_count, _ENTRIES_PER_COPY):
        _copy_rows(
            work.entries, larger.entries, slice(start, min(start + _ENTRIES_PER_COPY, state.entry_count))
        )
        yield larger
    table.start_growing(state)


def with_larger_stacks(work: Workspace) -> Workspace:
    return work._replace(
        frames=_doubled(Frame, work.frames),
        moves=_doubled(ScoredMove, work.moves),
        line=_doubled(LineStep, work.line),
    )


def stack_bytes(work: Workspace) -> int:
    return as_array(work.frames).nbytes + as_array(work.moves).nbytes + as_array(work.line).nbytes


def table_bytes(work: Workspace) -> int:
    """Of the part that is in use."""
    state = work.state[0]
    return int(state.entry_count) * dtype_of(Entry).itemsize + (_BUCKET.itemsize << int(state.bucket_bits))


def _doubled(layout: type[Row], rows: Records[Row]) -> Records[Row]:
    larger = new_records(layout, 2 * len(rows))
    _copy_rows(rows, larger, slice(len(rows)))
    return larger


def _copy_rows(source: Records[Row], target: Records[Row], rows: slice) -> None:
    """As bytes, since numpy copies records a field at a time."""
    as_array(target)[rows].view(np.uint8)[:] = as_array(source)[rows].view(np.uint8)


def _with_table(work: Workspace, bucket_bits: int) -> Workspace:
    room = min(table.room_of(bucket_bits), work.state[0].max_entries)
    return work._replace(entries=new_records(Entry, room), buckets=np.zeros(1 << bucket_bits, _BUCKET))


def _entries_within(size: int) -> int:
    """The most entries that fit in ``size`` bytes with their buckets, even while they are being copied."""
    entry_size = dtype_of(Entry).itemsize
    most, bucket_bits, copied = 0, table.FIRST_BUCKET_BITS, 0
    while bucket_bits <= _MAX_BUCKET_BITS and copied <= size:
        room, bucket_bytes = table.room_of(bucket_bits), _BUCKET.itemsize << bucket_bits
        most = max(most, min(room, (size - bucket_bytes) // entry_size))
        if bucket_bits >= _RESTING_BUCKET_BITS:
            copied = 2 * room * entry_size + bucket_bytes
        bucket_bits = table.larger_bucket_bits(bucket_bits)
    return most


def _new_deal(rules: Rules) -> Records[Deal]:
    build, spaces = BUILDS.index(rules.build), SPACES.index(rules.spaces)
    if (build, spaces) == (ALTERNATE, KING_SPACES):
        return new_records(Deal, 1)
    variant = new_records(VariantDeal, 1)
    variant[0].build, variant[0].spaces = build, spaces
    return cast(Records[Deal], variant)


def _set_up_deal(deal: Deal, rules: Rules, tuning: Tuning) -> None:
    deal.worry_back = rules.worry_back
    deal.stride = stride_of(rules.draw)
    deal.max_recycles = (rules.passes or 1) - 1
    deal.merges_twins = tuning.twins and rules.spaces != "any"  # not argued for that rule
    deal.compares_cursors = tuning.cursors
    deal.uses_covering = tuning.covering
    deal.uses_closure = tuning.closure


def _set_up_levels(work: Workspace, rules: Rules, tuning: Tuning) -> None:
    has_limit = rules.passes is not None
    # At draw 1 without a limit every stock card is always at hand, which is what a reserve is.
    real = Rung(0 if rules.draw == 1 and not has_limit else STOCK_SIZE, NEVER, has_limit)
    ladder = (*tuning.rungs, real)
    for easier, harder in pairwise(ladder):
        if easier.ordered > harder.ordered or easier.counts_passes > harder.counts_passes:
            raise ValueError(f"{easier} is not easier than {harder}")
    levels = (*ladder, *tuning.rungs) if tuning.floating_rank else ladder
    for index, rung in enumerate(levels):
        level = _set_up_level(work, index, rung, rules, tuning)
        level.floating = up_to_rank(tuning.floating_rank) if index >= len(ladder) else 0
        level.finds_knots = tuning.knots and not level.floating and rules.spaces != "any"
        level.below = index - 1 if index % len(ladder) else NO_LEVEL
        level.beside = index + len(ladder) if index + len(ladder) < len(levels) else NO_LEVEL
    if tuning.filler_rung:
        if not real.ordered or rules.spaces != "none":
            raise ValueError(f"{tuning.filler_rung} is not easier than the real game under {rules}")
        _set_up_filler_rung(work, len(levels), tuning.filler_rung, rules, tuning)


def _set_up_level(work: Workspace, index: int, rung: Rung, rules: Rules, tuning: Tuning) -> Level:
    level = work.levels[index]
    level.index, level.is_rung = index, index != len(tuning.rungs)
    level.below = level.beside = level.comes_with = NO_LEVEL
    level.looks_ahead = tuning.looks_ahead
    level.always_ordered = (1 << rung.ordered) - 1
    level.start_after, level.counts_passes = rung.start_after, rung.counts_passes
    level.may_be_safe = ALL_CARDS if tuning.safe_cards else 0
    level.reversible = ALL_CARDS if rules.worry_back and tuning.reversible_moves else 0
    level.forces_last_card = tuning.last_card and not rung.counts_passes
    # Where a column takes any card, a worry back may want a spare one, and blame has not been argued.
    level.home_for_good = 0 if rules.worry_back and rules.spaces != "any" else ALL_CARDS
    level.always_blamed = 0 if tuning.backjumping and rules.spaces != "any" else ALL_CARDS
    level.backjumps_past_waiting = True
    for feature, weight in (tuning.rung_weights if level.is_rung else tuning.weights).items():
        setattr(work.weights[index], feature, weight)
    return level


def _set_up_filler_rung(work: Workspace, index: int, rung: FillerRung, rules: Rules, tuning: Tuning) -> None:
    """docs/internals/search.md says why each pruning is narrowed, under "The filler rung"."""
    level = _set_up_level(work, index, Rung(rung.ordered, NEVER), rules, tuning)
    level.high_cards = ALL_CARDS & ~up_to_rank(rung.gate_rank - 1)
    level.gates = level.high_cards & up_to_rank(rung.gate_rank)
    level.floating = up_to_rank(rung.gate_rank - 2)  # their parents are safe, and a gate never is
    # A gate takes its fillers with it when it goes home, so moving one is never free.
    level.may_be_safe &= ~level.high_cards
    level.reversible &= ~level.gates
    level.home_for_good |= level.gates
    level.always_blamed |= level.gates
    level.forces_last_card = level.backjumps_past_waiting = False
    work.levels[len(tuning.rungs) // 2].comes_with = index  # deals that end sooner would not repay it
