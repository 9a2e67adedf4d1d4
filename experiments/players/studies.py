"""The studies of fair play. Each writes a summary to ``results/``, and prints its table."""

import json
import logging
import os
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np
from matplotlib.figure import Figure

import klondike
from klondike.batch.results.intervals import joint_counts, paired_difference
from klondike.model.cards import DECK
from klondike.model.verdict import LOST, WON
from klondike.players import PLAYERS_VERSION, TIPS
from klondike.players.expert.engine import PLAYING, Expert

HERE = Path(__file__).parent
DRAWS = (3, 1)
VEGAS_PASSES = {3: 3, 1: 1}  # by draw
STAKE, DOLLARS_PER_CARD = 52, 5
LEVELS = {"random": "Random", "tips": "Tips", "expert": "Expert", None: "Every card known"}
LESSER_URGENCIES = (1.0, 4e-2, 1e-2)  # in place of the expert's ``min_urgency``; 1 allows no lookahead
BLOCK = 1_000  # deals that are stored together
MAX_POSITIONS = 200_000_000  # for the solver, a deal


def measure(
    player: str | None, draw: int, deals: int, jobs: int | None, is_vegas: bool = False
) -> klondike.Run:
    """Deals are stored as they finish, so an interrupted study resumes."""
    databases = HERE.parent / "databases"
    databases.mkdir(exist_ok=True)
    try:
        return klondike.run_batch(
            range(1, deals + 1),
            klondike.Rules(draw=draw, passes=VEGAS_PASSES[draw] if is_vegas else None),
            best_score=is_vegas,
            player=player,
            max_nodes=None if player else MAX_POSITIONS,
            jobs=jobs,
            db=databases / "players.db",
            progress=True,
        )
    except klondike.KlondikeError as error:
        raise click.ClickException(str(error)) from error


def summary_of(run: klondike.Run) -> dict[str, Any]:
    return {
        "deals": len(run.deals),
        "won": run.won,
        "unknown": run.unknown,
        "rate": run.rate,
        "interval": run.interval,
        "nodes": int(run.nodes.sum()),
        "seconds": round(float(run.seconds.sum()), 2),
        "longest_seconds": round(float(run.seconds.max()), 3),
        **(
            {"mean_home": run.mean_home, "mean_home_interval": run.mean_home_interval}
            if run.best_score
            else {}
        ),
    }


def draw_bars(
    figure: Figure, labels: list[str], estimates: dict[int, list[tuple]], axis_label: str, scale: int = 100
) -> None:
    """A panel for each draw, with a bar for each share and its interval."""
    panels = figure.subplots(1, len(DRAWS), sharex=True, sharey=True)
    for panel, draw in zip(panels, DRAWS, strict=True):
        shares = [scale * share for share, _ in estimates[draw]]
        below = [scale * max(0, share - low) for share, (low, _) in estimates[draw]]
        above = [scale * max(0, high - share) for share, (_, high) in estimates[draw]]
        colours = ["tab:blue" if share >= 0 else "tab:red" for share in shares]
        bars = panel.barh(labels, shares, xerr=[below, above], color=colours)
        panel.bar_label(bars, fmt="%.2f", padding=4)
        panel.axvline(0, color="black", linewidth=0.8)
        panel.spines[["top", "right", "left"]].set_visible(False)
        panel.tick_params(left=False)
        panel.margins(x=0.2)
        panel.set(title=f"Draw {draw}", xlabel=axis_label)
    panels[0].invert_yaxis()


def write(name: str, rows: list[dict[str, Any]], figure: Figure | None = None) -> None:
    results = HERE / "results"
    results.mkdir(exist_ok=True)
    summary = {"version": klondike.__version__, "players_version": PLAYERS_VERSION, "rows": rows}
    (results / f"{name}.json").write_text(json.dumps(summary, indent=1) + "\n", encoding="utf-8")
    if figure:
        figure.savefig(results / f"{name}.png", dpi=120)


def print_row(label: str, estimates: list[tuple], sign: str = "", scale: int = 100) -> None:
    cells = [
        f"{scale * share:{sign}.2f} ± {scale * (high - low) / 2:.2f}" for share, (low, high) in estimates
    ]
    click.echo(f"| {' | '.join([label, *cells])} |")


@click.group(help=__doc__)
def studies() -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")


jobs_option = click.option("--jobs", type=int, help="Workers; without it, one a core.")


@studies.command()
@click.option("--deals", default=20_000, show_default=True)
@jobs_option
def skill(deals: int, jobs: int | None) -> None:
    """From random play, through the tips and the expert, to every card known, on the same deals."""
    runs = {draw: {player: measure(player, draw, deals, jobs) for player in LEVELS} for draw in DRAWS}
    for draw, by_player in runs.items():
        unwinnable = by_player[None].verdicts == "unwinnable"
        if any((unwinnable & (run.verdicts == "won")).any() for run in by_player.values()):
            raise click.ClickException(f"at draw {draw}, a player won an unwinnable deal")
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    figure.suptitle(f"Games won of deals 1 to {deals:,}, with 95% intervals")
    estimates = {draw: [(run.rate, run.interval) for run in runs[draw].values()] for draw in DRAWS}
    draw_bars(figure, list(LEVELS.values()), estimates, "Won, %")
    rows = [
        {"draw": draw, "player": player, **summary_of(run)}
        for draw in DRAWS
        for player, run in runs[draw].items()
    ]
    write("skill", rows, figure)
    for place, label in enumerate(LEVELS.values()):
        print_row(label, [estimates[draw][place] for draw in DRAWS])


def play_block(draw: int, urgency: float, deals: range) -> dict[str, np.ndarray]:
    """Which ``deals`` the expert wins with less lookahead, and its positions and seconds of CPU in all."""
    name = f"expert-{PLAYERS_VERSION}-{draw}-{urgency}-{deals.start}-{deals.stop}.npz"
    if not (path := HERE.parent / "databases" / name).exists():
        expert = Expert(klondike.Rules(draw=draw), False, PLAYING._replace(min_urgency=urgency))
        expert.load()
        started = time.thread_time()
        home, nodes = expert.play_all(klondike.decks(deals))
        np.savez(path, won=home == len(DECK), nodes=nodes.sum(), seconds=time.thread_time() - started)
    with np.load(path) as stored:
        return dict(stored)


@studies.command()
@click.option("--deals", default=20_000, show_default=True)
@jobs_option
def lookahead(deals: int, jobs: int | None) -> None:
    """The expert's win rate against its time, from the network alone up to its own settings."""
    rows, blocks = [], [range(first, min(first + BLOCK, deals + 1)) for first in range(1, deals + 1, BLOCK)]
    for draw in DRAWS:
        full = measure("expert", draw, deals, jobs)
        for urgency in LESSER_URGENCIES:
            with ThreadPoolExecutor(jobs or os.cpu_count()) as pool:
                played = list(pool.map(partial(play_block, draw, urgency), blocks))
            won = np.concatenate([block["won"] for block in played])
            gap, interval = paired_difference(
                joint_counts(*np.where([won, full.verdicts == "won"], WON, LOST))
            )
            row = {"draw": draw, "min_urgency": urgency, "deals": deals, "rate": won.mean()}
            row |= {key: round(sum(block[key].item() for block in played), 2) for key in ("nodes", "seconds")}
            rows.append(row | {"gap": gap, "gap_interval": interval})
        rows.append({"draw": draw, "min_urgency": PLAYING.min_urgency, **summary_of(full)})
    write("lookahead", rows)
    for row in rows:
        click.echo(f"| {row['draw']} | {1000 * row['seconds'] / deals:.1f} ms | {100 * row['rate']:.2f} |")


@studies.command()
@click.option("--deals", default=200_000, show_default=True)
@click.option("--vegas", "is_vegas", is_flag=True, help="In dollars a game, under the pass limits of Vegas.")
@jobs_option
def tips(deals: int, is_vegas: bool, jobs: int | None) -> None:
    """What each tip is worth: the result with all nine, less that without it, on the same deals."""
    rows, worths = [], {draw: [] for draw in DRAWS}
    for draw in DRAWS:
        with_all = measure("tips", draw, deals, jobs, is_vegas)
        rows.append({"draw": draw, "player": "tips", **summary_of(with_all)})
        for tip in TIPS:
            without = measure(f"tips-{tip}", draw, deals, jobs, is_vegas)
            worth, interval = with_all.home_difference(without) if is_vegas else with_all.difference(without)
            worths[draw].append((worth, interval))
            paired = {"worth": worth, "worth_interval": interval}
            rows.append({"draw": draw, "player": f"tips-{tip}", **summary_of(without), **paired})
    labels = [f"{tip}. {words}" for tip, words in TIPS.items()]
    figure = Figure(figsize=(13, 4.2), layout="constrained")
    figure.suptitle(f"What each tip is worth beside the other eight: {deals:,} deals, paired 95% intervals")
    unit, scale = ("Dollars a game in Vegas", DOLLARS_PER_CARD) if is_vegas else ("Points of win rate", 100)
    draw_bars(figure, labels, worths, unit, scale)
    write("vegas-tips" if is_vegas else "tips", rows, figure)
    for place, label in enumerate(labels):
        print_row(label, [worths[draw][place] for draw in DRAWS], "+", scale)


@studies.command()
@click.option("--deals", default=100_000, show_default=True, help="For random and tips.")
@click.option("--expert-deals", type=(int, int), default=(10_000, 40_000), help="At draw 3, and at draw 1.")
@jobs_option
def vegas(deals: int, expert_deals: tuple[int, int], jobs: int | None) -> None:
    """Each player's cards home, dollars a game and wins, under the pass limits of Vegas."""
    players = [player for player in LEVELS if player]
    rows, dollars = [], {draw: [] for draw in DRAWS}
    for draw, for_expert in zip(DRAWS, expert_deals, strict=True):
        for player in players:
            run = measure(player, draw, for_expert if player == "expert" else deals, jobs, is_vegas=True)
            rows.append({"draw": draw, "player": player, **summary_of(run)})
            mean, low, high = (
                DOLLARS_PER_CARD * home - STAKE for home in (run.mean_home, *run.mean_home_interval)
            )
            dollars[draw].append((mean, (low, high)))
            cards = f"{run.mean_home:.2f} ± {(high - low) / 2 / DOLLARS_PER_CARD:.2f}"
            cells = (
                f"{len(run.deals):,} | {cards} | {mean:+.2f} ± {(high - low) / 2:.2f} | {100 * run.rate:.1f}"
            )
            click.echo(f"| {draw} | `{player}` | {cells} |")
    figure = Figure(figsize=(10, 2.8), layout="constrained")
    figure.suptitle("Vegas without peeking, with 95% intervals")
    draw_bars(figure, [LEVELS[player] for player in players], dollars, "Dollars a game", 1)
    write("vegas", rows, figure)


if __name__ == "__main__":
    studies()
