"""``klondike serve``, as a program in another language meets it."""

import io
import json
import subprocess
import sys

import pytest

import klondike
from klondike.cli.json_rpc import MAX_LINE_BYTES
from klondike.cli.main import run


def request(method, identity=1, **params):
    return {"jsonrpc": "2.0", "id": identity, "method": method, "params": params}


@pytest.fixture
def serve(cli, capsys, monkeypatch):
    """Sends lines, each as bytes or as a value for JSON, and gives the answers."""

    def send(*lines, flags=()):
        data = b"\n".join(line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert run(["serve", *flags]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return send


@pytest.fixture
def ask(serve):
    return lambda method, **params: serve(request(method, **params))[0]["result"]


def untimed(result):
    return {key: value for key, value in result.items() if not key.endswith("seconds")}


@pytest.mark.slow
def test_results_are_those_of_the_commands(cli, ask):
    assert untimed(ask("solve", deal=2, rules={"draw": 1})) == untimed(cli("solve 2 --draw 1 --json").json)
    assert untimed(ask("solve", deal="21")) == untimed(cli("solve 21 --timeout 10 --json").json)
    for number in (2, 22):
        assert untimed(ask("verdict", deal=number)) == untimed(cli(f"solve {number} --quiet --json").json)
    assert ask("advise", deal=22) == cli("advise 22 --json").json
    assert ask("generate", seed=3, difficulty="easy") == [cli("generate --seed 3 --difficulty easy").json]
    assert ask("solve", deal=21, certificate=True)["certificate"].startswith("klondike certificate")


def test_a_position_may_be_given_in_any_way(cli, ask):
    board = klondike.deal(22)
    digits = cli("deal 22 --format digits").out.strip()
    ways = [
        {"deal": 22},
        {"deal": "solvitaire:22"},
        {"deal": digits},
        {"board": str(board)},
        {"board": board.to_json()},
    ]
    for move in ("AH foundation", "draw", "draw"):
        board.push(move)
    for way in ways:
        moves = [board.history[0].to_json(), "draw 2 times"]
        assert klondike.Board.from_text(ask("deal", moves=moves, **way)) == board
        assert ask("deal", rules={"draw": 1}, **way)["rules"]["draw"] == 1
    assert ask("deal", deal="pysol:24", rules={"passes": 2})["rules"]["draw"] == 1


def test_hints_verdicts_and_ratings_are_those_of_python(ask):
    board = klondike.deal(2)
    assert ask("hint", deal=2)["moves"] == [move.to_json() for move in klondike.hint(board)]
    assert ask("hint", deal=21)["verdict"] == "unwinnable"
    verdicts = ask("move_verdicts", deal=2)["move_verdicts"]
    assert {board.parse_move(each["move"]): each["verdict"] for each in verdicts} == klondike.move_verdicts(
        board
    )
    rated = ask("rate", deal=2)
    assert (rated["rating"], rated["difficulty"]) == klondike.rate(board)


BAD_LINES = [
    (b"{", -32700),
    (b'"\xff"', -32700),
    (b"[" * 100_000, -32700),
    (b'"' + b"x" * 3 * MAX_LINE_BYTES, -32600),
    (b"7", -32600),
    ([], -32600),
    ({"id": 1, "method": "deal"}, -32600),
    (request("deal", True, deal=1), -32600),
    (b'{"jsonrpc": "2.0", "id": NaN, "method": "deal"}', -32600),
    (request("play"), -32601),
    (request("deal") | {"params": [22]}, -32602),
    (request("solve"), -32602),
    (request("solve", deal=1, board="x"), -32602),
    (request("solve", deal=True), -32602),
    (request("solve", deal=-1), -32602),
    (request("solve", deal="nobody:1"), -32602),
    (request("solve", deal=1, quick=True), -32602),
    (request("solve", deal=1, verdict_only="no"), -32602),
    (request("solve", deal=1, timeout=True), -32602),
    (request("solve", deal=1, timeout=10**400), -32602),
    (request("solve", deal=1, search=[]), -32602),
    (request("solve", deal=1, rules={"draw": 0}), -32602),
    (request("solve", deal=1, moves=["recycle"]), -32602),
    (request("generate", count="2"), -32602),
    (request("hint", deal=2, max_nodes=2), -32000),
]


def test_a_bad_line_gets_an_error_and_the_next_is_answered(serve):
    answers = serve(*(each for line, _ in BAD_LINES for each in (line, request("deal", "next", deal=1))))
    assert [answer["error"]["code"] for answer in answers[::2]] == [code for _, code in BAD_LINES]
    assert [answer["id"] for answer in answers[1::2] if "result" in answer] == ["next"] * len(BAD_LINES)


def test_an_answer_is_one_line_of_ascii_whatever_its_id(cli, capsys, monkeypatch):
    ids = ["plain", "7\u2665\u2028", "\ud800", 10**30, 1e-7]
    data = "\n".join(json.dumps(request("deal", each, deal=1)) for each in ids).encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert run(["serve"]) == 0
    out = capsys.readouterr().out
    assert out.isascii() and [json.loads(line)["id"] for line in out.splitlines()] == ids


def test_no_file_is_opened(cli, serve, tmp_path):
    for name in ("mine.txt", "ms24"):
        (tmp_path / name).write_text(str(klondike.deal(5)))
    *refused, named = serve(
        *(request("deal", **{key: name}) for name in ("mine.txt", "-") for key in ("deal", "board")),
        request("deal", deal="ms24"),
    )
    assert [answer["error"]["code"] for answer in refused] == [-32602] * 4
    assert klondike.Board.from_text(named["result"]) == klondike.deal("pysol:ms24")


def test_notifications_get_no_answer_and_a_batch_gets_one_line(serve):
    note = {"jsonrpc": "2.0", "method": "deal", "params": {"deal": 1}}
    batch = [request("deal", 1, deal=1), note, 7, request("deal", None, deal=2)]
    (answers,) = serve(
        note,
        note | {"method": "play"},
        [note, note],
        b" \r",
        b"\xef\xbb\xbf" + json.dumps(batch).encode() + b"\r",
    )
    assert [(answer["id"], "result" in answer) for answer in answers] == [
        (1, True),
        (None, False),
        (None, True),
    ]


@pytest.mark.slow
def test_every_search_has_the_default_time_limit(serve):
    lines = (
        request("solve", deal=2, shortest=True),
        request("generate", count=10**6),
        request("advise", deal=22),
    )
    solved, generated, advised = serve(*lines, flags=["--timeout", "0.000001"])
    assert solved["result"]["limit"] == advised["result"]["limit"] == "timeout"
    assert generated["error"]["code"] == -32000


@pytest.mark.slow
def test_each_answer_comes_before_the_next_request_and_the_end_of_input_ends_it():
    command = [sys.executable, "-m", "klondike", "serve"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        for number in (1, 2):
            print(json.dumps(request("deal", number, deal=number)), file=server.stdin, flush=True)
            assert json.loads(server.stdout.readline())["id"] == number
    assert server.returncode == 0
