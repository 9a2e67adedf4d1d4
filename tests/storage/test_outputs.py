"""Every output replaces only an empty file or one of its own kind, and only once it is complete."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from klondike import KlondikeError, run_batch
from klondike.batch.reports.as_csv import CSV
from klondike.storage.outputs import open_output
from release.pinned import SECOND

BATCH = "batch --jobs 1 --deals 5 --csv"
OUTPUTS = [
    (BATCH, "out.csv"),
    ("report a.db --csv", "out.csv"),
    ("solve 22 --certificate", "proof.txt"),
    *(("report a.db --plot", f"out.{suffix}") for suffix in ("png", "svg", "pdf")),
    ("review 4 moves.txt --plot", "out.png"),
]
EARLIER = (SECOND / "results.csv").read_bytes()

on_posix = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX's links, pipes or limits")


@pytest.fixture(autouse=True)
def inputs(cli):
    shutil.copyfile(SECOND / "results.sqlite", "a.db")
    Path("moves.txt").write_text("draw\n")


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def lines_in(name):
    return Path(name).read_text().count("\n")


@pytest.mark.parametrize(("command", "name"), OUTPUTS)
def test_an_empty_file_and_the_same_kind_are_replaced(cli, command, name):
    Path(name).touch()
    assert cli(f"{command} {name}").status == 0
    Path(name).write_bytes(Path(name).read_bytes() + b"stale")
    assert cli(f"{command} {name}").status == 0
    assert files().keys() == {"a.db", "moves.txt", name}
    assert len(files()[name]) > 100 and not files()[name].endswith(b"stale")


@pytest.mark.parametrize(("command", "name"), OUTPUTS)
def test_any_other_file_is_kept(cli, command, name):
    stored = ["decks.txt", "home/statistics.json", "results.sqlite"]
    stored.append("results.csv" if "--certificate" in command else "deal-22.certificate")
    with_own_column = EARLIER.replace(b"\n", b",my notes\n", 1)
    for content in [*((SECOND / each).read_bytes() for each in stored), with_own_column, b"deal\n7\n"]:
        Path(name).write_bytes(content)
        before = files()
        status, out, err = cli(f"{command} {name}")
        assert (status, out, err.count("\n")) == (2, "", 1) and f"{name} exists and is not" in err
        assert files() == before


@pytest.mark.parametrize("name", ["mine.png", "mine.svg", "mine.pdf"])
def test_a_figure_of_the_users_own_is_kept(cli, name):
    run_batch([1], jobs=1).plot().savefig(name)
    assert "is not a plot" in cli(f"report a.db --plot {name}").err


@pytest.mark.parametrize(("good_games", "name"), [(0, "fails_at_once"), (6, "fails_later")])
def test_a_failed_run_leaves_the_earlier_file_and_names_its_rows(cli, caplog, good_games, name):
    Path(f"{name}.py").write_text(
        f"games = iter(range({good_games}))\ndef choose(view):\n    next(games)  # and resign\n"
    )
    Path("out.csv").write_bytes(EARLIER)
    Path("out.unfinished-1.csv").write_text("of another run")
    assert cli(f"batch --jobs 1 --deals 50 --player {name}:choose --csv out.csv").status == 2
    assert Path("out.csv").read_bytes() == EARLIER
    assert Path("out.unfinished-1.csv").read_text() == "of another run"
    has_rows = Path("out.unfinished-2.csv").exists()
    assert has_rows == ("out.unfinished-2.csv" in caplog.text) == bool(good_games)
    assert not has_rows or lines_in("out.unfinished-2.csv") == 1 + good_games


def test_a_file_that_appears_during_the_run_is_kept_and_so_is_the_output():
    with (
        pytest.raises(KlondikeError, match=r"is in out\.unfinished-1\.csv"),
        open_output("out.csv", CSV) as write,
    ):
        write("whole")
        Path("out.csv").write_text("precious")
    assert (files()["out.csv"], files()["out.unfinished-1.csv"]) == (b"precious", b"whole")


@on_posix
def test_a_full_disk_leaves_the_earlier_file_and_whole_rows():
    Path("out.csv").write_bytes(EARLIER)
    script = """
import resource, klondike.cli.main
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
klondike.cli.main.main()
"""
    command = [sys.executable, "-B", "-c", script, "report", "a.db", "--csv", "out.csv"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and "cannot write out.csv" in done.stderr
    assert files()["out.csv"] == EARLIER
    assert "out.unfinished-1.csv" in done.stderr and files()["out.unfinished-1.csv"].endswith(b"\n")


@on_posix
def test_a_link_stays_a_link_and_a_private_file_private(cli):
    Path("data").mkdir()
    Path("link.csv").symlink_to("data/real.csv")
    assert cli(f"{BATCH} link.csv").status == 0
    Path("data/real.csv").chmod(0o600)
    assert cli(f"{BATCH} link.csv --deals 7").status == 0
    assert Path("link.csv").is_symlink() and lines_in("data/real.csv") == 8
    assert Path("data/real.csv").stat().st_mode & 0o777 == 0o600


@on_posix
def test_a_pipe_a_device_and_an_open_file_are_written_in_place(cli):
    os.mkfifo("pipe")
    with ThreadPoolExecutor() as threads:
        received = threads.submit(lines_in, "pipe")
        assert cli(f"{BATCH} pipe").status == 0
    assert received.result() == 6 and Path("pipe").is_fifo()
    assert cli(f"{BATCH} {os.devnull}").status == 0 and Path(os.devnull).is_char_device()
    with open("opened", "w+") as file:
        assert cli(f"{BATCH} /dev/fd/{file.fileno()}").status == 0
        file.seek(0)
        assert len(file.readlines()) == 6


@on_posix
def test_standard_output_by_its_name_adds_to_a_log():
    with open("log", "w") as log:
        print("earlier", file=log, flush=True)
        subprocess.run(
            [sys.executable, "-m", "klondike", "report", "a.db", "--csv", "/dev/stdout"], stdout=log
        )
    text = Path("log").read_text()
    assert text.startswith("earlier\ndeal,verdict,") and "Run 8" in text


def test_the_longest_name_can_be_written(cli):
    name = "n" * (251 if os.name == "posix" else 100) + ".csv"
    assert cli(f"{BATCH} {name}").status == 0 and lines_in(name) == 6
