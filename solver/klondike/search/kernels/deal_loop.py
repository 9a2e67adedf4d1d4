"""The kernel that Python calls: the loop over deals."""

from klondike.jit.bits import count_bits
from klondike.jit.clock import nanoseconds
from klondike.jit.decorators import inlined, kernel
from klondike.jit.records import Bytes, Records
from klondike.model.verdict import LIMITS, LOST, UNDECIDED, WON
from klondike.search.kernels import table
from klondike.search.kernels.closure import closure
from klondike.search.kernels.dealing import read_deck
from klondike.search.kernels.depth_first import begin, search
from klondike.search.kernels.goals import WHOLE_DECK
from klondike.search.kernels.position import load
from klondike.search.kernels.records import PAUSED, TABLE_FULL, Answer, Workspace

FINISHED = -1
_SET_UP_COST = 10  # in positions
_MAX_NODES = LIMITS.index("max_nodes")


@kernel
def decide_decks(work: Workspace, decks: Bytes, answers: Records[Answer], budget: int) -> int:
    """Go on from ``progress.deal_index`` for about ``budget`` positions. Return why it stopped.

    ``decks`` has a row a deal, as ``read_deck`` takes it. A deal's answer is kept up to date as it goes.
    """
    progress = work.progress[0]
    while progress.deal_index < len(decks):
        if budget <= 0:
            return PAUSED
        answer = answers[progress.deal_index]
        outcome = UNDECIDED
        if not progress.under_way:
            progress.started_at, progress.nodes, answer.verdict = nanoseconds(), 0, UNDECIDED
        if not progress.under_way or progress.searches_again:
            outcome = _start_search(work, decks[progress.deal_index], answer)
            budget -= _SET_UP_COST

        while outcome == UNDECIDED:
            if progress.rebuilding:
                table.rebuild_some(work, max(budget, 1))
                if progress.rebuilding:
                    return PAUSED
            before = progress.nodes
            progress.pause_at = min(before + budget, progress.max_nodes)
            outcome = search(work, progress.real_level, load(work.start[0]))
            budget -= progress.nodes - before
            answer.nodes, answer.home = progress.nodes, count_bits(progress.line_home)
            if outcome == TABLE_FULL and table.can_grow(work):
                table.start_growing(progress)
                outcome = UNDECIDED

        if outcome == PAUSED and progress.nodes >= progress.max_nodes:
            answer.limit = _MAX_NODES
        elif outcome != WON and outcome != LOST:
            return outcome
        elif outcome == LOST and progress.maximises and answer.verdict == UNDECIDED:
            answer.verdict, answer.home_bound = LOST, min(answer.home_bound, WHOLE_DECK - 1)
            progress.searches_again = True
            continue
        else:
            answer.verdict = outcome if answer.verdict == UNDECIDED else answer.verdict
            answer.home_bound = answer.home
        answer.seconds = (nanoseconds() - progress.started_at) * 1e-9
        progress.deal_index += 1
        progress.under_way = False
    return FINISHED


@inlined
def _start_search(work: Workspace, deck: Bytes, answer: Answer) -> int:
    """Start on a deal, or start again on a lost one for the most cards at home. LOST if that needs no search.

    The win is tried first, because rungs refuse far more positions for it than for a goal that creeps up.
    """
    deal, progress = work.deal[0], work.progress[0]
    progress.under_way, progress.searches_again = True, False
    begin(work, read_deck(work, deck))
    if answer.verdict == LOST:
        progress.goal_home, progress.home_bound = answer.home + 1, answer.home_bound
        return UNDECIDED if answer.home < answer.home_bound else LOST

    start = load(work.start[0])
    progress.line_length, progress.line_home = 0, start.home
    progress.goal_home = progress.home_bound = WHOLE_DECK
    may_go_home, may_be_unpinned = closure(deal, work.levels[progress.real_level], start)
    answer.home, answer.home_bound = count_bits(start.home), count_bits(may_go_home)
    if progress.goal_card:
        is_hopeless = not progress.goal_card & may_be_unpinned
    else:
        is_hopeless = answer.home_bound < WHOLE_DECK
    return LOST if deal.uses_closure and is_hopeless else UNDECIDED
