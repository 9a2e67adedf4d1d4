"""Fill the tables of docs/results.md and results/tables.md from the studies' summaries.

A page asks for a table by its function's name, between `<!-- table: NAME -->` and `<!-- end -->`.
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import published
from certificates import STUDIED

from klondike import Rules
from klondike.model.rates import rate_interval
from klondike.model.vegas import vegas_score
from klondike.players import TIPS

HERE = Path(__file__).parent
PAGE = HERE.parents[1] / "docs" / "results.md"
FAIR_PLAY = HERE.parent / "players" / "results"
Summary = dict[str, Any]
Summaries = dict[str, Summary]
Rows = Iterator[list[object]]
VEGAS_GAMES = {3: "draw 3, three passes", 1: "draw 1, one pass"}


def rate(run: Summary, decimals: int = 3) -> str:
    """The interval's middle and half-width, as the published figures are given."""
    low, high = run["interval"]
    return f"{50 * (low + high):.{decimals}f} ± {50 * (high - low):.{decimals}f}"


def with_margin(estimate: float, interval: list[float], scale: float, sign: str = "") -> str:
    low, high = interval
    return f"{scale * estimate:{sign}.2f} ± {scale * (high - low) / 2:.2f}"


def counts(run: Summary) -> str:
    return f"{run['winnable']:,} / {run['unwinnable']:,} / {run['unknown']:,}"


def runs_of(summaries: Summaries, study: str) -> list[Summary]:
    return summaries.get(study, {}).get("runs", [])


def by_draw(summaries: Summaries, prefix: str = "") -> list[tuple[int, Summary]]:
    return [(draw, summaries[name]) for draw in (3, 1) if (name := f"{prefix}draw-{draw}") in summaries]


def headline(summaries: Summaries) -> Rows:
    yield ["Draw", "Deals", "Winnable, %", "Won / lost / unknown", "Best published, %"]
    for draw, run in by_draw(summaries):
        source, (percent, margin) = published.RECORDS[draw]
        yield [draw, run["deals"], f"**{rate(run)}**", counts(run), f"{percent} ± {margin} ({source})"]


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
    for run in runs_of(summaries, "draws"):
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
    """The Vegas games have a study of their own, on more deals."""
    yield ["Draw", "Passes", "Winnable, %", "Won / lost / unknown"]
    vegas_runs = {Rules(**run["rules"]): run for run in runs_of(summaries, "vegas")}
    for run in runs_of(summaries, "passes"):
        rules = Rules(**run["rules"])
        if rules.passes:
            largest = max(run, vegas_runs.get(rules, run), key=lambda run: run["deals"])
            label = f"{rules.passes} (Vegas)" if rules in vegas_runs else rules.passes
            yield [rules.draw, label, rate(largest, 2), counts(largest)]


BESIDE_PUBLISHED = [
    "Winnable, %",
    "Won / lost / unknown",
    "Published, %",
    "Won / unknown on their deals",
    "Theirs",
]


def beside_published(run: Summary) -> list[object]:
    """Their interval is made from their counts, as ours is."""
    if not run["same_deals"]:
        return [rate(run), counts(run), "", "on fewer deals", ""]
    [check] = run["same_deals"]
    won, unknown = check["published"]["winnable"], check["published"]["unknown"]
    theirs = {"interval": rate_interval(won, unknown, check["deals"])}
    sides = ["{winnable:,} / {unknown:,}".format(**check[side]) for side in ("measured", "published")]
    return [
        rate(run),
        counts(run),
        rate(theirs),
        sides[0] + ("" if check["agrees"] else " **(differs)**"),
        sides[1],
    ]


def variants(summaries: Summaries) -> Rows:
    yield ["Build", "Spaces", "Winnable, %"]
    for run in runs_of(summaries, "variants"):
        if Rules(**run["rules"]) != Rules():  # the headline has that rate
            yield [run["rules"]["build"], run["rules"]["spaces"], rate(run)]


def variant_counts(summaries: Summaries) -> Rows:
    yield ["Build", "Spaces", *BESIDE_PUBLISHED]
    for run in runs_of(summaries, "variants"):
        yield [run["rules"]["build"], run["rules"]["spaces"], *beside_published(run)]


def exact_counts(summaries: Summaries) -> Rows:
    yield ["Draw", "Worry back", *BESIDE_PUBLISHED]
    for run in runs_of(summaries, "exact-counts"):
        yield [run["rules"]["draw"], "yes" if run["rules"]["worry_back"] else "no", *beside_published(run)]


def trigon(summaries: Summaries) -> Rows:
    yield BESIDE_PUBLISHED
    yield from map(beside_published, runs_of(summaries, "trigon"))


def cards_and_dollars(interval: list[float]) -> tuple[str, str]:
    """From an interval of the mean cards home."""
    low, high = interval
    middle, margin = (low + high) / 2, (high - low) / 2
    dollars = vegas_score(middle)
    return f"{middle:.2f} ± {margin:.2f}", f"{dollars:+.2f} ± {vegas_score(high) - dollars:.2f}"


def fair_play(study: str) -> dict[tuple[int, str | None], Summary]:
    """A study of experiments/players, by draw and player."""
    rows = json.loads((FAIR_PLAY / f"{study}.json").read_bytes())["rows"]
    return {(row["draw"], row["player"]): row for row in rows}


def skill(_: Summaries) -> Rows:
    played = fair_play("skill")
    yield [f"Player, on deals 1 to {played[3, 'expert']['deals']:,}", "Draw 3, %", "Draw 1, %"]
    for player in ("random", "tips", "expert"):
        runs = played[3, player], played[1, player]
        yield [f"`{player}`", *(with_margin(run["rate"], run["interval"], 100) for run in runs)]


def lookahead(_: Summaries) -> Rows:
    rows = json.loads((FAIR_PLAY / "lookahead.json").read_bytes())["rows"]
    yield ["Draw", "ms a game", "Positions", "Won, %", "Against the `expert`, points"]
    for row in rows:
        gap = with_margin(row["gap"], row["gap_interval"], 100, "+") if "gap" in row else "itself"
        cost = f"{1000 * row['seconds'] / row['deals']:.3g}", int(round(row["nodes"] / row["deals"], -2))
        yield [row["draw"], *cost, f"{100 * row['rate']:.2f}", gap]


def tips(_: Summaries) -> Rows:
    yield ["Tip", "Draw 3, points", "Draw 1, points", "Vegas draw 3, $", "Vegas draw 1, $"]
    studies = (fair_play("tips"), 100), (fair_play("vegas-tips"), vegas_score(1) - vegas_score(0))
    for tip, words in TIPS.items():
        runs = [(played[draw, f"tips-{tip}"], scale) for played, scale in studies for draw in (3, 1)]
        worths = [with_margin(run["worth"], run["worth_interval"], scale, "+") for run, scale in runs]
        yield [f"{tip}. {words}", *worths]


def vegas(summaries: Summaries) -> Rows:
    yield ["Game", "Player", "Deals", "Cards home", "Dollars a game", "Won, %"]
    for run in runs_of(summaries, "vegas"):
        draw, best = run["rules"]["draw"], run["best_score"]
        game = VEGAS_GAMES[draw]
        for row in (row for row in fair_play("vegas").values() if row["draw"] == draw):
            means = cards_and_dollars(row["mean_home_interval"])
            yield [game, f"`{row['player']}`", row["deals"], *means, f"{100 * row['rate']:.1f}"]
            game = ""
        ceiling = "every card known" + (f" ({best['unproven']:,} unproven)" if best["unproven"] else "")
        yield ["", ceiling, best["deals"], *cards_and_dollars(best["interval"]), "[above](#limited-passes)"]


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
            for name, digits in (("claims", 0), ("write_seconds", 3), ("check_seconds", 3))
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
    yield ["Rules", "Lost", "Whole argument, %", "With a card that never moves, %", "Seconds"]
    for run in loss_studies(summaries, "reasons"):
        seconds = " / ".join(f"{value:.3f}" for value in run["seconds"].values())
        shares = (f"{100 * run[name] / run['lost']:.1f}" for name in ("whole", "never_moved"))
        yield [str(Rules(**run["rules"])), run["lost"], *shares, seconds]


TABLES = {
    table.__name__: table
    for table in (
        headline,
        same_deals,
        draws,
        worry_back,
        passes,
        variants,
        variant_counts,
        exact_counts,
        trigon,
        vegas,
        skill,
        lookahead,
        tips,
        no_move,
        audits,
        certificates,
        large_proofs,
        reasons,
    )
}


def markdown(table: Rows) -> str:
    header, *rows = table
    if not rows:
        return "Not measured."
    lines = [
        "| " + " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row) + " |"
        for row in (header, *rows)
    ]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def filled(page: Path, results: Path) -> str:
    summaries = {path.stem: json.loads(path.read_bytes()) for path in results.glob("*.json")}
    return re.sub(
        r"(<!-- table: (\w+) -->).*?<!-- end -->",
        lambda found: f"{found[1]}\n\n{markdown(TABLES[found[2]](summaries))}\n\n<!-- end -->",
        page.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, default=HERE / "results", help="where the summaries are")
    parser.add_argument("--page", type=Path, default=PAGE, help="filled, like any page among the summaries")
    options = parser.parse_args()
    for page in (options.page, *options.results.glob("*.md")):
        page.write_text(filled(page, options.results), encoding="utf-8")


if __name__ == "__main__":
    main()
