"""Both Vegas games with every card known: how many deals can be won, and the best score."""

import numpy as np
import study
from matplotlib.figure import Figure

import klondike

# With the deals that give the win rate to 0.2 points.
GAMES = {klondike.Rules(draw=3, passes=3): 225_000, klondike.Rules(draw=1, passes=1): 195_000}


def figure_of(runs: list[klondike.Run]) -> Figure:
    figure, panels = study.new_figure(len(runs))
    figure.suptitle(f"The most cards that can go home, in the lost deals of {len(runs[0].deals):,}")
    for panel, run in zip(panels, runs, strict=True):
        shares = 100 * np.bincount(run.home, minlength=53) / len(run.deals)
        panel.bar(range(52), shares[:52], width=0.9)
        title = f"{run.rules.phrase('draw')}, {run.rules.phrase('passes')}"
        panel.set(title=title.capitalize(), xlabel="Cards home", ylabel="Share of all deals, %")
    return figure


def main() -> None:
    parser = study.option_parser(__doc__, deals=None)
    parser.add_argument("--score-deals", type=int, default=20_000, help="how many for the best score")
    options = parser.parse_args()
    games, scored_runs = [], []
    for rules, deals in GAMES.items():
        *_, [scored] = study.sweeps(options, options.score_deals, [rules], best_score=True)
        *_, [decided] = study.sweeps(options, options.deals or deals, [rules])
        score = {"mean_home": scored.mean_home, "interval": scored.mean_home_interval}
        score |= {"deals": len(scored.deals), "unproven": int((scored.home < scored.home_bound).sum())}
        games.append(study.summary_of(decided) | {"best_score": score | {"nodes": int(scored.nodes.sum())}})
        scored_runs.append(scored)
        study.write(options, "vegas", {"runs": games}, figure_of(scored_runs))


if __name__ == "__main__":
    main()
