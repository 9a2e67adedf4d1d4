import csv
import os
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import klondike
from batch.harness import assert_same_results
from klondike import Rules, run_batch
from klondike.batch.results.records import BLOCK_SIZE

DEALS = range(BLOCK_SIZE - 100, BLOCK_SIZE + 50)


@pytest.fixture
def runs(tmp_path):
    db = tmp_path / "a.db"
    return run_batch(DEALS, db=db, jobs=1, max_nodes=300), run_batch(DEALS, Rules(draw=6), db=db, jobs=1)


def test_rates_hardest_and_unknown_deals(cli, runs):
    limited, decided = cli("report a.db --json").json["runs"]
    assert_same_results(limited, runs[0])
    assert tuple(limited["interval"]) == runs[0].interval
    assert limited["ranges"] == [[DEALS[0], DEALS[-1]]]
    assert limited["unknown_deals"] == np.array(DEALS)[runs[0].verdicts == "unknown"].tolist() != []
    hardest = np.argsort(-runs[1].nodes, kind="stable")[:10]
    assert [hard["deal"] for hard in decided["hardest"]] == [DEALS[index] for index in hardest]
    text = cli("report a.db").out
    assert f"deal {DEALS[hardest[0]]}:" in text and f"Unknown   {limited['unknown_deals'][0]}" in text


def test_a_pair_is_compared_on_the_deals_that_it_shares(cli, runs):
    run_batch(range(1, 30), Rules(draw=6), db="a.db", jobs=1)
    run_batch(DEALS[:5], numbering="greenfelt", db="a.db", jobs=1)
    [pair] = cli("report a.db --json").json["pairs"]
    assert (pair["runs"], pair["deals"]) == ([1, 2], len(DEALS))
    assert (pair["difference"], tuple(pair["interval"])) == runs[0].difference(runs[1])
    assert f"Run 1 less run 2: {100 * pair['difference']:+.2f}" in cli("report a.db").out


def test_csv_has_every_deal_of_every_run(cli, runs):
    cli("report a.db --csv out.csv")
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert [row["verdict"] for row in rows] == [*runs[0].verdicts, *runs[1].verdicts]
    assert (rows[-1]["deal"], rows[-1]["run"], rows[-1]["draw"]) == (str(DEALS[-1]), "2", "6")


def test_runs_can_be_picked(cli, runs):
    run_batch(DEALS[:5], Rules(draw=7), db="a.db", jobs=1)
    for flags, picked in [("--run 2", [2]), ("--run 3 --run 1", [1, 3]), ("--run 1,2-3", [1, 2, 3])]:
        report = cli(f"report a.db --json --csv out.csv {flags}").json
        assert [run["run"] for run in report["runs"]] == picked
        assert len(report["pairs"]) == len(picked) * (len(picked) - 1) // 2
        assert {int(row["run"]) for row in csv.DictReader(Path("out.csv").read_text().splitlines())} == {
            *picked
        }
    assert "has no run 4; its runs are 1 to 3" in cli("report a.db --run 2-4").err
    assert "--run takes the numbers" in cli("report a.db --run 3-1").err


def test_the_plot_has_its_three_panels(cli, runs):
    pytest.importorskip("matplotlib")
    assert cli("report a.db --plot out.svg").status == 0
    picture = Path("out.svg").read_text()
    assert all(title in picture for title in ("The estimate", "Effort", "Rate by variant", "2: draw 6"))


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_two_outputs_that_are_one_file_are_refused(cli, runs, link):
    Path("x.png").write_text("precious")
    if link:
        with suppress(OSError):
            link("x.png", "y.png")
        if not os.path.lexists("y.png"):  # Windows may refuse, and Wine only pretends
            pytest.skip("links cannot be made here")
    for flags in (f"--csv {'y.png' if link else './x.png'} --plot x.png", "--csv new.png --plot new.png"):
        status, out, err = cli(f"report a.db {flags}")
        assert (status, out) == (2, "") and "is the --csv file and also the --plot file" in err
    assert Path("x.png").read_text() == "precious" and not Path("new.png").exists()


@pytest.mark.parametrize("line", ["missing.db", "empty.db", "a.db --plot out.txt", "a.db --csv no/out.csv"])
def test_bad_input_gets_one_line(cli, runs, line):
    Path("empty.db").touch()
    status, out, err = cli(f"report {line}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert sorted(path.name for path in Path().iterdir()) == ["a.db", "empty.db"]


def test_a_results_file_keeps_the_names_of_deals(cli):
    Path("two.csv").write_text("name,deal\nMonday,22\n=Tuesday,5\n")
    Path("three.csv").write_text("name,deal\na,22\nb,5\nc,7\n")
    for flags in ("--from two.csv", "--from three.csv", "--from two.csv", "--deals 1"):
        cli(f"batch {flags} --jobs 1 --db named.db")
    rows = csv.DictReader(cli("report named.db --csv -").out.splitlines())
    assert [row["name"] for row in rows] == ["Monday", "'=Tuesday", "c", ""]
    assert [run.names for run in klondike.open_runs("named.db")] == [["Monday", "=Tuesday", "c"], None]
