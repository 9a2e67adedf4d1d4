"""Give the game's help each tip's worth, from results/tips.json. Run it after that study."""

import json
from pathlib import Path

HERE = Path(__file__).parent
TARGET = HERE.parents[1] / "solver/klondike/game/tip_worth.json"


def tip_worth() -> dict[int, dict[str, float]]:
    """By draw, then tip: the extra wins in 100 games, or 0 within the margin of error."""
    worth: dict[int, dict[str, float]] = {}
    for row in json.loads((HERE / "results/tips.json").read_bytes())["rows"]:
        if (player := str(row["player"])).startswith("tips-"):
            low, high = row["worth_interval"]
            wins = 0.0 if low <= 0 <= high else round(100 * row["worth"], 1)
            worth.setdefault(row["draw"], {})[player.removeprefix("tips-")] = wins
    return worth


if __name__ == "__main__":
    TARGET.write_text(json.dumps(tip_worth()) + "\n", encoding="utf-8")
