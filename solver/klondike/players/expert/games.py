"""Whole games of the expert against the dealer. The expert is handed only the position."""

from klondike.bitboards.card_sets import ALL_CARDS
from klondike.jit.bits import count_bits
from klondike.jit.decorators import kernel
from klondike.jit.records import Records, Words
from klondike.players.expert.lookahead import INNER, OUTER, Effort, Tree, follow_finish, follow_way, think
from klondike.players.expert.network import Layers
from klondike.players.expert.row_sums import Floats
from klondike.players.expert.ways import MAX_LINE, Walk
from klondike.players.kernels.dealer import Dealer, play_move, start_game
from klondike.players.kernels.position import Setting, store_position

MAX_MOVES = 2 * 52 * MAX_LINE  # each line shows a card, or sends one more home


@kernel
def play_games(
    deals: Records[Dealer],
    tree: Tree,
    setting: Setting,
    walks: Records[Walk],
    layers: Layers,
    weights: Floats,
    effort: Effort,
    moves: Words,
) -> int:
    """Play every deal, counting the walks' steps as nodes. Returns how many ``moves`` the last game has."""
    count = 0
    for index in range(len(deals)):
        deal = deals[index]
        position = start_game(setting, deal)
        walks[OUTER].nodes = walks[INNER].nodes = count = 0
        while position.home != ALL_CARDS:
            store_position(tree.root, position)
            tree.size = 0
            way = think(tree, setting, walks, layers, weights, effort)
            if way < 0 and not setting.best_score:
                break
            length = (
                follow_way(tree, setting, walks, way) if way >= 0 else follow_finish(tree, setting, walks)
            )
            if not length:
                break
            for place in range(length):
                moves[count] = tree.line[place]
                position = play_move(position, setting, deal, moves[count])
                count += 1
        deal.home_count, deal.nodes = count_bits(position.home), walks[OUTER].nodes + walks[INNER].nodes
    return count
