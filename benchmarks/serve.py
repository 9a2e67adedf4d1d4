"""What another program pays: for hints and move verdicts in Python, and for requests to ``klondike serve``.

python benchmarks/serve.py [--deals 1000] [--requests 1000000]
"""

import argparse
import functools
import json
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable

import psutil

import klondike
from klondike import Board
from klondike.model.moves import solution_length

FIRST_DEAL = 5_000_001
Server = subprocess.Popen[bytes]


def report(
    name: str, call: Callable[[Board], object], boards: list[Board], clock: Callable[[], float]
) -> None:
    call(boards[0])
    times = []
    for board in boards:
        started = clock()
        call(board)
        times.append(1000 * (clock() - started))
    figures = (
        f"mean {statistics.mean(times):.3f}, median {statistics.median(times):.3f}, most {max(times):.1f}"
    )
    print(f"{name}: {figures} ms, of {len(times):,}", flush=True)


def follow_hints(board: Board) -> Board:
    board = board.copy()
    while moves := klondike.hint(board):
        for move in moves:
            board.push(move)
    assert board.is_won()
    return board


def in_python(deals: list[Board]) -> None:
    results = [(board, klondike.solve(board)) for board in deals[:30]]
    won = [(board, result) for board, result in results if result.moves]
    games = [follow_hints(board) for board, _ in won]
    by_hints = statistics.mean(solution_length(game.history) for game in games)
    solved = statistics.mean(solution_length(result.moves) for _, result in won)
    print(f"{len(won)} games: {by_hints:.1f} moves by hints, and {solved:.1f} by solve")
    positions = [game.after(count) for game in games for count in range(len(game.history))]
    report("hint, along those games", klondike.hint, positions[::7], time.process_time)
    report("move_verdicts, along those games", klondike.move_verdicts, positions, time.process_time)
    report("move_verdicts, fresh deals", klondike.move_verdicts, deals, time.process_time)
    verdict = functools.partial(klondike.solve, verdict_only=True)
    report("their own verdicts, to compare", verdict, deals, time.process_time)


def line_of(method: str, **params: object) -> bytes:
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n"


def round_trips(server: Server, deals: list[Board]) -> None:
    def ask(method: str, **params: object) -> None:
        assert server.stdin and server.stdout
        server.stdin.write(line_of(method, **params))
        server.stdin.flush()
        assert "result" in json.loads(server.stdout.readline())

    calls: dict[str, Callable[[Board], None]] = {
        "a bare verdict, by name": lambda board: ask("verdict", deal=board.name),
        "a bare verdict, by JSON": lambda board: ask("verdict", board=board.to_json()),
        "a bare verdict, by text": lambda board: ask("verdict", board=str(board)),
        "a verdict, by name": lambda board: ask("solve", deal=board.name, verdict_only=True),
        "a verdict, by JSON": lambda board: ask("solve", board=board.to_json(), verdict_only=True),
        "a verdict, by text": lambda board: ask("solve", board=str(board), verdict_only=True),
        "move_verdicts": lambda board: ask("move_verdicts", deal=board.name),
    }
    process = psutil.Process(server.pid)
    for name, call in calls.items():
        call(deals[0])
        before = sum(process.cpu_times()[:2])
        report(f"round trip of {name}", call, deals, time.perf_counter)
        spent = sum(process.cpu_times()[:2]) - before
        print(f"  the server's CPU time: {1000 * spent / len(deals):.2f} ms each")


def mixed_lines(count: int) -> Iterable[bytes]:
    """Of each hundred: a verdict, the moves' verdicts, 48 deals and 50 errors. One in 5,000 is a hint."""
    for number in range(count):
        if number % 5000 == 0:
            yield line_of("hint", deal=number)
        elif number % 100 == 1:
            yield line_of("solve", deal=number, verdict_only=True, max_nodes=1000 + number // 100)
        elif number % 100 == 3:
            yield line_of("move_verdicts", deal=number, max_nodes=2000)
        else:
            yield line_of("deal", deal=number) if number % 2 else line_of(f"no method {number}")


def memory(server: Server, count: int) -> None:
    def send() -> None:
        assert server.stdin
        server.stdin.writelines(mixed_lines(count))
        server.stdin.flush()

    assert server.stdout
    threading.Thread(target=send, daemon=True).start()
    for number in range(1, count + 1):
        server.stdout.readline()
        if number % max(1, count // 10) == 0:
            megabytes = psutil.Process(server.pid).memory_info().rss / 2**20
            print(f"after {number:,} requests: {megabytes:.1f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--requests", type=int, default=1_000_000)
    arguments = parser.parse_args()
    deals = [klondike.deal(FIRST_DEAL + number) for number in range(arguments.deals)]
    in_python(deals)
    command = [sys.executable, "-m", "klondike", "serve"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        round_trips(server, deals)
        memory(server, arguments.requests)


if __name__ == "__main__":
    main()
