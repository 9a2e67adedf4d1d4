"""The kernel that Python calls: the loop over deals."""

from klondike.bitboards.card_sets import ALL_CARDS
from klondike.jit.bits import count_bits
from klondike.jit.clock import nanoseconds
from klondike.jit.decorators import inlined, kernel
from klondike.jit.records import Bytes, Records
from klondike.model.verdict import LIMITS
from klondike.search.kernels import table
from klondike.search.kernels.closure import closure
from klondike.search.kernels.codes import FINISHED, LOST, PAUSED, TABLE_FULL, UNDECIDED, WON, Code
from klondike.search.kernels.dealing import position_at, read_deck
from klondike.search.kernels.depth_first import begin, keep_win, search
from klondike.search.kernels.goals import WHOLE_DECK
from klondike.search.kernels.make_move import carry_over
from klondike.search.kernels.position import load, store
from klondike.search.kernels.records import Answer, Start, Workspace

_SET_UP_COST = 10  # in positions
_MAX_NODES = LIMITS.index("max_nodes")


@kernel
def decide_decks(
    work: Workspace, decks: Bytes, starts: Records[Start], answers: Records[Answer], budget: int
) -> Code:
    """Go on from ``state.deal_index`` for about ``budget`` positions. Return why it stopped.

    ``decks`` has a row a deal, as ``read_deck`` takes it. A deal's answer is kept up to date as it goes.
    If there are ``starts``, the answers are theirs, and neighbours from one deck share the table.
    """
    state = work.state[0]
    while state.deal_index < len(answers):
        if budget <= 0:
            return PAUSED
        answer = answers[state.deal_index]
        outcome = UNDECIDED
        if not state.under_way:
            state.started_at, state.nodes, answer.verdict = nanoseconds(), 0, UNDECIDED
        if not state.under_way or state.searches_again:
            _set_out(work, decks, starts)
            outcome = _start_search(work, answer)
            parent = starts[state.deal_index].parent if len(starts) else 0
            if parent and answers[state.deal_index - parent].verdict == LOST:
                outcome = LOST
            budget -= _SET_UP_COST

        while outcome == UNDECIDED:
            if state.rebuilding:
                table.rebuild_some(work, max(budget, 1))
                if state.rebuilding:
                    return PAUSED
            before = state.nodes
            state.pause_at = min(before + budget, state.max_nodes)
            outcome = search(work, state.real_level, load(work.start[0]))
            budget -= state.nodes - before
            answer.nodes, answer.home = state.nodes, count_bits(state.line_home)
            if outcome == TABLE_FULL and table.can_grow(work):
                table.start_growing(state)
                outcome = UNDECIDED

        if outcome == PAUSED and state.nodes >= state.max_nodes:
            answer.limit = _MAX_NODES
        elif outcome != WON and outcome != LOST:
            return outcome
        elif outcome == LOST and state.maximises and answer.verdict == UNDECIDED:
            answer.verdict, answer.home_bound = LOST, min(answer.home_bound, WHOLE_DECK - 1)
            state.searches_again = True
            continue
        else:
            answer.verdict = outcome if answer.verdict == UNDECIDED else answer.verdict
            answer.home_bound = answer.home
            if state.deal_index + 1 < len(starts):
                state.keeps_table = starts[state.deal_index + 1].deck == starts[state.deal_index].deck
                if outcome == WON:
                    keep_win(work)
        answer.seconds = (nanoseconds() - state.started_at) * 1e-9
        state.deal_index += 1
        state.under_way = False
    return FINISHED


@inlined
def _set_out(work: Workspace, decks: Bytes, starts: Records[Start]) -> None:
    """Put the position to be decided in ``work.start``, as the real game sees it."""
    deal, state = work.deal[0], work.state[0]
    if not state.keeps_table:
        deck = decks[starts[state.deal_index].deck if len(starts) else state.deal_index]
        begin(work, read_deck(work, deck))
    if len(starts):
        position = position_at(deal, starts[state.deal_index])
        store(work.start[0], carry_over(deal, work.levels[state.real_level], position))
    state.keeps_table = False


@inlined
def _start_search(work: Workspace, answer: Answer) -> Code:
    """Start on a deal, or start again on a lost one for the most cards at home. LOST if that needs no search.

    The win is tried first, because rungs refuse far more positions for it than for a goal that creeps up.
    """
    deal, state = work.deal[0], work.state[0]
    state.under_way, state.searches_again = True, False
    if answer.verdict == LOST:
        state.goal_home, state.home_bound = answer.home + 1, answer.home_bound
        return UNDECIDED if answer.home < answer.home_bound else LOST

    start = load(work.start[0])
    state.line_length, state.line_home = 0, start.home
    state.goal_home = state.home_bound = WHOLE_DECK
    ever = closure(deal, work.levels[state.real_level], start)
    may_go_home, may_be_unpinned = ever.home, (ever.face_up | ever.at_hand) & ~ever.pinned
    answer.home, answer.home_bound = count_bits(start.home), count_bits(may_go_home)
    is_hopeless = not state.goal_cards & may_be_unpinned if state.goal_cards else may_go_home != ALL_CARDS
    return LOST if deal.uses_closure and is_hopeless else UNDECIDED
