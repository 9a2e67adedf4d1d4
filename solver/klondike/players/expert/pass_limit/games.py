"""Whole games under a pass limit. The expert is handed only the position and what has been drawn."""

from klondike.jit.bits import count_bits
from klondike.jit.decorators import kernel
from klondike.jit.records import Records, Words
from klondike.players.expert.network import Layers
from klondike.players.expert.pass_limit.choices import Choices
from klondike.players.expert.pass_limit.lookahead import (
    INNER,
    OUTER,
    SPARE,
    Deliberation,
    RolloutEffort,
    follow_choice,
    think,
)
from klondike.players.expert.row_sums import Floats
from klondike.players.expert.ways import Walk
from klondike.players.kernels.dealer import Dealer, play_move, start_game
from klondike.players.kernels.position import Setting, store_position


@kernel
def play_games(
    deals: Records[Dealer],
    decision: Deliberation,
    setting: Setting,
    walks: Records[Walk],
    choices: Records[Choices],
    imagined: Dealer,
    layers: Layers,
    weights: Floats,
    effort: RolloutEffort,
    moves: Words,
) -> int:
    """Play every deal, counting the walks' steps as nodes. Returns how many ``moves`` the last game has."""
    count = 0
    for index in range(len(deals)):
        deal = deals[index]
        position = start_game(setting, deal)
        walks[OUTER].nodes = walks[INNER].nodes = walks[SPARE].nodes = count = 0
        while True:
            store_position(decision.root, position)
            decision.is_listed = False
            choice = think(decision, setting, walks, choices, imagined, layers, weights, effort)
            length = follow_choice(decision, setting, walks, choices, effort, choice)
            if not length:
                break
            for place in range(length):
                moves[count] = decision.line[place]
                position = play_move(position, setting, deal, moves[count])
                count += 1
        deal.home_count = count_bits(position.home)
        deal.nodes = walks[OUTER].nodes + walks[INNER].nodes + walks[SPARE].nodes
    return count
