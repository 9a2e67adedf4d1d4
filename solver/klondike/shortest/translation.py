"""Between the rules model and the kernels: boards into records, and steps into moves."""

from collections.abc import Sequence
from itertools import chain, pairwise

from klondike.bitboards.card_sets import CARD_AT_BIT, bit_index, higher_in_suit, lower_in_suit, set_of
from klondike.bitboards.stock import STOCK_SIZE, stride_of
from klondike.jit.records import new_record
from klondike.model.board import Board
from klondike.model.cards import DECK, Card
from klondike.model.moves import COLUMNS, FOUNDATION, Move
from klondike.model.replay import draw_to
from klondike.shortest.kernels.bound import tabulate_detours
from klondike.shortest.kernels.position import (
    ALTERNATE,
    ANY_SUIT,
    CARDS_PER_RANK,
    PILE_SHIFTS,
    SAME_SUIT,
    Arrangement,
    Puzzle,
)
from klondike.shortest.kernels.ranking import KnownLine
from klondike.shortest.kernels.steps import EMPTY_COLUMN, HOME, TARGETS, lay_on

_BUILDS = {"alternate": ALTERNATE, "any-suit": ANY_SUIT, "same-suit": SAME_SUIT}


def records_of(board: Board, goal: int) -> tuple[Puzzle, Arrangement]:
    """The puzzle of bringing the set ``goal`` home from ``board``, and its first position."""
    rules, puzzle, position = board.rules, new_record(Puzzle), new_record(Arrangement)
    puzzle.goal, puzzle.build, puzzle.worry_back = goal, _BUILDS[rules.build], rules.worry_back
    puzzle.footers = set_of(filter(rules.may_enter_empty_column, DECK))
    puzzle.draw, puzzle.stride = rules.draw, stride_of(rules.draw)
    puzzle.draws_for[:] = [-(-cards // rules.draw) for cards in range(STOCK_SIZE + 1)]
    puzzle.recycle_cost = board.recycles_left is not None
    position.recycles = 1 if board.recycles_left is None else board.recycles_left
    position.home = set_of(board.home_cards())

    stock = list(map(bit_index, board.stock_order()))
    _describe_stock(puzzle, stock)
    position.stock, position.waste = (1 << len(stock)) - 1, (1 << len(board.waste)) - 1

    for pile, column in enumerate(board.columns):
        height = len(board.pile(pile))
        _describe_pile(puzzle, pile, column[:height])
        position.heights |= height << PILE_SHIFTS[pile]
        position.piled |= puzzle.pile_cards[pile, height]
        position.pinned |= puzzle.pile_top[pile, height]
        position.footed |= 0 if height else set_of(column[:1])
        for parent, child in pairwise(map(bit_index, board.face_up(pile))):
            lay_on(position, child, parent)
    position.built |= position.footed
    tabulate_detours(puzzle, int(position.heights))
    return puzzle, position


def describe_line(board: Board, moves: Sequence[Move], known: KnownLine) -> None:
    """Fill in ``known`` from the line ``moves``."""
    piles = list(map(board.pile, range(len(COLUMNS))))
    waiting = set_of(chain(board.stock_order(), *piles))
    waiting &= ~set_of(pile[0] for pile in piles if pile and board.rules.may_enter_empty_column(pile[0]))
    home = set_of(board.home_cards())
    all_waiting, all_home = [], []
    for move in moves:
        moved = 1 << bit_index(move.card) if move.card else 0
        if moved & waiting:
            all_waiting.append(waiting)
            all_home.append(home)
            waiting ^= moved
        home |= moved if move.target == FOUNDATION else 0
    known.waiting[:], known.home[:] = waiting, home
    known.waiting[: len(all_waiting)], known.home[: len(all_home)] = all_waiting, all_home


def play_steps(board: Board, steps: Sequence[int]) -> None:
    """Push a player's moves for ``steps``. The rules model judges each."""
    pairs = [divmod(step, TARGETS) for step in steps]
    for index, (moved, target) in enumerate(pairs):
        card, pile = CARD_AT_BIT[moved], FOUNDATION
        if target == EMPTY_COLUMN:
            pile = COLUMNS[board.columns.index([])]
        elif target != HOME:
            column_of = {
                bit_index(column[-1]): name
                for name, column in zip(COLUMNS, board.columns, strict=True)
                if column
            }
            if board.rules.build == "alternate":
                twins = [twin for twin in (target & ~1, target | 1) if twin in column_of]
                target = twins[0] if len(twins) == 1 else _twin_that_stays(moved, pairs[index + 1 :])
            pile = column_of[target]
        draw_to(board, card)
        board.push(board.move_of(card, pile))


def _twin_that_stays(child: int, later_steps: Sequence[tuple[int, int]]) -> int:
    """Of two open parents, the one on which ``child`` needs no shift when the first of them goes home."""
    noted_on = child + CARDS_PER_RANK
    undecided = {child}  # of the card and its twin
    for moved, target in later_steps:
        if moved in (child, child ^ 1):
            undecided = undecided - {moved} if target in (HOME, EMPTY_COLUMN) else undecided | {moved}
        elif moved in (noted_on, noted_on ^ 1) and target == HOME:
            return moved ^ 1 if child in undecided else moved
        if not undecided:
            break
    return noted_on


def _describe_stock(puzzle: Puzzle, cards: list[int]) -> None:
    goal = int(puzzle.goal)

    def indexes_in(wanted: int) -> int:
        return sum(1 << index for index, card in enumerate(cards) if wanted >> card & 1)

    puzzle.goal_indexes = indexes_in(goal)
    for index, card in enumerate(cards):
        puzzle.stock_card[index], puzzle.stock_index[card] = card, index
        sets, bit = puzzle.cards_by_byte[index // 8], 1 << index % 8
        sets[bit : 2 * bit] = sets[:bit] | 1 << card
        puzzle.lower_indexes[index] = indexes_in(int(lower_in_suit(card)))
        puzzle.higher_indexes[index] = indexes_in(int(higher_in_suit(card)) & goal)


def _describe_pile(puzzle: Puzzle, pile: int, cards: list[Card]) -> None:
    puzzle.pile_unit[pile] = 1 << PILE_SHIFTS[pile]
    goal, blocks, blocked = int(puzzle.goal), 0, 0
    for height, card in enumerate(map(bit_index, cards), 1):
        blocked |= blocks & (1 << card)
        if goal >> card & 1:
            blocks |= int(higher_in_suit(card)) & goal
        elif set_of(cards[:height]) & goal:
            blocked |= 1 << card
        puzzle.pile_of[card], puzzle.height_of[card] = pile, height
        puzzle.pile_cards[pile, height] = set_of(cards[:height])
        puzzle.pile_top[pile, height] = 1 << card
        puzzle.pile_blocks[pile, height] = blocks
    puzzle.blocked |= blocked
