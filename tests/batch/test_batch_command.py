import csv
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from batch.harness import assert_same_results, finish
from klondike import Rules, run_batch


def test_json_and_csv_agree_with_python(cli):
    outcome = cli("batch --first 5 --deals 60 --draw 4 --jobs 1 --json --csv out.csv")
    summary, run = outcome.json, run_batch(range(5, 65), Rules(draw=4), jobs=1)
    assert outcome.status == 0
    assert_same_results(summary, run)
    assert (summary["rate"], tuple(summary["interval"])) == (run.rate, run.interval)
    assert (summary["first"], summary["last"], summary["numbering"]) == (5, 64, "solvitaire")
    assert summary["rules"] == Rules(draw=4).to_json()
    assert summary["limits"] == {"timeout": None, "max_nodes": None, "memory": 1024}
    header, *rows = csv.reader(Path("out.csv").read_text().splitlines())
    assert header[:4] == ["deal", "verdict", "nodes", "seconds"]
    expected = list(zip(run.deals, run.verdicts, run.nodes, strict=True))
    assert [(int(row[0]), row[1], int(row[2])) for row in rows] == expected


def test_text_names_the_numbering_and_rules(cli):
    out = cli("batch --deals 20 --no-worry-back --jobs 1").out
    assert "solvitaire 1 to 20" in out and "no worry back" in out and "95% interval" in out


def test_csv_on_standard_output_is_alone_there(cli):
    outcome = cli("batch --deals 7 --jobs 1 --csv -")
    assert len(outcome.out.splitlines()) == 8
    assert "95% interval" in outcome.err


def test_precision_fixes_the_deals_and_warns_of_unknown_ones(cli, caplog):
    summary = cli("batch --precision 10 --jobs 1 --json").json
    assert summary["deals"] == 93
    assert summary["interval"][1] - summary["interval"][0] <= 0.2
    assert "Unknown deals" not in caplog.text
    assert cli("batch --precision 10 --jobs 1 --max-nodes 5").status == 3
    assert "Unknown deals keep the interval" in caplog.text


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--deals 0", "deals must be"),
        ("--first -1", "deal number"),
        ("--first 4294967290", "past the last"),
        ("--draw 0", "draw must be"),
        ("--jobs 0", "jobs must be"),
        ("--precision 0", "precision must be"),
        ("--precision nan", "precision must be"),
        ("--precision 1 --deals 5", "not both"),
        ("--numbering microsoft", "nearly the same deal"),
        ("--numbering nobody", "no numbering"),
        ("--csv missing/out.csv", "cannot write missing/out.csv"),
        ("--csv .", "cannot write"),
        ("--csv=", "is empty"),
        ("--csv new.db", "is the results file"),
        ("--csv new.db-journal", "is the results file's journal"),
        ("--db missing/new.db", "cannot open"),
        ("--db .", "not a regular file"),
        ("--recheck", "results file"),
        ("--scheduler=", "address is empty"),
    ],
)
def test_bad_input_gets_one_line_and_touches_nothing(cli, flags, message):
    earlier = "deal,verdict,nodes,seconds,numbering,draw,passes,worry_back,player\n"
    Path("kept.csv").write_text(earlier)
    usual = [each for each in ("--db new.db", "--csv kept.csv") if each.split()[0] not in flags]
    status, out, err = cli(f"batch {' '.join(usual)} {flags}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"kept.csv": earlier}


@pytest.mark.parametrize(
    ("line", "module", "extra"),
    [
        ("batch --scheduler 127.0.0.1:0", "distributed", "cluster"),
        ("report a --plot a.png", "matplotlib", "plot"),
    ],
)
def test_a_missing_extra_names_its_install_command(cli, monkeypatch, line, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    outcome = cli(line)
    assert outcome.status == 2
    assert f"pip install 'klondike-solver[{extra}]'" in outcome.err


def test_a_closed_pipe_is_quiet(processes):
    process = processes.klondike("batch", "--deals", 10**6, "--csv", "-")
    process.stdout.readline()
    process.stdout.close()
    process.stdout = None  # on Windows, communicate would try to read it
    assert finish(process)[2] == ""


@pytest.mark.slow
def test_the_bar_on_a_terminal_shows_the_estimate():
    termios = pytest.importorskip("termios", reason="Windows has no pseudo-terminals")
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    command = [sys.executable, "-m", "klondike", "batch", "--deals", "200000", "--jobs", "1"]
    shown = b""
    with subprocess.Popen(command, stderr=terminal) as process, suppress(OSError):
        os.close(terminal)
        while b"95% interval" not in shown:
            shown += os.read(screen, 1000)
        process.kill()
    os.close(screen)
    assert b"/200,000" in shown and b"95% interval" in shown
