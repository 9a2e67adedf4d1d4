"""The expert's decision under a pass limit: the network's values, sharpened by short rollouts.

A draw of three unseen cards has up to 85,000 outcomes, too many for the tree of ``expert``. So the network
plays on from each of the best few ways for a few decisions, against a dealer who holds the unseen cards in a
random order. It sees a card only when that dealer shows it, just as in the real game.
"""

import math
from typing import Annotated, NamedTuple

from klondike.bitboards.tableau import COLUMN_COUNT
from klondike.jit.bits import count_bits, lowest_index, scatter, without_lowest
from klondike.jit.decorators import inlined, kernel
from klondike.jit.records import Record, Records, Words
from klondike.players.expert.network import Layers, spread_of
from klondike.players.expert.pass_limit.choices import (
    DECK_SIZE,
    MAX_CHOICES,
    Choices,
    best_choice,
    list_choices,
    merit_of,
)
from klondike.players.expert.row_sums import Floats
from klondike.players.expert.ways import INNER, OUTER, SPARE, Walk
from klondike.players.kernels.dealer import Dealer, play_move
from klondike.players.kernels.position import (
    SeenPosition,
    Setting,
    forget_seen,
    load_position,
    pile_depth,
    unseen_cards,
)

_STEPS_PER_ESTIMATE = 14  # the network takes as long as this many steps of a walk


class RolloutEffort(NamedTuple):
    breadth: int  # steps walked for the ways of the decision itself
    max_steps: int  # the most that are walked there, when no way has been found or for a finish
    inner_breadth: int  # the same two, in a rollout
    inner_steps: int
    depth: int  # the decisions of a rollout
    work: int  # the rollouts stop after about this many steps or their worth in estimates; see ``_stake``
    rivals: int  # the most ways that get rollouts
    margin: float  # a way drops out if it trails the best by so many standard deviations of an outcome
    patience: float  # the rollouts after which that margin has shrunk by a factor of the root of two
    prior: float  # the network's own value counts as this many rollouts
    only_to_choose: bool  # whether the values matter only for picking the best choice


class Deliberation(Record):
    """The thinking about one position. Its choices are the ``OUTER`` row of an array of ``Choices``."""

    is_listed: bool
    rollouts: int  # that each rival has had
    work: int  # done in them
    is_rival: Annotated[Words, MAX_CHOICES]  # 1 for a choice that is still in the running
    unseen: Annotated[Words, DECK_SIZE]  # shuffled


@kernel
def think(
    position: Words,
    setting: Setting,
    walks: Records[Walk],
    layers: Layers,
    weights: Floats,
    decision: Deliberation,
    choices: Records[Choices],
    imagined: Dealer,
    effort: RolloutEffort,
) -> int:
    """List the choices at ``position`` if need be, then roll out the best few. Returns the best."""
    root, outer, inner = load_position(position), choices[OUTER], choices[INNER]
    if not decision.is_listed:
        limits = effort.breadth, effort.max_steps
        list_choices(root, setting, walks[OUTER], walks[SPARE], layers, weights, limits, outer)
        decision.is_listed, decision.rollouts, decision.work = True, 0, 0
        _pick_rivals(decision, outer, setting, effort.rivals)

    undrawn, cards = setting.undrawn, count_bits(unseen_cards(root))
    enough = effort.work * (_stake(outer, setting) if effort.only_to_choose else 1.0)
    while outer.way_count and decision.work < enough:
        # In a round, each unseen card lies once in each place, so the next card shown adds no noise.
        first = decision.rollouts % cards
        if first == 0:
            if _drop_stragglers(decision, outer, setting, effort) == 1 and effort.only_to_choose:
                break
            _shuffle_unseen(root, decision.rollouts, decision.unseen)
        _imagine_deal(root, setting, decision.unseen, cards, first, imagined)
        decision.rollouts += 1
        decision.work += 1 - walks[INNER].nodes - walks[SPARE].nodes
        for way in range(outer.way_count):
            if not decision.is_rival[way]:
                continue
            # A rollout's value is the mean over its decisions: later ones are truer, but noisier.
            walk, choice, chance, home = walks[OUTER], way, 0.0, 0.0
            for depth in range(effort.depth):
                if depth == 0 or choice < inner.way_count:
                    before = load_position(walk.positions[walk.last_step[choice]])
                    shown = play_move(before, setting, imagined, walk.last_move[choice])
                    walk = walks[INNER]
                    limits = effort.inner_breadth, effort.inner_steps
                    list_choices(shown, setting, walk, walks[SPARE], layers, weights, limits, inner)
                    decision.work += _STEPS_PER_ESTIMATE * inner.count
                    choice = best_choice(inner, setting)
                chance += inner.chances[choice]
                home += inner.homes[choice]
            forget_seen(setting, undrawn - setting.undrawn)
            share = 1 / (effort.prior + decision.rollouts)
            outer.chances[way] += share * (chance / effort.depth - outer.chances[way])
            outer.homes[way] += share * (home / effort.depth - outer.homes[way])
        decision.work += walks[INNER].nodes + walks[SPARE].nodes
    return _best_rival(decision, outer, setting)


@inlined
def _stake(choices: Choices, setting: Setting) -> float:
    """About 1 when a win is an even chance, and down to a tenth when the game is as good as decided."""
    chance = choices.chances[best_choice(choices, setting)]
    return 2 * math.sqrt(chance * (1 - chance) + 0.0025)


@inlined
def _pick_rivals(decision: Deliberation, choices: Choices, setting: Setting, count: int) -> None:
    """Mark the best ``count`` choices, the earlier first among equals."""
    for choice in range(choices.count):
        merit, ahead = merit_of(choices, setting, choice), 0
        for other in range(choices.count):
            rival = merit_of(choices, setting, other)
            ahead += rival > merit or (rival == merit and other < choice)
        decision.is_rival[choice] = ahead < count


@inlined
def _best_rival(decision: Deliberation, choices: Choices, setting: Setting) -> int:
    """Rollouts shift the values, so only the choices that are still in the running can be compared."""
    best, highest = 0, -1.0
    for choice in range(choices.count):
        if decision.is_rival[choice] and merit_of(choices, setting, choice) > highest:
            best, highest = choice, merit_of(choices, setting, choice)
    return best


@inlined
def _drop_stragglers(
    decision: Deliberation, choices: Choices, setting: Setting, effort: RolloutEffort
) -> int:
    """Returns how many rivals are left."""
    highest = merit_of(choices, setting, _best_rival(decision, choices, setting))
    lowest = highest - effort.margin * spread_of(highest) / math.sqrt(1 + decision.rollouts / effort.patience)
    rivals = 0
    for choice in range(choices.count):
        decision.is_rival[choice] &= merit_of(choices, setting, choice) >= lowest
        rivals += decision.is_rival[choice]
    return rivals


@inlined
def _shuffle_unseen(position: SeenPosition, seed: int, cards: Words) -> None:
    """Write the unseen cards in an order that depends only on them and ``seed``."""
    unseen = unseen_cards(position)
    count, state = 0, scatter(unseen) ^ seed
    while unseen:
        state = scatter(state ^ (state >> 31))
        place = (state >> 32) % (count + 1)
        cards[count] = cards[place]
        cards[place] = lowest_index(unseen)
        count += 1
        unseen = without_lowest(unseen)


@inlined
def _imagine_deal(
    position: SeenPosition, setting: Setting, cards: Words, count: int, first: int, deal: Dealer
) -> None:
    """Fill the unseen places of ``deal`` with ``count`` ``cards``, going round from the one at ``first``."""
    for place in range(setting.undrawn):
        deal.order[setting.order_length + place] = cards[(first + place) % count]
    first += setting.undrawn
    for column in range(COLUMN_COUNT):
        for row in range(pile_depth(position, column)):
            deal.face_down[column, row] = cards[first % count]
            first += 1
