"""Write and check certificates: for each lost deal at draws 3 and 1, and for 100 under each other rule."""

import argparse
import itertools
import json
import logging
import statistics
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import study

import klondike
from klondike import Rules

EVERY_LOSS = {"draw-3": Rules(), "draw-1": Rules(draw=1)}
FIRST_LOSSES = {
    "any-suit": Rules(build="any-suit"),
    "same-suit": Rules(build="same-suit"),
    "spaces-any": Rules(spaces="any"),
    "spaces-none": Rules(spaces="none"),
    "vegas-3": Rules(passes=3),
    "vegas-1": Rules(draw=1, passes=1),
}
STUDIED = EVERY_LOSS | FIRST_LOSSES
FIRST_SWEEP = 10_000  # positions a proof
LARGE = 10_000  # a deal is named if its proof has more claims


class Attempt(NamedTuple):
    """A search for a proof, within ``max_nodes`` positions. It has no claims if it found none."""

    deal: int
    max_nodes: int
    claims: int = 0
    bytes: int = 0
    write_seconds: float = 0
    check_seconds: float = 0


def lost_deals(rules: Rules, last: int) -> Iterator[tuple[int, int]]:
    """Each lost deal up to ``last``, with the positions that its verdict takes."""
    first = 1
    while first <= last:
        run = klondike.run_batch(range(first, min(last, 2 * first + 100) + 1), rules, jobs=1)
        assert not run.unknown
        outcomes = zip(run.deals, run.verdicts, run.nodes.tolist(), strict=True)
        yield from ((int(deal), nodes) for deal, verdict, nodes in outcomes if verdict == "unwinnable")
        first = run.deals[-1] + 1


def losses(name: str, options: argparse.Namespace) -> list[tuple[int, int]]:
    if name in EVERY_LOSS:
        return list(lost_deals(STUDIED[name], options.deals))
    return list(itertools.islice(lost_deals(STUDIED[name], 10**9), options.losses))


def attempt(rules: Rules, deal: int, verdict_nodes: int, max_nodes: int) -> Attempt:
    board, started = klondike.deal(deal, rules), time.process_time()
    result = klondike.solve(board, verdict_only=True, certificate=True, max_nodes=verdict_nodes + max_nodes)
    written = time.process_time()
    if not (text := result.certificate):
        logging.info(f"Deal {deal} has no proof within {max_nodes:,} positions ({result.limit}).")
        return Attempt(deal, max_nodes)
    claims = klondike.check_certificate(board, text)
    return Attempt(deal, max_nodes, claims, len(text), written - started, time.process_time() - written)


def sweep(rules: Rules, deals: list[tuple[int, int]], max_nodes: int, journal: Path) -> list[Attempt]:
    """Each deal's last attempt. One that the ``journal`` has proven, or failed at this limit, is skipped."""
    with journal.open("ab+") as file:
        file.seek(0)
        whole_lines = [line for line in file if line.endswith(b"\n")]
        file.truncate(sum(map(len, whole_lines)))  # a stop may have torn the last
        last = {made.deal: made for made in (Attempt(**json.loads(line)) for line in whole_lines)}
        for deal, verdict_nodes in deals:
            if deal not in last or (not last[deal].claims and last[deal].max_nodes < max_nodes):
                last[deal] = attempt(rules, deal, verdict_nodes, max_nodes)
                file.write(f"{json.dumps(last[deal]._asdict())}\n".encode())
                file.flush()
    return [last[deal] for deal, _ in deals]


def summary_of(rules: Rules, attempts: list[Attempt]) -> dict[str, Any]:
    proofs = [made for made in attempts if made.claims]
    measures = ("claims", "bytes", "write_seconds", "check_seconds")
    return {
        "rules": rules.to_json(),
        "last_deal": attempts[-1].deal if attempts else 0,
        "lost": len(attempts),
        "certified": len(proofs),
        "not_certified": {made.deal: made.max_nodes for made in attempts if not made.claims},
        "large": {made.deal: made.claims for made in proofs if made.claims > LARGE},
        **{name: spread([getattr(made, name) for made in proofs]) for name in measures},
    }


def spread(values: Sequence[float]) -> dict[str, float]:
    ways = {"median": statistics.median, "mean": statistics.fmean, "max": max}
    return {name: round(way(values), 4) for name, way in ways.items() if values}


def option_parser(description: str | None) -> argparse.ArgumentParser:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--only", nargs="+", choices=STUDIED, default=list(STUDIED), help="which rules")
    parser.add_argument("--deals", type=int, default=10_000, help="how many deals at draws 3 and 1")
    parser.add_argument("--losses", type=int, default=100, help="how many lost deals under other rules")
    parser.add_argument("--results", type=Path, default=study.HERE / "results", help="for summaries")
    return parser


def main() -> None:
    parser = option_parser(__doc__)
    parser.add_argument("--max-nodes", type=int, default=500_000, help="positions a proof in the last sweep")
    parser.add_argument("--databases", type=Path, default=study.HERE.parent / "databases", help="to resume")
    options = parser.parse_args()
    options.databases.mkdir(parents=True, exist_ok=True)
    try:
        lost = {name: losses(name, options) for name in options.only}
        for max_nodes in sorted({min(FIRST_SWEEP, options.max_nodes), options.max_nodes}):
            for name, deals in lost.items():
                rules, journal = STUDIED[name], options.databases / f"certificates-{name}.jsonl"
                summary = summary_of(rules, sweep(rules, deals, max_nodes, journal))
                logging.info(f"{rules}: {summary['certified']:,} of {summary['lost']:,} certified")
                study.write(options, f"certificates-{name}", summary)
    except KeyboardInterrupt:
        sys.exit("Interrupted. The same command resumes the study.")


if __name__ == "__main__":
    main()
