import json
import pickle
import re
import subprocess
import sys
import types
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import klondike
from klondike import KlondikeError, Rules, shortest
from klondike.analysis import budget
from klondike.cli.main import run
from klondike.search import Decision, Solver
from klondike.shortest import layers
from klondike.shortest.shortener import Shortener

LOSING_MOVES = str(Path(__file__).parent.parent / "reference" / "formats" / "deal-4-moves.txt")


@pytest.fixture
def solve(capsys):
    def solve(*arguments, status=0):
        assert run(["solve", *arguments]) == status
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in arguments else output

    return solve


def unwrapped(text):
    return " ".join(text.split())


@pytest.mark.parametrize("form", [[], ["--json"]])
@pytest.mark.parametrize(
    "flags", [[], ["--draw", "1", "--passes", "3"], ["--shortest", "--max-nodes", "9000"]]
)
def test_verify_accepts_what_solve_prints(form, flags, tmp_path, capsys):
    assert run(["solve", "6", *flags, *form]) == 0
    (tmp_path / "moves").write_text(capsys.readouterr().out)
    assert run(["verify", "6", str(tmp_path / "moves")]) == 0


def test_json_of_a_win(solve):
    answer = solve("2", "--json", "--shortest")
    assert (answer["verdict"], answer["deal"], answer["shortest"]) == ("winnable", "solvitaire:2", True)
    assert (answer["rules"], answer["version"]) == (Rules().to_json(), klondike.__version__)
    assert sum(move["move"] != "recycle" for move in answer["moves"]) == answer["length"] == 107
    assert {tuple(move) for move in answer["moves"]} == {("move",), ("move", "card", "from", "to")}


def test_a_loss_has_the_same_reason_in_text_and_json(solve):
    answer = solve("22", "--json")
    assert (answer["verdict"], answer["moves"]) == ("unwinnable", [])
    assert unwrapped(answer["reason"]) in unwrapped(solve("22"))


def test_a_limit_gives_unknown(solve):
    answer = solve("22", "--json", "--max-nodes", "10", status=3)
    assert (answer["verdict"], answer["limit"]) == ("unknown", "max_nodes")
    assert "reason" not in answer
    assert "--timeout" in solve("22", "--search", "plain", "--timeout", "0.01", status=3)


def test_an_unproven_solution_comes_with_its_bound(solve):
    answer = solve("5", "--shortest", "--max-nodes", "9000", "--json")
    assert answer["shortest"] is False
    assert f"lower bound is {answer['lower_bound']} moves" in solve("5", "--shortest", "--max-nodes", "9000")


def test_after_names_the_losing_move(solve):
    assert "Move 3 (4S from waste to t2) lost it" in unwrapped(solve("4", "--after", LOSING_MOVES))
    blunder = solve("4", "--after", LOSING_MOVES, "--json")["blunder"]
    assert (blunder["number"], blunder["played"]["card"]) == (3, "4S")


def test_after_counts_the_passes_used(solve, tmp_path):
    (tmp_path / "moves").write_text("draw 8 times\nrecycle\n" * 2)
    after = ("--after", str(tmp_path / "moves"), "--json", "--passes")
    assert solve("6", "--passes", "3", "--json")["verdict"] == "winnable"
    assert solve("6", *after, "3")["verdict_at_start"] == "winnable"
    assert solve("6", *after, "5")["verdict"] == "winnable"


def test_after_a_whole_solution_nothing_is_left(solve, tmp_path):
    (tmp_path / "moves").write_text(solve("2"))
    assert "already won" in solve("2", "--after", str(tmp_path / "moves"), "--shortest")


def test_ctrl_c_keeps_the_best_solution_so_far(solve, monkeypatch):
    search = Shortener.search

    def interrupted(self, budget, **how):
        if "width" not in how and budget.limits.max_nodes is None:  # a proof, and not the brief one
            raise KeyboardInterrupt
        return search(self, budget, **how)

    monkeypatch.setattr(Shortener, "search", interrupted)
    answer = solve("5", "--shortest", "--json", status=130)
    assert (answer["verdict"], answer["shortest"], answer["limit"]) == ("winnable", False, "interrupt")


@pytest.mark.parametrize("arguments", [["-1"], ["abc"], ["2", "--draw", "0"], ["2", "--timeout", "nan"], []])
def test_bad_input_gets_one_line(arguments, capsys):
    assert run(["solve", *arguments]) == 2
    output = capsys.readouterr()
    assert (output.out, len(output.err.splitlines())) == ("", 1)


def test_loading_the_command_does_not_import_numba():
    code = "import sys, klondike.cli.solve; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_nodes_are_those_of_a_batch():
    run = klondike.run_batch(range(15, 25), Rules(), jobs=1)
    assert [klondike.solve(klondike.deal(number)).nodes for number in run.deals] == run.nodes.tolist()


def test_solve_leaves_the_board_alone_and_uses_its_rules():
    board = klondike.deal(2, Rules(draw=1))
    assert klondike.solve(board).rules == Rules(draw=1)
    assert klondike.solve(board, Rules(draw=2)).rules == Rules(draw=2)
    assert (board, board.history) == (klondike.deal(2, Rules(draw=1)), [])


@pytest.mark.parametrize(
    "arguments", [{"board": 22}, {"rules": 3}, {"timeout": 0}, {"memory": 0}, {"search": "fast"}]
)
def test_solve_refuses_bad_arguments(arguments):
    with pytest.raises(KlondikeError):
        klondike.solve(**{"board": klondike.deal(2), **arguments})


def test_compiling_counts_toward_no_limit(monkeypatch):
    class SlowToMake(Solver):
        def __init__(self, *arguments):
            clock.now += 100
            super().__init__(*arguments)

    def slow_load():
        clock.now += 100

    clock = types.SimpleNamespace(now=0.0, perf_counter=lambda: clock.now)
    monkeypatch.setattr(budget, "time", clock)
    monkeypatch.setattr(budget, "Solver", SlowToMake)
    monkeypatch.setattr(shortest, "load", slow_load)
    result = klondike.solve(klondike.deal(2), shortest=True, timeout=10, memory=999)
    assert (clock.now, result.shortest, result.extra_seconds) == (200, True, 0)


def test_the_verdict_is_printed_before_the_shortener_is_loaded():
    command = [sys.executable, "-X", "importtime", "-m", "klondike", "solve", "2"]
    text = subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)
    assert text.index("Verdict: winnable") < text.index("shortest.shortener") < text.index("Solution: ")


def test_verdict_only_gives_replayed_moves_and_no_reason(solve, tmp_path):
    won, lost = (solve(deal, "--verdict-only", "--json") for deal in ("2", "22"))
    assert (won["verdict"], won["shortest"], won["extra_nodes"]) == ("winnable", False, 0)
    assert (lost["verdict"], lost.get("reason"), lost["extra_nodes"]) == ("unwinnable", None, 0)
    assert solve("22", "--verdict-only").splitlines()[-1].startswith("Verdict: unwinnable")
    (tmp_path / "moves").write_text(solve("2", "--verdict-only"))
    assert run(["verify", "2", str(tmp_path / "moves")]) == 0
    solve("2", "--verdict-only", "--shortest", status=2)


def test_threads_do_not_share_a_solver():
    def outcome(number):
        result = klondike.solve(klondike.deal(number), verdict_only=True)
        return result.verdict, result.nodes, result.moves

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(outcome, range(1, 121))) == list(map(outcome, range(1, 121)))


def test_a_result_shows_in_a_line_and_survives_pickling_in_an_interruption():
    won, lost = klondike.solve(klondike.deal(2), shortest=True), klondike.solve(klondike.deal(22))
    assert repr(won).startswith(f"<Result solvitaire:2, {Rules()}: winnable in 107 moves, proven shortest (")
    assert "unknown, stopped by max_nodes" in repr(klondike.solve(klondike.deal(22), max_nodes=2))
    for result in (won, lost):
        copy = pickle.loads(pickle.dumps(klondike.Interrupted(result)))
        assert isinstance(copy, KeyboardInterrupt)
        assert copy.result == result


def test_memory_that_the_system_refused_is_not_blamed_on_the_flag(solve, monkeypatch):
    unknown = Decision(klondike.Verdict.UNKNOWN, 5, 0.0, [], "system_memory")
    monkeypatch.setattr(Solver, "decide_unreplayed", lambda *arguments, **keywords: unknown)
    text = solve("2", status=3)
    assert "system refused" in text
    assert "--memory" not in text


@pytest.mark.parametrize("refused", ["empty", "zeros"])
def test_the_shortener_says_when_the_system_refused_memory(solve, monkeypatch, refused):
    def within(most, allocate):
        def guarded(*arguments):
            if any(isinstance(count, int) and count > most for count in arguments):
                raise MemoryError
            return allocate(*arguments)

        return guarded

    solve("5", "--verdict-only")  # which allocates its table
    monkeypatch.setattr(layers.np, refused, within(100_000, getattr(layers.np, refused)))
    answer = solve("5", "--shortest", "--json")
    assert (answer["verdict"], answer["shortest"], answer["limit"]) == ("winnable", False, "system_memory")


def test_a_bare_verdict_keeps_its_moves_whatever_happens_before_they_are_read():
    board = klondike.deal(2)
    result = klondike.solve(board, verdict_only=True)
    board.push("draw")
    klondike.solve(klondike.deal(4), verdict_only=True)  # on the same tables
    copy = pickle.loads(pickle.dumps(result))
    board.pop()
    for move in result.moves:
        board.push(move)
    assert board.is_won()
    assert copy == result and isinstance(copy.moves, list)


@pytest.mark.parametrize("form", ["", "--json"])
@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("4", 0, "winnable"),
        ("22 --best-score", 0, "unwinnable"),
        ("4 --after lost.txt", 0, "unwinnable"),
        ("4 --max-nodes 1", 3, "unknown"),
        ("one-unseen.txt", 0, "winnable"),
        ("22 --after wrong.txt", 2, "move 1 (a card foundation) on line 1 is illegal"),
        ("4 --after slip.txt", 2, "line 1"),
        ("4 --shortest", 2, "--shortest"),
    ],
)
def test_quiet_shows_no_card(cli, caplog, form, line, status, said):
    caplog.set_level("INFO", "klondike")
    board = klondike.deal(4)
    board.unknown = frozenset(board.columns[6][:1])
    Path("one-unseen.txt").write_text(str(board), encoding="utf-8")
    Path("lost.txt").write_bytes(Path(LOSING_MOVES).read_bytes())
    Path("wrong.txt").write_text("AH f (turns up 2C)", encoding="utf-8")
    Path("slip.txt").write_text("7h t9", encoding="utf-8")
    outcome = cli(f"solve {line} --quiet {form}")
    everything = outcome.out + outcome.err + "".join(caplog.messages)
    assert outcome.status == status and said in everything
    assert not re.search(r"\b(?:[2-9TJQKA][CDHS]|7h)\b", everything)


def test_the_length_of_a_solution_comes_with_the_number_of_its_last_step(solve):
    text = solve("4")
    assert f"in {text.splitlines()[-1].split('.')[0].strip()} steps." in text
