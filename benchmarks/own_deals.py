"""What own deals and an own player cost in a batch, beside numbered deals. Times are CPU seconds."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

import klondike


def write_digits(path: Path, decks: np.ndarray) -> None:
    names = np.array([f"{code // 4 + 1:02}{code % 4 + 1}" for code in range(52)], "S3")
    with path.open("wb") as file:
        file.writelines(names[deck].tobytes() + b"\n" for deck in decks)


def write_table(path: Path, list_of_decks: Path) -> None:
    rows = (f"game {row},{deck},3\n" for row, deck in enumerate(list_of_decks.read_text().split()))
    path.write_text("name,deck,draw\n" + "".join(rows))


def timed(deals: object, **options: object) -> tuple[float, klondike.Run]:
    start = time.process_time()
    run = klondike.run_batch(deals, jobs=1, **options)
    return time.process_time() - start, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=100_000)
    numbers = range(1, parser.parse_args().deals + 1)
    timed([1])  # loads the kernels
    with tempfile.TemporaryDirectory() as folder:
        decks, file = klondike.decks(numbers), Path(folder, "decks.txt")
        write_digits(file, decks)
        write_table(table := Path(folder, "decks.csv"), file)
        forms = {"numbers": numbers, "array": decks, "file": file, "table": table}
        runs = {name: timed(deals) for name, deals in forms.items()}
    for name, (seconds, run) in runs.items():
        ratio = seconds / runs["numbers"][0]
        print(f"{name:8}{seconds:6.1f} s, {ratio:.2f} times, {run.nodes.sum():,} positions")
    seconds, run = timed(range(1, 1001), player=lambda view: view.legal_moves()[0])
    print(f"1,000 games of the first legal move: {seconds:.1f} s, {run.nodes.sum():,} moves")


if __name__ == "__main__":
    main()
