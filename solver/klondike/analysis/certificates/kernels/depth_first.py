"""The search. It follows only the steps of the cards to blame, until they blame no others."""

from klondike.analysis.certificates.kernels.blame import (
    NOT_A_KNOT,
    blamed_by,
    claim_of,
    smallest_knot,
    with_causes,
)
from klondike.analysis.certificates.kernels.records import (
    FINISHED,
    GO_ON,
    NO_ENTRY,
    PAUSED,
    STORE_FULL,
    TOO_MANY_STEPS,
    ClaimFrame,
    ClaimSets,
    ClaimStore,
    ClaimWork,
    load,
    save,
)
from klondike.analysis.certificates.kernels.rungs import in_rung, is_at_goal
from klondike.analysis.certificates.kernels.steps import (
    after,
    covers,
    movers_of,
    parts_of,
    push_steps,
    tops_of,
)
from klondike.analysis.certificates.kernels.store import (
    add_claim,
    add_win,
    begin_proof,
    covering,
    forget_proof,
    has_room,
    is_won,
    list_hints,
    new_entry,
)
from klondike.jit.bits import count_bits, lowest_bit, lowest_index, without_lowest
from klondike.jit.decorators import inlined, kernel, subroutine
from klondike.jit.records import Records

_PATIENCE = 6  # positions spent on one, before an easier game is asked about it
_MAX_WEIGHT = 1 << 40
# A frame is new, or goes on to its next step, or has asked: about its best step, the rung below, or a step.
_NEW, _NEXT, _ASKED_BEST, _ASKED_RUNG, _ASKED_STEP = range(5)
_NO_QUESTION = -1


@kernel
def find_claims(
    work: ClaimWork,
    frames: Records[ClaimFrame],
    store: ClaimStore,
    question: ClaimSets,
    first_level: int,
    end_level: int,
    pause_at: int,
) -> tuple[int, int, int, int, int, int, int]:
    """Put ``question`` to these rungs in turn, and list the proof of the first that loses it.

    It pauses when it has studied ``pause_at`` positions in all, and goes on if ``first_level`` is ``GO_ON``.
    It returns why it ended, the positions so far, and the fields of a ``ProofOutline``.
    """
    if first_level != GO_ON:
        forget_proof(work, store)
        work.next_level, work.answer, work.depth, work.overflowed = first_level, NO_ENTRY, 0, False
    outcome = _run(work, frames, store, question, end_level, pause_at)
    return outcome, work.nodes, work.next_level - 1, work.proof_size, work.kept, work.movers, work.stepping


@inlined
def _run(
    work: ClaimWork,
    frames: Records[ClaimFrame],
    store: ClaimStore,
    question: ClaimSets,
    end_level: int,
    pause_at: int,
) -> int:
    while not work.overflowed:
        if not has_room(work, store):
            return STORE_FULL
        if work.proof_size:
            if work.listed == work.proof_size:
                return FINISHED
            list_hints(work, store)
            continue
        if not work.depth and work.answer:
            begin_proof(work, store, work.answer)
            continue
        if not work.depth and work.next_level == end_level:
            return FINISHED
        if work.nodes >= pause_at:
            return PAUSED
        if work.depth:
            position, level = _go_on(work, frames[work.depth - 1], store)
        else:
            position, level = question, work.next_level
            work.next_level, work.step_count = level + 1, 0
        if level != _NO_QUESTION:
            _ask(work, frames, store, in_rung(work, position, level), level)
    return TOO_MANY_STEPS


@inlined
def _ask(
    work: ClaimWork, frames: Records[ClaimFrame], store: ClaimStore, position: ClaimSets, level: int
) -> None:
    """Answer from what is known, or open a frame that will. A step may instead stay within its group."""
    is_step = work.depth > 0 and frames[work.depth - 1].phase == _ASKED_STEP
    if is_step and _joins_group(work, frames[work.depth - 1], store, position):
        return
    work.answer = NO_ENTRY
    if is_at_goal(work, position, level) or is_won(work, store, position, level):
        return
    work.answer = covering(work, store, position)
    if not work.answer:
        frame = frames[work.depth]
        work.depth += 1
        frame.first = frame.last = frame.member = new_entry(work, store, position, level)
        frame.level, frame.phase, frame.blamed, frame.kept, frame.weight = level, _NEW, 0, 0, 1
        frame.first_step = frame.next_step = frame.end_step = work.step_count
        frame.ask_at, frame.wins_below = work.nodes + _PATIENCE, work.wins_below[level]


@inlined
def _joins_group(work: ClaimWork, frame: ClaimFrame, store: ClaimStore, position: ClaimSets) -> bool:
    """Steps between the tableau and home can go round in a cycle, so their positions are proven together."""
    first, member = load(store.entries[frame.first].sets), frame.first
    if position.piles != first.piles or position.stock != first.stock:
        return False
    while member and not covers(work, load(store.entries[member].sets), position):
        member = store.entries[member].next
    if not member:
        member = new_entry(work, store, position, frame.level)
        store.entries[frame.last].next, frame.last = member, member
        frame.weight += 1
    frame.phase = _NEXT
    return True


@inlined
def _go_on(work: ClaimWork, frame: ClaimFrame, store: ClaimStore) -> tuple[ClaimSets, int]:
    """Take in the last answer, and return the frame's next question with its rung. Or close the frame."""
    position, level = load(store.entries[frame.first].sets), frame.level
    work.step_count = frame.end_step
    if frame.phase == _NEW:
        frame.blamed = smallest_knot(work, position)
        if not frame.blamed:
            if _push_in_order(work, position, position.piles) or _push_in_order(
                work, position, position.stock
            ):
                frame.phase, work.step_count = _ASKED_BEST, frame.first_step
                return after(work, position, work.steps[frame.first_step]), level
            unmoved = position.piles | position.stock
            frame.blamed = lowest_bit(movers_of(work, position, tops_of(work, position.piles)) & unmoved)
    elif frame.phase != _NEXT and _is_decided_by_answer(work, frame, store, position):
        work.depth -= 1
        return position, _NO_QUESTION

    if frame.next_step == frame.end_step and not _list_more_steps(work, frame, store):
        _close_as_lost(work, frame, store)
        return position, _NO_QUESTION
    # If the rung below has won from here or from a later position, it need not be asked.
    if level and work.nodes >= frame.ask_at and frame.wins_below == work.wins_below[level]:
        frame.phase = _ASKED_RUNG
        return position, level - 1
    frame.phase, frame.next_step = _ASKED_STEP, frame.next_step + 1
    return after(work, load(store.entries[frame.member].sets), work.steps[frame.next_step - 1]), level


@inlined
def _is_decided_by_answer(work: ClaimWork, frame: ClaimFrame, store: ClaimStore, position: ClaimSets) -> bool:
    """Whether the answer to the frame's question is its own as well. If not, learn from it."""
    if frame.phase == _ASKED_RUNG:
        work.wins_below[frame.level] += not work.answer
        return work.answer != NO_ENTRY
    if not work.answer:
        add_win(store, frame.first)
        return True
    child = load(store.entries[work.answer].sets)
    if covers(work, child, position):  # the step had no part in the loss
        return True
    frame.blamed |= blamed_by(child, position)
    if frame.phase == _ASKED_STEP:
        frame.kept |= child.reserve & position.stock
        frame.weight = min(frame.weight + store.entries[work.answer].weight, _MAX_WEIGHT)
    return False


@inlined
def _list_more_steps(work: ClaimWork, frame: ClaimFrame, store: ClaimStore) -> bool:
    """Find a position of the group where a blamed card has steps that were not followed yet."""
    member, work.step_count = frame.first, frame.first_step
    while member:
        entry = store.entries[member]
        if not frame.blamed & ~entry.examined:
            member = entry.next
            continue
        position, before = load(entry.sets), frame.blamed
        tops = tops_of(work, position.piles)
        frame.blamed = with_causes(work, position, tops, before, entry.examined, NOT_A_KNOT)
        cards, entry.examined = frame.blamed & ~entry.examined, frame.blamed
        if _push_in_order(work, position, cards):
            frame.member, frame.next_step, frame.end_step = member, frame.first_step, work.step_count
            return True
        member = member if frame.blamed == before else frame.first
    return False


@inlined
def _close_as_lost(work: ClaimWork, frame: ClaimFrame, store: ClaimStore) -> None:
    member = frame.first
    while member:
        entry = store.entries[member]
        save(entry.sets, claim_of(load(entry.sets), frame.blamed, frame.kept))
        entry.weight, following = frame.weight, entry.next
        add_claim(store, member)
        member = following
    work.answer, work.depth = frame.first, work.depth - 1


@subroutine
def _push_in_order(work: ClaimWork, position: ClaimSets, cards: int) -> bool:
    """Push the steps of ``cards``, the best first. Return whether there are any."""
    first, tops = work.step_count, tops_of(work, position.piles)
    cards &= movers_of(work, position, tops)
    while cards:
        push_steps(work, position, tops, lowest_index(cards))
        cards = without_lowest(cards)
    for end in range(first + 1, work.step_count):
        step, place = work.steps[end], end
        rank = _rank(work, position, step)
        while place > first and _rank(work, position, work.steps[place - 1]) > rank:
            work.steps[place], place = work.steps[place - 1], place - 1
        work.steps[place] = step
    return work.step_count > first


@inlined
def _rank(work: ClaimWork, position: ClaimSets, step: int) -> int:
    """Steps that are likely to win come first, since a rung is more often won than lost."""
    card, homeward, supply = parts_of(step)
    rank = count_bits(supply) << 8 | 1 - homeward
    if (1 << card) & position.piles:
        return rank | (52 - count_bits(work.pile[card] & position.piles)) << 1
    if (1 << card) & position.stock:  # the sooner it comes, the less of the pass is given up
        return rank | (64 + 32 * ((1 << card) & position.reach == 0) + work.place[card]) << 16
    return rank | 128 << 16
