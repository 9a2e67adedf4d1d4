"""Saved games, statistics and settings."""

import datetime
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

import klondike
from game.boards import nearly_won, position
from klondike import KlondikeError, Rules
from klondike.game.archive import past_games
from klondike.game.autosave import Autosave
from klondike.game.choices import GameChoices, choices_file
from klondike.game.game import Clock, Game, Mark
from klondike.game.scoring import Scoring
from klondike.game.screen.looks import Looks, Settings
from klondike.game.statistics import GameRecord, Outcome, StatisticsFile
from klondike.game.statistics_text import statistics_lines
from klondike.game.wording import victory
from klondike.model.moves import DRAW


def win(session):
    for text in ("QH f", "KH f", "KS f", "KD f", "KC f"):
        session.play(session.game.board.parse_move(text))


def counts(home):
    statistics = Autosave(home).statistics()
    return statistics.played, statistics.won, statistics.lost


def test_resume_brings_back_history_clock_and_marks(sit):
    first = sit(4)
    first.game.clock = Clock(75, now=lambda: 0.0)
    for text in ("draw", "draw", "4S t2", "draw"):
        first.play(first.game.board.parse_move(text))
    first.undo()
    first.close()
    session = sit(resume=True)
    game = session.game
    assert (game.board, game.score, game.marks, game.title) == (first.game.board, 5, {Mark.UNDO}, "4")
    assert 75 <= game.seconds < 175
    assert session.redo() == DRAW
    session.undo(4)
    assert game.board == klondike.deal(4)


def test_a_game_counts_from_its_first_move_and_quitting_is_no_loss(sit, home):
    session = sit(4)
    session.new_deal()
    assert counts(home) == (0, 0, 0)
    session.play(DRAW)
    session.close()
    assert counts(home) == (1, 0, 0)
    sit(resume=True).new_deal()
    assert counts(home) == (1, 0, 1)


def test_only_a_move_in_a_new_game_gives_up_the_saved_one(sit, home):
    first = sit(4)
    first.play(DRAW)
    first.close()
    glance = sit(5)
    glance.new_deal()
    glance.close()
    resumed = sit(resume=True)
    assert resumed.game.title == "4"
    resumed.close()
    sit(5).play(DRAW)
    assert counts(home) == (2, 0, 1)


def test_a_win_counts_once_and_leaves_nothing_to_resume(sit, home):
    session = sit(nearly_won())
    win(session)
    session.undo()
    session.redo()
    session.close()
    assert counts(home) == (1, 1, 0)
    assert Autosave(home).statistics().won_unaided == 1
    with pytest.raises(KlondikeError, match="no saved game"):
        sit(resume=True)


def test_streaks_marks_and_high_scores_by_rules(sit, home):
    session = sit(nearly_won())
    for story in ("win", "restart", "lose", "win"):
        if story != "win":
            session.play(session.game.board.parse_move("KS f"))
        if story == "restart":
            session.restart()
        if story != "lose":
            win(session)
        session.new_deal(nearly_won())
    win(sit(nearly_won(Rules(draw=1))))
    statistics = Autosave(home).statistics()
    three = statistics.by_rules()[Rules()]
    assert (three.played, three.won, three.won_unaided, three.streak, three.best_streak) == (4, 3, 2, 1, 2)
    assert three.shortest.moves == 5
    table = three.high_scores()[Scoring.STANDARD]
    assert [(r.score, r.marks) for r in table] == [(55, ()), (55, ()), (55, (Mark.RESTART,)), (10, ())]
    assert statistics.by_rules()[Rules(draw=1)].played == 1
    assert "All games: 5 played, 4 won (80%), 1 lost" in statistics_lines(statistics)


@pytest.mark.slow
def test_a_game_quit_at_game_over_is_a_loss_until_it_is_won(sit, home):
    board = position(["KH"], stock="JH QH", home="KS TH KD KC", rules=Rules(draw=1, passes=1, spaces="none"))
    session = sit(board)
    session.play(DRAW)
    session.play(DRAW)
    while session.busy:
        session.poll()
        time.sleep(0.01)
    session.close()
    assert counts(home) == (1, 0, 1)
    session = sit(resume=True)
    session.undo()
    session.close()
    assert counts(home) == (1, 0, 1)
    session = sit(resume=True)
    for text in ("JH f", "draw", "QH f", "KH f"):
        session.play(session.game.board.parse_move(text))
    assert counts(home) == (1, 1, 0)


def test_own_results_come_first_and_json_keeps_its_meaning(sit, home):
    session = sit(nearly_won(), scoring=Scoring.VEGAS)
    for story in ("own", "solver", "lost"):
        if story != "own":
            session.game.marks.add(Mark.SOLVER)
        win(session) if story != "lost" else session.play(session.game.board.parse_move("KS f"))
        session.new_deal(nearly_won())
    statistics = Autosave(home).statistics()
    [group] = statistics.to_json()["by_rules"]
    own = group["own"]
    assert (group["best_streak"], group["vegas_total"], len(group["high_scores"]["vegas"])) == (2, 604, 3)
    assert (own["best_streak"], own["streak"], own["vegas_total"]) == (1, 0, 396)
    assert [game["marks"] for game in own["high_scores"]["vegas"]] == [()]
    text = "\n".join(statistics_lines(statistics))
    assert text.index("$396") < text.index("Counting 1 win with the solver") < text.index("$604")
    assert session.vegas_total == 396 + session.game.score


def test_each_games_moves_are_kept_and_listed(sit, home, cli):
    session = sit(nearly_won())
    win(session)
    session.new_deal(klondike.deal(4))
    session.play(DRAW)
    session.play(DRAW)
    session.new_deal()
    lost, won = past_games(home)
    assert (lost.load().board.history, won.load().board.is_won()) == ([DRAW, DRAW], True)
    assert klondike.deal(str(lost.path)) == lost.load().board
    listed = cli("stats --games --json").json["games"]
    assert [(game["outcome"], game["file"]) for game in listed] == [
        ("lost", str(lost.path)),
        ("won", str(won.path)),
    ]
    assert "lost; draw 3" in cli("stats --games").out


def test_the_vegas_total_runs_from_game_to_game(sit):
    session = sit(22, scoring=Scoring.VEGAS)
    session.play(session.game.board.parse_move("AH f"))
    session.new_deal(nearly_won())
    win(session)
    assert session.vegas_total == -47 + 208
    session.close()
    assert sit(4, scoring=Scoring.VEGAS).vegas_total == -47 + 208 - 52


def test_a_vegas_win_with_the_solver_says_why_it_is_not_in_the_total(sit):
    session = sit(nearly_won(), scoring=Scoring.VEGAS)
    session.game.marks.add(Mark.SOLVER)
    win(session)
    assert session.vegas_total == 0 and "total leaves out" in victory(session.game)


def test_the_daily_deal_is_marked_after_a_resume_and_a_restart(sit, home, cli):
    game, autosave = Game(nearly_won(), daily=datetime.date(2030, 1, 1)), Autosave(home)
    autosave.claim_save_file()
    game.play(game.board.parse_move("KS f"))
    autosave.close(game, is_over=False)
    assert cli(["deal", str(home / "game-1.json")]).err == ""
    session = sit(resume=True)
    session.restart()
    win(session)
    assert "Daily deals   1 played, 1 won" in cli("stats").out and "custom daily" in cli("stats --games").out
    assert cli("stats --games --json").json["games"][0]["daily"] == "2030-01-01"


def test_the_usual_passes_of_an_earlier_release_are_unlimited(home):
    choices_file(home).path.parent.mkdir()
    choices_file(home).write(asdict(GameChoices(passes="usual")))
    assert choices_file(home).read() == GameChoices(passes="unlimited")


def test_two_games_at_once_keep_their_own_saves(sit, home):
    one, two = sit(4), sit(5)
    for session in (one, two, one):
        session.play(DRAW)
    with pytest.raises(KlondikeError, match="open elsewhere"):
        sit(resume=True)
    one.close()
    two.close()
    assert counts(home) == (2, 0, 0)
    assert {sit(resume=True).game.title, sit(resume=True).game.title} == {"4", "5"}


def test_records_entered_at_once_are_all_kept(home):
    def enter(_):
        StatisticsFile(home, print).enter(GameRecord.of(Game(nearly_won()), Outcome.LOST))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(enter, range(40)))
    assert counts(home) == (40, 0, 40)


def test_a_failed_write_leaves_the_last_save_and_the_game_goes_on(sit, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    session = sit(4)
    session.play(DRAW)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", disk_full)
        session.play(DRAW)
        session.play(DRAW)
        assert len(session.autosave.take_notices()) == 1
        session.close()
    assert sit(resume=True).game.move_count == 1


def use_every_file(sit, home):
    session = sit(4)
    session.play(DRAW)
    Settings(home, session.autosave.notify).save(Looks(back="red"))
    session.close()
    return " ".join(session.autosave.take_notices())


FILES = ["game-1.json", "statistics.json", "settings.json"]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    "damage",
    [b"", b'{"version": 1', b"[1]", b'{"version": 1, "back": 1}', b"\xff\x00\xfe", b"[" * 9999],
    ids=range(6),
)
def test_a_damaged_file_is_set_aside(sit, home, name, damage):
    home.mkdir()
    for number in (1, 2):
        (home / name).write_bytes(damage)
        assert f"{name}.damaged-{number}" in use_every_file(sit, home)
        assert (home / f"{name}.damaged-{number}").read_bytes() == damage
        assert json.loads((home / name).read_text())["version"] == (1 if name == "settings.json" else 2)


@pytest.mark.parametrize("name", FILES)
def test_a_later_version_is_left_untouched(sit, home, name):
    home.mkdir()
    (home / name).write_text('{"version": 99}')
    assert "from a later klondike" in use_every_file(sit, home)
    assert (home / name).read_text() == '{"version": 99}'


def test_any_wrong_value_in_a_saved_game_is_damage(sit, home):
    use_every_file(sit, home)
    good = json.loads((home / FILES[0]).read_text())
    for wrong in ([[]], {"a": 1}, None, float("nan"), -1.5):
        broken = [good | {key: wrong} for key in good]
        broken += [good | {"start": good["start"] | {key: wrong}} for key in good["start"]]
        for content in [*broken, good | {"moves": ["KS t1"]}]:
            (home / FILES[0]).write_text(json.dumps(content))
            with pytest.raises(KlondikeError, match="damaged"):
                sit(resume=True)


@pytest.mark.parametrize(
    "design", ["", "bluish", "navy gold 🂡🂡漢", "navy gold " + "x" * 17, "transparent", "#12"]
)
def test_a_bad_design_is_refused(design):
    with pytest.raises(KlondikeError):
        Looks(back=design)


def test_a_game_that_was_given_up_is_resumed_whole_and_the_waiting_one_stays(cli, home, monkeypatch):
    monkeypatch.setenv("KLONDIKE_HOME", str(home))
    cli("play 4 --scoring vegas", "draw\ndraw\n4S t2\nundo\n")
    cli("play 22", "AH f\n")
    out = cli("play --game 2", "redo\nundo\nundo\n").out
    assert "scoring: vegas" in out and "Deal 4, moves 2," in out and "Redid 4S t2" in out
    assert counts(home) == (2, 0, 1)
    assert "Deal 4, moves 1," in cli("play --resume").out
    assert "Deal 22, moves 1," in cli("play --game 2").out
    assert "there is no game 3" in cli("play --game 3").err
    assert "give only one" in cli("play 4 --game 1").err


def test_a_past_game_is_open_in_one_place_and_its_win_undoes_the_loss(sit, home):
    given_up = sit(nearly_won())
    given_up.play(given_up.game.board.parse_move("QH f"))
    given_up.new_deal()
    given_up.close()
    session = sit(resume=True, past_game=1)
    with pytest.raises(KlondikeError, match="open elsewhere"):
        Autosave(home).resume(1)
    session.undo()
    win(session)
    assert counts(home) == (1, 1, 0)
    with pytest.raises(KlondikeError, match="game 1 is won"):
        Autosave(home).resume(1)
