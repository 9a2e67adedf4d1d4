"""Write and check certificates: for each lost deal at draws 3 and 1, and for 100 under each other rule."""

import argparse
import itertools
import logging
import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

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


def lost_deals(rules: Rules, last: int) -> Iterator[tuple[int, int]]:
    """Each lost deal up to ``last``, with the positions that its verdict takes."""
    first = 1
    while first <= last:
        run = klondike.run_batch(range(first, min(last, 2 * first + 100) + 1), rules, jobs=1)
        assert not run.unknown
        outcomes = zip(run.deals, run.verdicts, run.nodes.tolist(), strict=True)
        yield from ((int(deal), nodes) for deal, verdict, nodes in outcomes if verdict == "unwinnable")
        first = run.deals[-1] + 1


def certify(rules: Rules, deals: list[tuple[int, int]], max_nodes: int | None) -> dict[str, Any]:
    """``max_nodes`` limits the search for each certificate, and so its number of claims."""
    rows, too_large = [], []
    for deal, verdict_nodes in deals:
        board, limit = klondike.deal(deal, rules), max_nodes and verdict_nodes + max_nodes
        started = time.process_time()
        text = klondike.solve(board, verdict_only=True, certificate=True, max_nodes=limit).certificate
        written = time.process_time()
        if written - started > 10:
            logging.info(f"Deal {deal} took {written - started:.0f} s.")
        if text:
            claims = klondike.check_certificate(board, text)
            rows.append((claims, len(text), written - started, time.process_time() - written))
        else:
            too_large.append(deal)
    measures = zip(
        ("claims", "bytes", "write_seconds", "check_seconds"), zip(*rows, strict=True), strict=True
    )
    return {
        "rules": rules.to_json(),
        "last_deal": deals[-1][0],
        "lost": len(deals),
        "certified": len(rows),
        "max_nodes": max_nodes,
        "not_certified": too_large,
        **{name: spread(values) for name, values in measures},
    }


def spread(values: tuple[float, ...]) -> dict[str, float]:
    ways = {"median": statistics.median, "mean": statistics.fmean, "max": max}
    return {name: round(way(values), 4) for name, way in ways.items()}


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    every = EVERY_LOSS | FIRST_LOSSES
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--only", nargs="+", choices=every, default=list(every), help="which rules")
    parser.add_argument("--deals", type=int, default=10_000, help="how many deals at draws 3 and 1")
    parser.add_argument("--losses", type=int, default=100, help="how many lost deals under other rules")
    parser.add_argument("--max-nodes", type=int, default=20_000, help="positions for each of those proofs")
    parser.add_argument("--results", type=Path, default=study.HERE / "results", help="for summaries")
    options = parser.parse_args()
    for name in options.only:
        rules = every[name]
        if name in EVERY_LOSS:
            summary = certify(rules, list(lost_deals(rules, options.deals)), None)
        else:
            first = list(itertools.islice(lost_deals(rules, 10**9), options.losses))
            summary = certify(rules, first, options.max_nodes)
        logging.info(f"{rules}: {summary['certified']:,} of {summary['lost']:,} certified")
        study.write(options, f"certificates-{name}", summary)


if __name__ == "__main__":
    main()
