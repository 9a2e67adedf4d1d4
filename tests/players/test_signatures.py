"""A hash of each player's games. It may change only together with ``PLAYERS_VERSION``."""

import hashlib

import pytest

import klondike
from klondike import Rules
from klondike.players import PLAYERS_VERSION, Player

# Those of version 2 with unlimited passes come from the release bfe72bf.
# Add a row for a new version; never edit one.
SIGNATURES = {
    2: {
        "random": "3b4e267de420",
        "tips": "e29e849feeac",
        "tips-2-7": "d42c06bcc3f8",
        "expert": "0bd0093e15ba",
    },
}
SIGNATURES[3] = SIGNATURES[2]
SIGNATURES[4] = SIGNATURES[3] | {"expert": "358be029d217"}
PASS_LIMIT_SIGNATURES = {2: {"random": "513bf2cac7b8", "tips": "ed71e56e12cb", "expert": "4fb61b70b940"}}
PASS_LIMIT_SIGNATURES[3] = PASS_LIMIT_SIGNATURES[2] | {"expert": "49a90b74a98f"}
PASS_LIMIT_SIGNATURES[4] = PASS_LIMIT_SIGNATURES[3]
VARIANTS = [Rules(draw=3), Rules(draw=1), Rules(draw=2, worry_back=False), Rules(draw=7)]


def digest_of(lines):
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:12]


@pytest.mark.parametrize("name", SIGNATURES[2])
def test_the_games_are_those_of_this_version(name):
    counted, replayed = (5, 2) if name == "expert" else (500, 10)
    lines = []
    for rules in VARIANTS:
        player = Player(name, rules)
        outcomes = player.play_decks(klondike.decks(range(1, counted + 1)))
        lines.append(f"{outcomes.verdicts.tolist()} {outcomes.nodes.tolist()}")
        for number in range(1, replayed + 1):
            lines.append(", ".join(map(str, player.play(klondike.deal(number, rules)))))
    assert digest_of(lines) == SIGNATURES[PLAYERS_VERSION][name]


@pytest.mark.parametrize("name", PASS_LIMIT_SIGNATURES[2])
def test_the_games_under_a_pass_limit_are_those_of_this_version(name):
    decks, lines = klondike.decks(range(1, 4 if name == "expert" else 501)), []
    for rules in (Rules(draw=3, passes=3), Rules(draw=1, passes=1), Rules(draw=2, passes=4)):
        outcomes = Player(name, rules, best_score=rules.draw != 2).play_decks(decks)
        lines.append(f"{outcomes.home.tolist()} {outcomes.nodes.tolist()}")
    assert digest_of(lines) == PASS_LIMIT_SIGNATURES[PLAYERS_VERSION][name]
