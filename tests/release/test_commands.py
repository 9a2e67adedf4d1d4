"""A script written against the release's flags, JSON keys and exit statuses still works."""

import re
from pathlib import Path

import pytest

from release.pinned import LOSING_MOVES, SECOND

RULES = "--draw --passes --worry-back --no-worry-back"
LIMITS = "--timeout --max-nodes --memory --search"
FLAGS = {
    "solve": f"{RULES} {LIMITS} --after --shortest --json",
    "deal": f"{RULES} --after --format",
    "verify": f"{RULES} --after",
    "advise": f"{RULES} --after --json",
    "batch": f"{RULES} {LIMITS} --deals --first --precision --numbering --player --jobs --scheduler --db "
    "--recheck --verify --csv --json",
    "report": "--json --csv --plot",
    "bench": "--json",
    "play": f"{RULES} --plain --winnable --scoring --resume --ascii --back --table",
    "stats": "--json",
}
SOLVE_KEYS = "version deal rules verdict nodes seconds extra_nodes extra_seconds limit"
LOSS_KEYS = "reason cause stuck never_turned_up winnable_with"
TALLY_KEYS = "deals {} unknown rate interval nodes seconds numbering rules"
BATCH_KEYS = "limits search search_version version verified first last reused computed elapsed"


def assert_keys(content, keys):
    assert set(content) >= set(keys.split())


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("KLONDIKE_HOME", str(tmp_path / "home"))


@pytest.mark.parametrize(("command", "flags"), FLAGS.items())
def test_every_flag_is_offered(cli, command, flags):
    assert set(flags.split()) <= set(re.findall("--[a-z-]+", cli(f"{command} --help").out))


def test_the_version(cli):
    assert cli("--version").out.startswith("klondike, version ")


@pytest.mark.slow
def test_a_win_and_its_verification(cli):
    limits = "--timeout 600 --max-nodes 100000000 --memory 512 --search ladder"
    won = cli(f"solve 5 --draw 3 --worry-back --shortest --json {limits}")
    assert_keys(won.json, f"{SOLVE_KEYS} length lower_bound shortest moves")
    assert_keys(won.json["rules"], "draw passes worry_back")
    assert (won.status, won.json["verdict"], won.json["shortest"]) == (0, "winnable", True)
    assert all(
        move.keys() == {"move"} or move.keys() >= {"move", "card", "from", "to"} for move in won.json["moves"]
    )
    Path("won.json").write_text(won.out)
    assert cli("verify 5 won.json").status == 0
    assert cli("verify 5 - --draw 3 --passes 7 --no-worry-back", "draw\n").status == 1
    assert cli("verify 5 missing.json").status == 2


def test_a_loss(cli):
    lost = cli("solve 15 --passes 3 --no-worry-back --json")
    assert_keys(lost.json, f"{SOLVE_KEYS} {LOSS_KEYS} moves")
    assert_keys(lost.json["stuck"][0], "card pile buries home_after parents")
    assert (lost.status, lost.json["verdict"], lost.json["cause"]) == (0, "unwinnable", "stuck_cards")
    assert {"TS", "AD", "QD", "QH"} <= set(lost.json["never_turned_up"])


def test_a_stored_certificate_proves_its_own_deal_lost(cli):
    proof = str(SECOND / "deal-22.certificate")
    assert [cli(["verify", deal, "--certificate", proof]).status for deal in ("22", "15")] == [0, 1]


def test_the_move_that_lost(cli):
    Path("moves.txt").write_text("\n".join(LOSING_MOVES))
    lost = cli("solve 4 --after moves.txt --json").json
    assert_keys(lost, f"{SOLVE_KEYS} {LOSS_KEYS} verdict_at_start blunder moves")
    assert_keys(lost["blunder"], "number played better")
    assert lost["cause"] in ("stuck_cards", "any_stock_order", "stock_order", "search")


def test_an_unknown_verdict(cli):
    unknown = cli("solve 3 --max-nodes 1 --search plain --json")
    assert (unknown.status, unknown.json["verdict"], unknown.json["limit"]) == (3, "unknown", "max_nodes")


@pytest.mark.parametrize("name", ["board", "pysol", "json", "digits", "piles"])
def test_each_format_is_written_and_read(cli, name):
    written = cli(f"deal 22 --format {name}").out
    assert cli("deal - --format digits", written).out.startswith("082123084063052014064032054053024042")


@pytest.mark.parametrize("numbering", ["solvitaire", "pysol", "greenfelt", "microsoft"])
def test_each_numbering_is_known(cli, numbering):
    assert cli(f"deal {numbering}:24 --after - --draw 1 --passes 2 --no-worry-back", "draw\n").status == 0


def test_advice(cli):
    advice = cli("advise 4 --draw 3 --worry-back --after - --json", "draw\n").json
    assert_keys(advice, "advice assumes won deal rules version")
    assert_keys(advice["advice"][0], "chance moves")


def test_a_batch_of_the_solver(cli):
    batch = "batch --first 1 --numbering solvitaire --jobs 1 --db a.db --json"
    limited = cli(f"{batch} --precision 20 --max-nodes 1 --timeout 600 --memory 512 --search plain")
    assert limited.status == 3
    assert_keys(limited.json, f"{TALLY_KEYS.format('winnable unwinnable')} {BATCH_KEYS} interrupted")
    assert_keys(limited.json["limits"], "timeout max_nodes memory")
    again = cli(f"{batch} --deals 5 --recheck --verify --csv out.csv")
    assert again.status == 0
    assert_keys(again.json, f"{TALLY_KEYS.format('winnable unwinnable')} {BATCH_KEYS} recheck interrupted")
    assert_keys(again.json["recheck"], "deals unconfirmed other_nodes changes")
    assert_keys(again.json["recheck"]["changes"][0], "deal old new")
    columns = "deal,verdict,nodes,seconds,numbering,draw,passes,worry_back,player"
    assert Path("out.csv").read_text().startswith(columns)


@pytest.mark.parametrize("player", ["random", "tips", "tips-3", "expert"])
def test_a_batch_of_a_player(cli, player):
    summary = cli(f"batch --deals 1 --jobs 1 --player {player} --json").json
    assert_keys(summary, f"{TALLY_KEYS.format('won lost')} player players_version {BATCH_KEYS} interrupted")


def test_the_benchmark(cli):
    summary = cli("bench --json").json
    assert_keys(summary, "version search_version rules sets peak_memory_mb signature")
    speeds = "deals_per_second nodes_per_second median_seconds percentile_99_seconds"
    assert_keys(summary["sets"][0], f"name deals wrong nodes seconds {speeds} slowest_seconds slowest_deal")


@pytest.mark.parametrize("scoring", ["standard", "vegas", "none"])
def test_a_game(cli, scoring):
    flags = f"--plain --ascii --scoring {scoring} --draw 1 --passes 2 --no-worry-back --back red --table wine"
    assert cli(f"play 4 {flags}", "draw\n").status == 0
    assert "moves 1," in cli("play --resume").out
    assert cli("stats --json").json["unfinished"] == 1


def test_a_game_that_must_be_winnable(cli):
    assert cli("play 15 --winnable --plain").status == 2
