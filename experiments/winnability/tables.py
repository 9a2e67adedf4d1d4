"""Fill the tables of docs/results.md from the studies' summaries."""

import argparse
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import published
from certificates import STUDIED

from klondike import Rules
from klondike.model.vegas import vegas_score

HERE = Path(__file__).parent
Summary = dict[str, Any]
Summaries = dict[str, Summary]
Rows = Iterator[list[object]]
VEGAS_GAMES = {3: "draw 3, three passes", 1: "draw 1, one pass"}


def rate(run: Summary, decimals: int = 3) -> str:
    """The interval's middle and half-width, as the published figures are given."""
    low, high = run["interval"]
    return f"{50 * (low + high):.{decimals}f} ± {50 * (high - low):.{decimals}f}"


def counts(run: Summary) -> str:
    return f"{run['winnable']:,} / {run['unwinnable']:,} / {run['unknown']:,}"


def by_draw(summaries: Summaries, prefix: str = "") -> list[tuple[int, Summary]]:
    return [(draw, summaries[name]) for draw in (3, 1) if (name := f"{prefix}draw-{draw}") in summaries]


def headline(summaries: Summaries) -> Rows:
    yield ["Draw", "Deals", "Winnable, %", "Won / lost / unknown", "Best published, %"]
    for draw, run in by_draw(summaries):
        source, (percent, margin) = published.RECORDS[draw]
        yield [draw, run["deals"], f"**{rate(run)}**", counts(run), f"{percent} ± {margin} ({source})"]


def effort(summaries: Summaries) -> Rows:
    yield ["Draw", "Mean positions", "Hardest deal", "Its verdict", "Its positions"]
    for draw, run in by_draw(summaries):
        hardest = run["hardest"]
        mean = round(run["nodes"] / run["deals"])
        yield [draw, mean, str(hardest["deal"]), hardest["verdict"], hardest["nodes"]]


def same_deals(summaries: Summaries) -> Rows:
    yield ["Draw", "Deals, from 1", "Source", "Their won / unknown", "Our won / unknown", "Consistent"]
    for draw, run in by_draw(summaries):
        for check in run["same_deals"]:
            sides = ["{winnable:,} / {unknown:,}".format(**check[side]) for side in ("published", "measured")]
            yield [draw, check["deals"], check["source"], *sides, "yes" if check["agrees"] else "**no**"]


def draws(summaries: Summaries) -> Rows:
    yield [
        "Draw",
        "Worry back",
        "Winnable, %",
        "Won / lost / unknown",
        "Blake and Gent, %",
        "Intervals overlap",
    ]
    for run in summaries.get("draws", {}).get("runs", []):
        draw, allowed = run["rules"]["draw"], run["rules"]["worry_back"]
        theirs = published.BLAKE_AND_GENT[draw, allowed]
        low, high = run["interval"]
        overlap = 100 * low - theirs.margin <= theirs.percent <= 100 * high + theirs.margin
        yield [
            draw,
            "yes" if allowed else "no",
            rate(run),
            counts(run),
            theirs,
            "yes" if overlap else "**no**",
        ]


def worry_back(summaries: Summaries) -> Rows:
    yield ["Draw", "Gain from worry back, points"]
    for draw, gain in enumerate(summaries.get("draws", {}).get("worry_back", []), 1):
        yield [draw, rate(gain)]


def passes(summaries: Summaries) -> Rows:
    yield ["Draw", "Passes", "Winnable, %", "Won / lost / unknown"]
    for run in summaries.get("passes", {}).get("runs", []):
        draw, limit = run["rules"]["draw"], run["rules"]["passes"]
        if limit:
            yield [draw, f"{limit} (Vegas)" if limit == draw else limit, rate(run, 2), counts(run)]


def consistent(run: Summary) -> str:
    if not run["same_deals"]:
        return "on fewer deals"
    return "yes" if run["same_deals"][0]["agrees"] else "**no**"


def variants(summaries: Summaries) -> Rows:
    ours = ["Winnable, %", "Won / lost / unknown", "Mean positions"]
    yield ["Build", "Spaces", *ours, "Blake and Gent's won / unknown", "Consistent"]
    for run in summaries.get("variants", {}).get("runs", []):
        cell = run["rules"]["build"], run["rules"]["spaces"]
        theirs = "{:,} / {:,}".format(*published.BLAKE_AND_GENT_VARIANTS[cell])
        yield [*cell, rate(run), counts(run), round(run["nodes"] / run["deals"]), theirs, consistent(run)]


def exact_counts(summaries: Summaries) -> Rows:
    yield ["Draw", "Worry back", "Won / lost / unknown", "Published won", "Consistent"]
    for run in summaries.get("exact-counts", {}).get("runs", []):
        draw, allowed = run["rules"]["draw"], run["rules"]["worry_back"]
        theirs = published.EXACT_COUNTS[draw, allowed]
        yield [draw, "yes" if allowed else "no", counts(run), theirs, consistent(run)]


def cards_and_dollars(interval: list[float]) -> tuple[str, str]:
    """From an interval of the mean cards home."""
    low, high = interval
    middle, margin = (low + high) / 2, (high - low) / 2
    dollars = vegas_score(middle)
    return f"{middle:.2f} ± {margin:.2f}", f"{dollars:+.2f} ± {vegas_score(high) - dollars:.2f}"


def vegas(summaries: Summaries) -> Rows:
    yield [
        "Draw",
        "Passes",
        "Deals",
        "Winnable, %",
        "Deals scored",
        "Unproven",
        "Mean cards home",
        "Mean score, $",
    ]
    for run in summaries.get("vegas", {}).get("runs", []):
        score = run["best_score"]
        means = cards_and_dollars(score["interval"])
        rules = run["rules"]["draw"], run["rules"]["passes"]
        yield [*rules, run["deals"], rate(run, 2), score["deals"], score["unproven"], *means]


def fair_vegas(summaries: Summaries) -> Rows:
    """The fair players' study is in experiments/players. Each game's last row is the ceiling from here."""
    yield ["Game", "Player", "Deals", "Cards home", "Dollars a game", "Won, %"]
    played = json.loads((HERE.parent / "players" / "results" / "vegas.json").read_bytes())["rows"]
    for run in summaries.get("vegas", {}).get("runs", []):
        draw, score = run["rules"]["draw"], run["best_score"]
        game = VEGAS_GAMES[draw]
        for row in (row for row in played if row["draw"] == draw):
            means = cards_and_dollars(row["mean_home_interval"])
            yield [game, f"`{row['player']}`", row["deals"], *means, f"{100 * row['rate']:.1f}"]
            game = ""
        means = cards_and_dollars(score["interval"])
        yield ["", "every card known", score["deals"], *means, f"{100 * run['rate']:.1f}"]


def no_move(summaries: Summaries) -> Rows:
    yield [
        "Deals",
        "With no move",
        "Share, %",
        "Expected",
        "Standard deviations apart",
        "Checked on the rules",
    ]
    if found := summaries.get("no-move"):
        share, apart = (
            f"{100 * found['no_move'] / found['deals']:.4f}",
            f"{found['standard_deviations']:+.2f}",
        )
        expected = round(found["expected"])
        yield [found["deals"], found["no_move"], share, expected, apart, found["checked_on_rules_model"]]


def audits(summaries: Summaries) -> Rows:
    yield ["Draw", "Wins replayed", "Agreed", "Left undecided", "Disagreed"]
    for draw, audit in by_draw(summaries, "audit-"):
        wins = audit["wins"]
        yield [draw, wins["deals"], wins["agreed"], wins["undecided"], len(wins["disagreed"])]


def loss_studies(summaries: Summaries, study: str = "certificates") -> list[Summary]:
    names = (f"{study}-{name}" for name in STUDIED)
    return [summaries[name] for name in names if name in summaries]


def certificates(summaries: Summaries) -> Rows:
    yield ["Rules", "Up to deal", "Lost", "Certified", "Claims", "Largest, kB", "Writing, s", "Checking, s"]
    for run in loss_studies(summaries):
        claims, writing, checking = (
            " / ".join(f"{value:,.{digits}f}" for value in run[name].values())
            for name, digits in (("claims", 0), ("write_seconds", 2), ("check_seconds", 3))
        )
        counted = run["last_deal"], run["lost"], run["certified"]
        yield [
            str(Rules(**run["rules"])),
            *counted,
            claims,
            round(run["bytes"]["max"] / 1000),
            writing,
            checking,
        ]


def large_proofs(summaries: Summaries) -> Rows:
    yield ["Rules", "Deals, with their claims"]
    for run in loss_studies(summaries):
        named = [f"{deal} ({claims:,})" for deal, claims in run["large"].items()]
        named += [f"**{deal}** (no proof in {n:,} positions)" for deal, n in run["not_certified"].items()]
        if named:
            yield [str(Rules(**run["rules"])), ", ".join(named)]


def reasons(summaries: Summaries) -> Rows:
    yield ["Rules", "Lost", "With a card that never moves", "Share, %", "Seconds"]
    for run in loss_studies(summaries, "reasons"):
        seconds = " / ".join(f"{value:.3f}" for value in run["seconds"].values())
        share = f"{100 * run['never_moved'] / run['lost']:.1f}"
        yield [str(Rules(**run["rules"])), run["lost"], run["never_moved"], share, seconds]


TABLES = {
    table.__name__: table
    for table in (
        headline,
        effort,
        same_deals,
        draws,
        worry_back,
        passes,
        variants,
        exact_counts,
        vegas,
        fair_vegas,
        no_move,
        audits,
        certificates,
        large_proofs,
        reasons,
    )
}
FIGURES = {
    "effort": {"draw-3": "Convergence and effort at draw 3", "draw-1": "Convergence and effort at draw 1"},
    "worry_back": {"draws": "Win rate by draw, and the gain from worry back"},
    "passes": {"passes": "Win rate by number of passes"},
    "vegas": {"vegas": "The most cards that can go home in lost Vegas deals"},
    "no_move": {"no-move": "The share of deals with no move, converging on the exact value"},
}


def section(name: str, summaries: Summaries, figure_folder: str) -> str:
    header, *rows = TABLES[name](summaries)
    if not rows:
        return "Not measured."
    lines = [
        "| " + " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row) + " |"
        for row in (header, ["---"] * len(header), *rows)
    ]
    for figure, caption in FIGURES.get(name, {}).items():
        if figure in summaries:
            lines += ["", f"![{caption}]({figure_folder}/{figure}.png)"]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=HERE / "results", help="where the summaries are")
    parser.add_argument("--page", type=Path, default=HERE.parents[1] / "docs" / "results.md")
    options = parser.parse_args()
    summaries = {path.stem: json.loads(path.read_bytes()) for path in options.results.glob("*.json")}
    folder = Path(os.path.relpath(options.results, options.page.parent)).as_posix()
    page = re.sub(
        r"<!-- table: (\w+) -->.*?<!-- end -->",
        lambda found: f"<!-- table: {found[1]} -->\n\n{section(found[1], summaries, folder)}\n\n<!-- end -->",
        options.page.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )
    options.page.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
