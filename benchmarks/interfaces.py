"""Time every feature through every way in, beside the time that it spends in compiled engines.

Times are CPU time with the kernels compiled, the least of the rounds. A command's include its start-up.
Another checkout, given by the path of its `solver` folder, takes turns on the same inputs; it shows a dash
for a feature that it lacks. Needs a Unix.
"""

import contextlib
import io
import json
import os
import pty
import random
import re
import resource
import select
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

import klondike
from klondike import Board, Rules

HERE = Path(__file__).parents[1] / "solver"
DRAW_1, VEGAS = Rules(draw=1), Rules(passes=3)
TIPS = klondike.player("tips")
_MAX_SILENT_SECONDS = 120.0


class Command(NamedTuple):
    """What follows ``klondike``, and what is typed. With ``presses``, it runs on a terminal."""

    line: str
    typed: str = ""
    presses: int | None = None


class Case(NamedTuple):
    """``prepare`` makes the inputs from ``size`` deal numbers, and gives the commands or the call to time."""

    name: str
    size: int
    prepare: Callable[[range], list[Command] | Callable[[], Any]]


def deals(numbers: range, rules: Rules | None = None) -> list[Board]:
    return [klondike.deal(number, rules) for number in numbers]


def under_way(numbers: range) -> list[Board]:
    """Games of the tips player, each stopped at random."""
    return [game.after(random.Random(game.name).randint(1, 60)) for game in played(numbers)]


def played(numbers: range, rules: Rules | None = None) -> list[Board]:
    """The finished games of the tips player."""
    boards = deals(numbers, rules)
    for board in boards:
        for move in klondike.play_game(TIPS, board).moves:
            board.push(move)
    return boards


def as_seen(numbers: range) -> list[Board]:
    return [Board.from_view(board.view()) for board in under_way(numbers)]


def lost(numbers: range) -> list[int]:
    """As many lost deals, from the same first number."""
    run = klondike.run_batch(range(numbers.start, numbers.start + 10 * len(numbers) + 50), jobs=1)
    return [n for n, verdict in zip(run.deals, run.verdicts, strict=True) if verdict == "unwinnable"][
        : len(numbers)
    ]


def lost_deals(numbers: range) -> list[Board]:
    return [klondike.deal(number) for number in lost(numbers)]


def file_of(name: str, lines: Sequence[object]) -> str:
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return name


def digits(numbers: range) -> list[str]:
    names = [f"{code // 4 + 1:02}{code % 4 + 1}" for code in range(52)]
    return ["".join(names[code] for code in deck) for deck in klondike.decks(numbers).tolist()]


def table(numbers: range) -> str:
    rows = [f"game {row},{deck},3" for row, deck in enumerate(digits(numbers))]
    return file_of("decks.csv", ["name,deck,draw", *rows])


def moves_file(number: int) -> str:
    return file_of(f"{number}.txt", played(range(number, number + 1))[0].history)


def requests(method: str, numbers: range) -> str:
    calls = ({"jsonrpc": "2.0", "id": n, "method": method, "params": {"deal": n}} for n in numbers)
    return "\n".join(map(json.dumps, calls))


def any_move(view: Any) -> Any:
    moves = view.legal_moves()
    return moves[hash((*view.face_down, len(view.waste), len(view.history))) % len(moves)]


def first_gain(view: Any) -> Any:
    """A plain own player: a card home or off the waste, or else a draw."""
    moves = view.legal_moves()
    return next((move for move in moves if move.target == "foundation" or move.source == "waste"), moves[-1])


def each(call: Callable[[Any], Any], inputs: Callable[[range], Any] = deals) -> Callable[[range], Any]:
    def prepare(numbers: range) -> Callable[[], Any]:
        made = inputs(numbers)
        return lambda: [call(one) for one in made]

    return prepare


def batch(inputs: Callable[[range], Any] = lambda numbers: numbers, **options: Any) -> Callable[[range], Any]:
    def prepare(numbers: range) -> Callable[[], Any]:
        made = inputs(numbers)
        return lambda: [klondike.run_batch(made, jobs=1, **options)]

    return prepare


def games(player: Any) -> Callable[[range], Any]:
    return each(lambda board: klondike.play_game(player, board))


def commands(line: str, typed: str = "", inputs: Callable[[range], Any] = list) -> Callable[[range], Any]:
    return lambda numbers: [Command(line.format(one), typed) for one in inputs(numbers)]


def once(line: str) -> Callable[[range], Any]:
    return lambda numbers: [Command(line.format(first=numbers.start, size=len(numbers)))]


GENERATE = "generate --seed {first} --count {size} --jobs 1"
CASES = [
    Case("deal(n)", 300, each(klondike.deal, list)),
    Case("deal('pysol:n')", 200, each(lambda number: klondike.deal(f"pysol:{number}"), list)),
    Case("decks", 50_000, lambda numbers: lambda: [klondike.decks(numbers)]),
    Case("solve, the verdict", 500, each(lambda board: klondike.solve(board, verdict_only=True))),
    Case("solve, and moves", 200, each(lambda board: klondike.solve(board, verdict_only=True).moves)),
    Case("solve, shortened", 8, each(klondike.solve)),
    Case("solve, a reason", 15, each(lambda board: klondike.solve(board).reason, lost_deals)),
    Case(
        "solve, a certificate",
        15,
        each(lambda board: klondike.solve(board, verdict_only=True, certificate=True), lost_deals),
    ),
    Case("solve, with unseen cards", 3, each(klondike.solve, as_seen)),
    Case(
        "Board.from_text", 100, each(lambda text: Board.from_text(text), lambda n: [*map(str, under_way(n))])
    ),
    Case("hint", 20, each(lambda board: klondike.hint(board), under_way)),
    Case("move_verdicts", 100, each(lambda board: klondike.move_verdicts(board), under_way)),
    Case("rate", 100, each(lambda board: klondike.rate(board))),
    Case("run_batch([n])", 100, each(lambda number: klondike.run_batch([number]), list)),
    Case("run_batch, numbers", 5_000, batch()),
    Case("run_batch, numbers at draw 1", 20_000, batch(rules=DRAW_1)),
    Case("run_batch, an array at draw 1", 20_000, batch(klondike.decks, rules=DRAW_1)),
    Case("run_batch, digits at draw 1", 20_000, batch(lambda n: file_of("d.txt", digits(n)), rules=DRAW_1)),
    Case("run_batch, a CSV at draw 1", 20_000, batch(table, rules=DRAW_1)),
    Case("run_batch, games in progress", 300, batch(under_way)),
    Case("run_batch, verified", 300, batch(verify=True)),
    Case("run_batch, tips", 20_000, batch(player="tips")),
    Case("run_batch, an own player", 100, batch(player=first_gain)),
    Case("play_game, tips", 40, games(TIPS)),
    Case("play_game, tips wrapped", 20, games(lambda view: TIPS(view))),
    Case("play_game, the expert", 4, games(klondike.player("expert"))),
    Case("play_game, an own player", 100, games(first_gain)),
    Case("play_game, an aimless own player", 50, games(any_move)),
    Case("advise", 6, each(klondike.advise)),
    Case("advise, 3 passes", 3, each(klondike.advise, lambda numbers: deals(numbers, VEGAS))),
    Case("review", 1, each(lambda board: klondike.review(board), played)),
    Case("klondike deal", 2, commands("deal {}")),
    Case("klondike solve", 3, commands("solve {}")),
    Case("klondike solve --certificate", 2, commands("solve {} --certificate proof.txt", inputs=lost)),
    Case("klondike advise", 2, commands("advise {}")),
    Case("klondike review", 1, lambda numbers: [Command(f"review {n} {moves_file(n)}") for n in numbers]),
    Case(
        "klondike serve, move_verdicts",
        100,
        lambda numbers: [Command("serve", requests("move_verdicts", numbers))],
    ),
    Case("klondike batch", 100, once("batch --first {first} --deals {size}")),
    Case("klondike batch --db", 20_000, once("batch --first {first} --deals {size} --jobs 1 --db new.db")),
    Case("klondike generate", 20, once(GENERATE)),
    Case(
        "klondike generate, easy with 1 pass", 10, once(f"{GENERATE} --difficulty easy --draw 1 --passes 1")
    ),
    Case(
        "klondike generate, easy at draw 7, 1 pass",
        5,
        once(f"{GENERATE} --difficulty easy --draw 7 --passes 1 --no-worry-back"),
    ),
    Case("the game, its first screen", 1, lambda numbers: [Command(f"play {n}", presses=0) for n in numbers]),
    Case("the game, and 50 draws", 1, lambda numbers: [Command(f"play {n}", presses=50) for n in numbers]),
    Case("the game by lines, with hints", 1, commands("play {}", "status\nhint\ndraw\nfair\n")),
    Case(
        "the coach, to its first advice",
        1,
        commands("coach {}", inputs=lambda numbers: [file_of("board.txt", deals(numbers))]),
    ),
]


class EngineClock:
    """Adds up the CPU time of the calls of kernels in this process. Start it before any is loaded."""

    def __init__(self) -> None:
        from klondike.jit import calls

        self.seconds, link = 0.0, calls._linked
        calls._linked = lambda code: self._timed(link(code))

    def _timed(self, entry: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def timed(words: Any) -> Any:
            started = time.thread_time()
            result = entry(words)
            self.seconds += time.thread_time() - started
            return result

        return timed


def wait_for(terminal: int, text: bytes) -> None:
    shown = b""
    while text not in shown:
        if not select.select([terminal], [], [], _MAX_SILENT_SECONDS)[0]:
            raise RuntimeError(f"the game never showed {text!r}")
        shown += os.read(terminal, 65536)


def run_command(command: Command) -> None:
    arguments = [sys.executable, "-m", "klondike", *command.line.split()]
    if command.presses is None:
        with open(file_of("typed.txt", command.typed.splitlines())) as typed:
            process = subprocess.Popen(
                arguments, stdin=typed, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
    else:
        terminal, other_end = pty.openpty()
        termios.tcsetwinsize(terminal, (24, 80))
        process = subprocess.Popen(arguments, stdin=other_end, stdout=other_end, stderr=other_end)
        try:
            wait_for(terminal, b"Menu")
            for _ in range(command.presses):
                os.write(terminal, b" ")
                wait_for(terminal, b"\x1b[3;1H")  # the stock's top row is drawn again
        finally:
            process.kill()
            os.close(terminal)
            os.close(other_end)
    if process.wait() and command.presses is None:
        raise RuntimeError(f"klondike {command.line} failed")


def run_here(command: Command) -> None:
    """Run a command in this process, for the engines' clock. The game's engines work in another."""
    from klondike.cli.main import run

    sys.stdin = io.TextIOWrapper(io.BytesIO(command.typed.encode()))
    if not command.line.startswith("play"):
        with contextlib.redirect_stderr(io.StringIO()):
            run(command.line.split())


def measure(case: Case, numbers: range, clock: EngineClock | None) -> dict[str, float]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, contextlib.chdir(folder):
        os.environ.update(KLONDIKE_HOME=folder, TERM="xterm-256color")
        work = case.prepare(numbers)
        now = (lambda: clock.seconds) if clock else cpu_seconds
        started = now()
        answers = [*map(run_here if clock else run_command, work)] if isinstance(work, list) else work()
        seconds = now() - started
    positions = [answer.nodes for answer in answers if hasattr(answer, "nodes")]
    return {"seconds": seconds, "positions": sum(int(n.sum()) if hasattr(n, "sum") else n for n in positions)}


def cpu_seconds() -> float:
    """Of this process, and of those that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def serve(times_engines: bool) -> None:
    """Answer each line of a case's place, its first deal and its size with a line of JSON."""
    clock, requests, answers = EngineClock() if times_engines else None, sys.stdin, os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    for request in requests:
        place, first, size = map(int, request.split())
        try:
            answer: dict[str, Any] = measure(CASES[place], range(first, first + size), clock)
        except Exception as error:
            answer = {"error": repr(error)}
        print(json.dumps(answer), file=answers, flush=True)


@contextlib.contextmanager
def server(checkout: Path, clock: str) -> Iterator[Callable[[int, int, int], dict[str, Any]]]:
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve()), "OPENBLAS_NUM_THREADS": "1"}
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, __file__, "--serve", clock], env=environment, **pipes) as process:

        def ask(*request: int) -> dict[str, Any]:
            assert process.stdin and process.stdout
            print(*request, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask


def figure(value: float | None) -> str:
    return "–" if not value else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


@click.command(help=__doc__)
@click.option("--against", type=click.Path(exists=True, path_type=Path), help="Another checkout's solver/.")
@click.option("--only", default="", metavar="PATTERN", help="Only the cases whose names it is found in.")
@click.option("--first", default=70_000_001, show_default=True, help="The first deal.")
@click.option("--scale", default=1.0, show_default=True, help="A factor for the number of deals.")
@click.option("--rounds", type=click.IntRange(1), default=2, show_default=True)
@click.option("--serve", "clock", hidden=True)
def main(against: Path | None, only: str, first: int, scale: float, rounds: int, clock: str | None) -> None:
    if clock:
        serve(clock == "engines")
        return
    columns = ["Deals", "ms a deal", "In engines", "Positions"] + ["Other, ms", "Times faster"] * bool(
        against
    )
    click.echo(f"| Call | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    with contextlib.ExitStack() as stack:
        askers = [stack.enter_context(server(each, "all")) for each in (HERE, against) if each]
        ask_engines = stack.enter_context(server(HERE, "engines"))
        for place, case in enumerate(CASES):
            if not re.search(only, case.name):
                continue
            size = max(1, round(scale * case.size))
            for ask in askers:
                ask(place, first + size, 1)  # compiles, or loads
            turns = [[ask(place, first, size) for ask in askers] for _ in range(rounds)]
            ours, engines = turns[0][0], ask_engines(place, first, size)
            if error := ours.get("error") or engines.get("error"):
                raise click.ClickException(f"{case.name}: {error}")
            ms = [
                1000 * min(answer.get("seconds", 0) for answer in answers) / size
                for answers in zip(*turns, strict=True)
            ]
            row = [size, ms[0], 1000 * engines["seconds"] / size, ours.get("positions", 0) / size]
            row += [ms[1], ms[1] / ms[0]] if against else []
            click.echo(f"| {case.name} | {' | '.join(map(figure, row))} |")


if __name__ == "__main__":
    main()
