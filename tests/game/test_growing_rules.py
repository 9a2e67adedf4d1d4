"""A new field in ``Rules`` leaves the saved game and the statistics as they were."""

import dataclasses
import json
import sys

import pytest

import klondike
from game.boards import nearly_won
from klondike import KlondikeError, Rules
from klondike.game.game import Game
from klondike.game.scoring import Scoring
from klondike.game.session import SUPPORTED_RULES
from klondike.game.statistics import GameRecord, Outcome, StatisticsFile
from klondike.model.moves import DRAW


@dataclasses.dataclass(frozen=True, kw_only=True)
class LaterRules(Rules):
    jokers: bool = False


@pytest.fixture
def grow_the_rules(monkeypatch):
    def grow():
        for name, module in list(sys.modules.items()):
            if name.startswith("klondike") and vars(module).get("Rules") is Rules:
                monkeypatch.setattr(module, "Rules", LaterRules)

    return grow


def stored_rules(home):
    games = json.loads((home / "statistics.json").read_text())["games"]
    return [game["rules"] for game in [*games, json.loads((home / "game-1.json").read_text())]]


def test_a_game_resumes_and_is_counted_with_the_old_ones(sit, home, grow_the_rules):
    before = sit(klondike.deal(4, Rules(draw=1)), scoring=Scoring.VEGAS)
    before.play(DRAW)
    before.close()
    written = stored_rules(home)
    grow_the_rules()
    after = sit(resume=True)
    assert (after.game.id, after.game.start.rules) == (before.game.id, LaterRules(draw=1))
    assert after.game.board.key() == before.game.board.key()
    after.new_deal()
    after.play(DRAW)
    assert after.vegas_total == -2 * 52
    assert [group.played for group in after.autosave.statistics().by_rules().values()] == [2]
    assert stored_rules(home) == [written[0]] * 3


def test_games_under_the_new_rule_are_counted_apart(home, grow_the_rules):
    file = StatisticsFile(home, pytest.fail)
    file.enter(GameRecord.of(Game(nearly_won(Rules())), Outcome.LOST))
    grow_the_rules()
    for rules in (LaterRules(), LaterRules(jokers=True)):
        file.enter(GameRecord.of(Game(nearly_won(rules)), Outcome.LOST))
    assert [record.rules for record in file.records()] == [
        LaterRules(),
        LaterRules(),
        LaterRules(jokers=True),
    ]


def test_the_game_declares_every_rule_and_refuses_a_new_one_by_name(sit):
    assert set(SUPPORTED_RULES.values) == {field.name for field in dataclasses.fields(Rules)}
    with pytest.raises(KlondikeError, match="the game does not support jokers"):
        sit(nearly_won(LaterRules(jokers=True)))
