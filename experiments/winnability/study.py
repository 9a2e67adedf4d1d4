"""What the winnability studies share: their options, their databases, and how results are written."""

import argparse
import json
import logging
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import published
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import klondike

HERE = Path(__file__).parent
SWEEPS = (2_000_000, 50_000_000, 1_000_000_000)  # positions a deal
CELL_DEALS = 1_100_000  # Blake and Gent's million, and enough more for a narrower interval than theirs


def option_parser(description: str | None, deals: int | None) -> argparse.ArgumentParser:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--deals", type=int, default=deals, help="how many deals, from 1")
    parser.add_argument("--jobs", type=int, help="how many workers; without it, one a core")
    parser.add_argument("--databases", type=Path, default=HERE.parent / "databases", help="for stored deals")
    parser.add_argument("--results", type=Path, default=HERE / "results", help="for summaries and figures")
    parser.add_argument(
        "--max-nodes", type=int, default=SWEEPS[-1], help="positions a deal in the last sweep"
    )
    parser.add_argument("--memory", type=int, default=4096, help="MB a worker")
    return parser


def batch(
    options: argparse.Namespace, deals: Sequence[int], rules: klondike.Rules, db: str, **settings: Any
) -> klondike.Run:
    options.databases.mkdir(parents=True, exist_ok=True)
    path = options.databases / f"{db}.db"
    try:
        run = klondike.run_batch(
            deals, rules, db=path, jobs=options.jobs, memory=options.memory, progress=True, **settings
        )
    except klondike.KlondikeError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted. The same command resumes the study.")
    counts = f"{run.won:,} won, {run.lost:,} lost, {run.unknown:,} unknown"
    logging.info(f"{rules}, within {settings['max_nodes']:,} positions: {counts}")
    return run


def database_of(rules: klondike.Rules) -> str:
    is_standard = (rules.build, rules.spaces) == ("alternate", "kings")
    return f"draw-{rules.draw}" if is_standard else "variants"


def sweeps(
    options: argparse.Namespace, deals: int, variants: Sequence[klondike.Rules], **settings: Any
) -> Iterator[list[klondike.Run]]:
    """The runs after each sweep. A sweep has a higher limit than the last, and retries only unknown deals.

    Studies share a database for each draw, so none solves a deal that another has decided.
    """
    for max_nodes in [*(limit for limit in SWEEPS if limit < options.max_nodes), options.max_nodes]:
        runs = [
            batch(options, range(1, deals + 1), rules, database_of(rules), max_nodes=max_nodes, **settings)
            for rules in variants
        ]
        yield runs
        if not any(run.unknown or (run.best_score and (run.home < run.home_bound).any()) for run in runs):
            return


def summary_of(run: klondike.Run) -> dict[str, Any]:
    """Only what every version of the search agrees on, since a study may be resumed with a newer one."""
    return {
        "rules": run.rules.to_json(),
        "deals": len(run.deals),
        "winnable": run.won,
        "unwinnable": run.lost,
        "unknown": run.unknown,
        "rate": run.rate,
        "interval": run.interval,
    }


def compare(run: klondike.Run, source: str, deals: int, their_won: int, their_unknown: int) -> dict[str, Any]:
    """Two counts of the same deals agree if the unknown deals of either can make up the difference."""
    won, unknown = (int((run.verdicts[:deals] == name).sum()) for name in ("winnable", "unknown"))
    return {
        "source": source,
        "deals": deals,
        "published": {"winnable": their_won, "unknown": their_unknown},
        "measured": {"winnable": won, "unknown": unknown},
        "agrees": won <= their_won + their_unknown and their_won <= won + unknown,
    }


def require_agreement(checks: Sequence[dict[str, Any]]) -> None:
    if wrong := [check for check in checks if not check["agrees"]]:
        sys.exit(f"The counts disagree with the published ones: {wrong}")


def beside_published(
    run: klondike.Run,
    source: str,
    their_won: int,
    their_unknown: int,
    deals: int = published.BLAKE_AND_GENT_DEALS,
) -> dict[str, Any]:
    """A run's summary, with a comparison if it has all the deals that were published."""
    checks = [compare(run, source, deals, their_won, their_unknown)] if len(run.deals) >= deals else []
    return summary_of(run) | {"same_deals": checks}


def new_figure(panels: int) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(1 + 5 * panels, 4), layout="constrained")
    axes = list(figure.subplots(1, panels, squeeze=False)[0])
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(axis="y", alpha=0.25)
        panel.set_axisbelow(True)
    return figure, axes


def error_bars(estimates: Sequence[tuple[float, Sequence[float]]]) -> dict[str, list[Any]]:
    """Shares and their intervals, as the percentages that ``errorbar`` takes."""
    below = [100 * max(0, share - low) for share, (low, _) in estimates]
    above = [100 * max(0, high - share) for share, (_, high) in estimates]
    return {"y": [100 * share for share, _ in estimates], "yerr": [below, above]}


def write(
    options: argparse.Namespace, name: str, summary: dict[str, Any], figure: Figure | None = None
) -> None:
    options.results.mkdir(parents=True, exist_ok=True)
    text = json.dumps({"version": klondike.__version__, **summary}, indent=1)
    (options.results / f"{name}.json").write_text(text + "\n", encoding="utf-8")
    if figure:
        figure.savefig(options.results / f"{name}.png", dpi=130)
