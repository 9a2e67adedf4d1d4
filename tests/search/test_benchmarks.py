"""The benchmarks' checks. Nothing here is timed."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from klondike.analysis import bench
from klondike.cli.main import run
from klondike.search.solver import SEARCH_VERSION

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
# By version: stored results rely on a new one for any change.
SIGNATURES = {1: 5965087, 2: 2029118, 3: 2029118, 4: 1351287, 5: 1351287}


def test_bench_checks_verdicts_and_keeps_its_signature(capsys):
    assert run(["bench", "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert [(each["name"], each["deals"], each["wrong"]) for each in summary["sets"]] == [
        ("typical", 5000, []),
        ("hard winnable", 200, []),
        ("hard lost", 200, []),
    ]
    assert summary["signature"] == SIGNATURES[SEARCH_VERSION]


def test_bench_fails_on_a_wrong_verdict(monkeypatch, capsys):
    sets = {"typical_count": 3, "typical_lost": [1], "hard_winnable": [2], "hard_lost": [4]}
    monkeypatch.setattr(bench.tomllib, "loads", lambda text: sets)
    assert run(["bench"]) == 1
    assert "WRONG on deals [4]" in capsys.readouterr().out


def benchmark(script, *arguments):
    return subprocess.run([sys.executable, BENCHMARKS / script, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize(("first_verdict", "status"), [("unwinnable", 0), ("unknown", 0), ("winnable", 1)])
@pytest.mark.slow
def test_the_comparison_fails_only_on_a_disagreement(first_verdict, status, tmp_path):
    other = tmp_path / "other.py"
    other.write_text(f"import sys\nsys.stdin.read()\nprint('1 {first_verdict}\\n2 winnable 5 0.25')")
    outcome = benchmark("compare.py", "--deals", "2", "--other", "other", f"'{sys.executable}' '{other}'")
    assert outcome.returncode == status
    assert "| other |" in outcome.stdout
    assert ("disagree on deals [1]" in outcome.stderr) == bool(status)


@pytest.mark.slow
def test_switching_off_any_part_changes_no_verdict():
    outcome = benchmark("parts.py", "--deals", "100", "--max-nodes", "20000")
    assert (outcome.returncode, "| every rung |" in outcome.stdout) == (0, True)
