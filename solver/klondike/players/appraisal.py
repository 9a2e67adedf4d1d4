"""The expert's value of any line that shows a card, whether or not its move generator would list that line.

Each line gets the same lookahead, so two values can be compared. Importing this imports numba.
"""

import math

from klondike.bitboards.card_sets import bit_index
from klondike.model.board import Board
from klondike.model.moves import COLUMN_INDEX, FOUNDATION, Move
from klondike.model.rules import Rules
from klondike.players.calibration import corrected, unlimited_mean_home
from klondike.players.expert import engine as unlimited
from klondike.players.expert.pass_limit import engine as limited
from klondike.players.expert.pass_limit.lookahead import OUTER
from klondike.players.kernels.position import DRAW, NO_CARD, PILE_BITS, TO_HOME, Position

_NO_NODE = -1
_EXPANSIONS = 64
_MIN_ROLLOUTS = 256
_THOROUGH_ROLLOUTS = 512
_THOROUGH_DEPTH = 32  # decisions: to the end of most games


class Appraiser(unlimited.Expert):
    def appraise(self, board: Board, last: Move, thorough: bool = False) -> tuple[float, float]:
        """The chance and the mean cards home of a line that has reached ``board``, and ends with ``last``.

        Assumes that ``last`` shows a card, and that the stock has been seen. ``thorough`` changes nothing.
        """
        tree = self._tree
        self._start(board)
        # The tree is given this line as its only way. The first expansion replaces the chance.
        tree.positions[0] = _about_to_turn(Position(*tree.root.tolist()), last)
        tree.parent[0] = tree.first_child[0] = _NO_NODE
        tree.chances[0] = tree.urgencies[0] = 0.5
        tree.size = tree.way_count = 1
        self._think(unlimited._ADVISING._replace(expansions=_EXPANSIONS))
        chance = float(tree.chances[0])
        return corrected(chance, unlimited_mean_home(chance, board), self.rules)


class PassLimitAppraiser(limited.PassLimitExpert):
    def appraise(self, board: Board, last: Move, thorough: bool = False) -> tuple[float, float]:
        """As ``Appraiser.appraise``. All lines from one position meet the same imagined deals.

        Short rollouts keep much of the network's error. ``thorough`` ones play on, at six times the cost.
        """
        decision, choices, walk = self._decision, self._choices[OUTER], self._memory[2][OUTER]
        self._start(board)
        walk.positions[0], walk.last_step[0], walk.last_move[0] = decision.root, 0, _kernel_move(last)
        choices.way_count = choices.count = decision.is_rival[0] = 1
        choices.chances[0] = choices.homes[0] = 0.0
        decision.is_listed, decision.rollouts, decision.work = True, 0, 0
        unseen = len(board.unknown)
        depth = _THOROUGH_DEPTH if thorough else limited._ADVISING.depth
        effort = limited._ADVISING._replace(depth=depth, prior=0.0)
        rounds = math.ceil((_THOROUGH_ROLLOUTS if thorough else _MIN_ROLLOUTS) / unseen)
        for _ in range(unseen * rounds):  # a rollout a call
            self._think(effort._replace(work=int(decision.work) + 1))
        return corrected(float(choices.chances[0]), float(choices.homes[0]), self.rules)


def new_appraiser(rules: Rules, best_score: bool) -> Appraiser | PassLimitAppraiser:
    return Appraiser(rules, best_score) if rules.passes is None else PassLimitAppraiser(rules, best_score)


def _kernel_move(move: Move) -> int:
    return bit_index(move.card) | (TO_HOME * (move.target == FOUNDATION)) if move.card else DRAW


def _about_to_turn(position: Position, move: Move) -> Position:
    """The position once ``move`` has taken a card off face-down ones."""
    assert move.card and move.source
    card = 1 << bit_index(move.card)
    if move.target == FOUNDATION:
        position = position._replace(home=position.home | card, face_up=position.face_up & ~card)
    piles = position.piles | (NO_CARD << (PILE_BITS * COLUMN_INDEX[move.source]))
    return position._replace(pinned=position.pinned & ~card, piles=piles)
