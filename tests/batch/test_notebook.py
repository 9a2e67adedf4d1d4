"""Runs as a notebook uses them: opened, printed, turned into data frames and plotted."""

import pickle
import re
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import klondike
from klondike import KlondikeError, Rules, run_batch
from release.pinned import FIRST, read_rows

STUDIES = Path(__file__).parents[2] / "docs" / "studies.md"


def legend_of(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


@pytest.mark.slow
def test_the_worked_study_of_the_docs(cli, capsys):
    pytest.importorskip("matplotlib")
    study = {"__name__": "__main__"}
    for cell in re.findall(r"```python\n(.*?)```", STUDIES.read_text(encoding="utf-8"), re.DOTALL):
        exec(cell, study)
    for decks, depth in ((study["buried"], 0), (study["on_top"], -1)):
        assert all(column[depth].rank == 1 for column in klondike.Board.from_deck(decks[9]).columns[3:])
    assert 0 < study["low"] < study["cost"] < study["high"]
    assert 0 < study["mine"].won < study["easy"].won
    assert len(klondike.open_runs("aces.db")) == 4 and Path("aces.png").exists()


def test_stored_runs_open_with_their_deals_and_results():
    runs, rows = klondike.open_runs(FIRST / "results.sqlite"), read_rows(FIRST / "results.csv")
    assert [len(run.deals) for run in runs] == [64, 40, 40, 20, 10, 10]  # the last was cut short
    for number, run in enumerate(runs, 1):
        stored = [row for row in rows if row["run"] == str(number)][: len(run.deals)]
        columns = run.to_dict()
        for name in ("deal", "verdict", "nodes"):
            assert [str(value) for value in columns[name]] == [row[name] for row in stored]
    assert runs[2].difference(runs[1])[0] == pytest.approx(runs[2].rate - runs[1].rate)
    assert "40 solvitaire deals, draw 2, 3 passes" in repr(runs[1]) and "26 unknown" in repr(runs[1])
    assert pickle.loads(pickle.dumps(runs[3])).deals == runs[3].deals
    with pytest.raises(KlondikeError, match="cannot open"):
        klondike.open_runs("absent.db")


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_a_data_frame_in_one_call(monkeypatch, library):
    run = run_batch([9, 1, 2], jobs=1)
    monkeypatch.setitem(sys.modules, library, SimpleNamespace(DataFrame=dict))
    frame = getattr(run, f"to_{library}")()
    assert list(frame["deal"]) == [9, 1, 2]
    assert list(frame["verdict"]) == list(run.verdicts)
    assert (list(frame["draw"]), list(frame["passes"])) == ([3] * 3, [None] * 3)
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(KlondikeError, match=f"pip install {library}"):
        getattr(run, f"to_{library}")()


def test_a_legend_names_what_tells_the_runs_apart():
    pytest.importorskip("matplotlib")
    three, five = (run_batch([9, 1, 2], Rules(draw=draw), jobs=1) for draw in (3, 5))
    assert legend_of(klondike.plot_runs([three, five])) == ["1: draw 3", "2: draw 5"]
    pysol = run_batch([9], Rules(), numbering="pysol", jobs=1)
    assert legend_of(klondike.plot_runs([three, pysol])) == ["1: solvitaire deals", "2: pysol deals"]
    first, second = (run_batch(klondike.decks([number]), name="$^$", jobs=1) for number in (1, 2))
    figure = klondike.plot_runs([first, second])
    assert len({label[3:] for label in legend_of(figure)}) == 2
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert "draw 3" in three.plot().get_suptitle()


def test_the_bar_in_a_notebook_is_one_output_that_is_updated(monkeypatch):
    shown = []

    class DisplayHandle:
        def display(self, content, raw):
            shown.append(("display", content))

        def update(self, content, raw):
            shown.append(("update", content))

    shell = SimpleNamespace(kernel=object())
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(DisplayHandle=DisplayHandle))
    run = run_batch(np.arange(1, 31), jobs=1, progress=True)
    assert [kind for kind, _ in shown] == ["display"] + ["update"] * (len(shown) - 1)
    assert '<progress value="30" max="30">' in shown[-1][1]["text/html"]
    assert f"{run.rate:.2%}" in shown[-1][1]["text/plain"]


def test_numbers_of_twenty_digits_come_back_from_a_data_frame():
    pytest.importorskip("pandas")
    numbers = [98765432109876543211, 7, 12345678901234567890]
    run = run_batch(numbers, numbering="pysol", player="tips", jobs=1)
    frame = run.to_pandas()
    assert list(frame["deal"]) == numbers
    for deals in (frame["deal"], frame["deal"].to_numpy(), frame["deal"].astype(str)):
        again = run_batch(deals, numbering="pysol", player="tips", jobs=1)
        assert (again.deals, list(again.nodes)) == (numbers, list(run.nodes))
        assert (klondike.decks(deals, numbering="pysol") == klondike.decks(numbers, numbering="pysol")).all()


def test_a_data_frame_has_the_columns_of_the_csv(cli):
    pandas = pytest.importorskip("pandas")
    cli("batch --deals 3 --draw 1 --passes 2 --no-worry-back --player tips --best-score --csv run.csv")
    rules = Rules(draw=1, passes=2, worry_back=False)
    frame = run_batch([1, 2, 3], rules, player="tips", best_score=True, jobs=1).to_pandas()
    written = pandas.read_csv("run.csv", true_values=["yes"], false_values=["no"])
    assert list(frame) == list(written)
    assert frame.drop(columns="seconds").values.tolist() == written.drop(columns="seconds").values.tolist()
    frame.loc[0, "draw"] = 5
    assert list(frame["draw"]) == [5, 1, 1]
