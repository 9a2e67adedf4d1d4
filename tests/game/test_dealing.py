"""Random, winnable and daily deals, and the tips."""

import datetime
import json
import random
import re
from pathlib import Path

import pytest

import klondike
from klondike import KlondikeError, Rules, solve
from klondike.analysis.difficulty import LEVELS
from klondike.game import dealing, tips
from klondike.game.choices import GameChoices
from klondike.game.dealing import WantedDeal, find_deal, random_deal
from klondike.model.limits import Limits
from klondike.players import TIPS

DAYS = [datetime.date(2030, 1, day) for day in range(1, 5)]


def never():
    return False


@pytest.mark.parametrize(
    ("rules", "numbers"),
    [
        (Rules(), [8386515, 7388625, 6202043, 1196420]),
        (Rules(draw=1, passes=1), [2348004, 7388625, 6202043, 9217101]),
    ],
)
def test_the_daily_deals_never_change(rules, numbers):
    found = [find_deal(WantedDeal(rules, random.getrandbits(9), day), never).name for day in DAYS]
    assert found == [f"solvitaire:{number}" for number in numbers]


def test_a_daily_deal_is_never_passed_over_undecided(monkeypatch):
    monkeypatch.setattr(dealing, "_DAILY_LIMITS", Limits(max_nodes=1))
    with pytest.raises(KlondikeError, match="too hard to decide"):
        find_deal(WantedDeal(Rules(), date=DAYS[0]), never)


def test_the_search_for_a_winnable_deal_passes_over_lost_ones_and_ends(monkeypatch):
    wanted, chance = WantedDeal(Rules(), seed=85), random.Random(85)
    tried = [klondike.deal(chance.randint(1, dealing.LAST_DEAL)) for _ in range(3)]
    assert [solve(board, verdict_only=True).verdict for board in tried[:2]] == ["unwinnable"] * 2
    assert find_deal(wanted, never).name == tried[2].name
    monkeypatch.setattr(dealing, "MAX_TRIES", 2)
    with pytest.raises(KlondikeError, match="none of 2 deals"):
        find_deal(wanted, never)


@pytest.mark.parametrize("level", LEVELS)
def test_a_deal_of_a_difficulty_is_winnable_and_of_that_level(level):
    board = find_deal(WantedDeal(Rules(), seed=1, difficulty=level), never)
    assert (klondike.rate(board).level, solve(board, verdict_only=True).verdict) == (level, "winnable")
    assert GameChoices(difficulty=f" {level.title()}").setup().difficulty == level


def test_a_random_game_has_a_move_and_a_chosen_one_says_that_it_has_none(cli, request):
    out = cli("play 422", typed="draw\n").out
    assert out.count("blocked from the start") == 2 and "undo" not in out
    request.addfinalizer(random.seed)
    random.seed(121)
    blocked, playable = (random.randint(1, dealing.LAST_DEAL) for _ in range(2))
    assert "blocked from the start" in cli(f"play {blocked}").out
    random.seed(121)
    assert random_deal(Rules()).name == f"solvitaire:{playable}"


@pytest.mark.parametrize(
    "line",
    [
        "play 4 --daily",
        "play --daily --difficulty easy",
        "play --difficulty easy --spaces any",
        "play --resume --date 2030-01-01",
        "play --date 2030-02-30",
    ],
)
def test_a_clash_or_a_bad_date_is_refused(cli, line):
    status, out, err = cli(line)
    assert (status, out, err.count("\n")) == (2, "", 1)


def test_the_tips_are_worth_what_the_study_found():
    study = Path(__file__).parents[2] / "experiments/players/results/tips.json"
    rows = json.loads(study.read_text(encoding="utf-8"))["rows"]
    rates = {(row["draw"], row["player"]): 100 * row["rate"] for row in rows}
    for draw in (1, 3):
        said = [
            re.search(r": (\S+) more wins|costs (\S+) wins|$", tip)
            for tip in tips.ranked_tips(Rules(draw=draw))
        ]
        found = sorted((rates[draw, "tips"] - rates[draw, f"tips-{tip}"] for tip in TIPS), reverse=True)
        assert [float(tip[1] or 0) - float(tip[2] or 0) for tip in said] == pytest.approx(found, abs=0.1)
    assert "costs 0.4 wins" in tips.ranked_tips(Rules(draw=1))[-1]
