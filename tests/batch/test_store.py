import random
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from batch.harness import assert_same_results
from klondike import run_batch, search
from klondike.batch.results.records import BLOCK_SIZE
from klondike.batch.results.store import FORMAT_VERSION, Store
from klondike.deals.numberings import NUMBERINGS
from klondike.model.verdict import LIMITS, UNDECIDED, WON

BATCH = "batch --db a.db --jobs 1 --json"


def work(outcome):
    return outcome.json["computed"], outcome.json["reused"]


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute(statement)


def test_the_same_command_does_nothing_and_a_longer_range_extends(cli):
    first = BLOCK_SIZE - 30
    assert work(cli(f"{BATCH} --first {first} --deals 50")) == (50, 0)
    longer = cli(f"{BATCH} --first {first - 10} --deals 80")
    assert work(longer) == (30, 50)
    assert_same_results(longer.json, run_batch(range(first - 10, first + 70), jobs=1))
    assert work(cli(f"{BATCH} --first {first} --deals 50 --csv out.csv")) == (0, 50)
    assert len(Path("out.csv").read_text().splitlines()) == 51


def test_higher_limits_retry_only_the_unknown_deals(cli, monkeypatch):
    unknown = cli(f"{BATCH} --deals 100 --max-nodes 100").json["unknown"]
    assert 0 < unknown < 100
    assert work(cli(f"{BATCH} --deals 100 --max-nodes 100")) == (0, 100)
    assert work(cli(f"{BATCH} --deals 100 --max-nodes 50")) == (0, 100)
    monkeypatch.setattr(search, "SEARCH_VERSION", search.SEARCH_VERSION + 1)
    assert work(cli(f"{BATCH} --deals 100 --max-nodes 100")) == (unknown, 100 - unknown)
    unlimited = cli(f"{BATCH} --deals 100")
    assert work(unlimited) == (unknown, 100 - unknown)
    assert_same_results(unlimited.json, run_batch(range(1, 101), jobs=1))
    methods = cli("report a.db --json").json["runs"][0]["methods"]
    assert [(m["limits"]["max_nodes"], m["search_version"], m["deals"]) for m in methods] == [
        (100, search.SEARCH_VERSION - 1, 100 - unknown),
        (None, search.SEARCH_VERSION, unknown),
    ]


def test_a_deal_that_the_system_refused_memory_for_is_tried_again(cli, monkeypatch, caplog):
    real = search.Solver.decide_decks

    def refused(self, decks, stop, **aim):
        outcomes = real(self, decks, stop, **aim)
        hard = outcomes.nodes > 1000
        outcomes.verdicts[hard], outcomes.limits[hard] = UNDECIDED, LIMITS.index("system_memory")
        return outcomes

    with monkeypatch.context() as patch:
        patch.setattr(search.Solver, "decide_decks", refused)
        outcome = cli(f"{BATCH} --deals 100")
    unknown = outcome.json["unknown"]
    assert outcome.status == 3 and outcome.json["memory_refused"] == unknown > 0
    assert "The system refused memory" in caplog.text
    again = cli(f"{BATCH} --deals 100")
    assert (work(again), again.json["memory_refused"]) == ((unknown, 100 - unknown), 0)
    assert_same_results(again.json, run_batch(range(1, 101), jobs=1))


def test_other_rules_or_numberings_make_other_runs(cli):
    for flags in ("", "--draw 5", "--numbering greenfelt"):
        assert work(cli(f"{BATCH} --deals 10 {flags}")) == (10, 0)
    assert len(cli("report a.db --json").json["runs"]) == 3


def test_deal_numbers_may_exceed_64_bits(cli):
    first = 10**20 - 10
    assert work(cli(f"{BATCH} --numbering pysol --first {first} --deals 5")) == (5, 0)
    assert work(cli(f"{BATCH} --numbering pysol --first {first} --deals 10")) == (5, 5)
    assert cli("report a.db --json --csv out.csv").json["runs"][0]["ranges"] == [[first, first + 9]]
    assert Path("out.csv").read_text().splitlines()[-1].startswith(f"{first + 9},")
    assert all(each.last // BLOCK_SIZE < 2**63 for each in NUMBERINGS.values() if each.suits_ranges)


def test_verify_replays_the_stored_wins_once(cli):
    won = cli(f"{BATCH} --deals 30").json["winnable"]
    assert work(cli(f"{BATCH} --deals 30 --verify")) == (won, 30 - won)
    assert work(cli(f"{BATCH} --deals 30 --verify")) == (0, 30)


def test_recheck_reports_a_changed_verdict(cli):
    cli(f"{BATCH} --deals 30")
    with closing(Store("a.db")) as store:
        planted = store.load(1, 0)[1:3]
        planted["verdict"] = WON  # deal 1 is lost
        planted["nodes"] += 1
        store.save(1, {0: [(np.array([1, 2]), planted)]})
    outcome = cli(f"{BATCH} --deals 30 --recheck")
    change = {"deal": 1, "old": "winnable", "new": "unwinnable"}
    assert outcome.status == 1
    assert outcome.json["recheck"] == {"deals": 30, "unconfirmed": 0, "other_nodes": 1, "changes": [change]}
    again = cli("batch --db a.db --jobs 1 --deals 30 --recheck")
    assert again.status == 0
    assert "30 stored deals: 0 verdicts changed" in again.out


def test_a_recheck_under_a_limit_loses_no_verdict(cli):
    before = cli(f"{BATCH} --deals 30").json
    assert cli(f"{BATCH} --deals 30 --recheck --max-nodes 5").json["recheck"]["unconfirmed"] > 0
    after = cli("report a.db --json").json["runs"][0]
    assert (after["winnable"], after["unknown"]) == (before["winnable"], 0)


def another_programs(path):
    path.unlink()
    execute(path, "CREATE TABLE runs (id)")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("deal,verdict\n"), "not a klondike results file"),
        (another_programs, "not a klondike results file"),
        (lambda path: execute(path, f"PRAGMA user_version = {FORMAT_VERSION + 1}"), "later version"),
        (lambda path: path.write_bytes(path.read_bytes()[:-5000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:100]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b'"draw": 3', b'"draw": 1')), "damaged"),
        (lambda path: execute(path, "UPDATE blocks SET records = substr(records, 2)"), "damaged"),
        (lambda path: execute(path, "UPDATE blocks SET block = 7"), "damaged"),
        (lambda path: execute(path, "DELETE FROM methods"), "damaged"),
        (lambda path: execute(path, "DROP TABLE ranges"), "damaged"),
    ],
)
def test_a_bad_file_is_refused_and_left_untouched(cli, spoil, message):
    cli(f"{BATCH} --deals 10")
    path = Path("a.db")
    spoil(path)
    before = path.read_bytes()
    for line in (f"{BATCH} --deals 20 --draw 2", "report a.db"):
        status, _, err = cli(line)
        assert (status, err.count("\n")) == (2, 1)
        assert message in err
        assert path.read_bytes() == before
        assert list(Path().iterdir()) == [path]


def test_a_changed_byte_is_refused_or_harmless(cli):
    cli(f"{BATCH} --deals 50")
    sound, expected = Path("a.db").read_bytes(), cli("report a.db").out
    in_use = [place for place, byte in enumerate(sound) if byte]
    generator = random.Random(1)
    refused = 0
    for place in generator.sample(in_use, 200):
        changed = bytearray(sound)
        changed[place] ^= 1 << generator.randrange(8)
        Path("a.db").write_bytes(changed)
        status, out, _ = cli("report a.db")
        assert (status, out) in [(0, expected), (2, "")]
        refused += status == 2
    assert refused > 100


def test_an_output_never_overwrites_a_database(cli):
    cli(f"{BATCH} --deals 10")
    before = Path("a.db").read_bytes()
    assert cli("batch --csv a.db").status == cli("report a.db --csv ./a.db").status == 2
    assert Path("a.db").read_bytes() == before
