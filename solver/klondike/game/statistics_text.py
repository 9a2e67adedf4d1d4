"""The statistics, the high scores and the list of past games, as lines of text."""

from collections.abc import Sequence

from klondike.game.game import deal_title
from klondike.game.scoring import Scoring
from klondike.game.statistics import GameRecord, Outcome, Statistics
from klondike.game.wording import clock_time, help_taken
from klondike.model.rules import Rules
from klondike.text import counted


def statistics_lines(statistics: Statistics, first: Rules | None = None) -> list[str]:
    """The statistics and high scores for each of the rules played, starting with ``first``."""
    if not statistics.played:
        return ["No games played yet."]
    groups = statistics.by_rules()
    lines = [f"All games: {_counts(statistics)}"] if len(groups) > 1 else []
    for rules in sorted(groups, key=lambda rules: rules != first):
        lines += [""] * bool(lines) + [str(rules).capitalize(), *_section(groups[rules])]
    return lines


def games_lines(records: Sequence[GameRecord]) -> list[str]:
    """A numbered line for each game."""
    if not records:
        return ["No game's moves have been kept yet."]
    return _table(records, with_rules=True)


def _counts(statistics: Statistics) -> str:
    played, won = statistics.played, statistics.won
    counts = f"{played} played, {won} won ({won / played:.0%}), {statistics.lost} lost"
    return counts + (f", {statistics.unfinished} unfinished" if statistics.unfinished else "")


def _section(statistics: Statistics) -> list[str]:
    """The player's own results, then those that count the solver's wins too."""
    own = statistics.own()
    lines = [_row("Games", _counts(statistics))]
    if daily := [record for record in statistics.records if record.daily]:
        lines.append(_row("Daily deals", _counts(Statistics(daily))))
    if statistics.won:
        lines.append(_row("Won unaided", str(statistics.won_unaided)))
    if own.played:
        lines += _bests(own)
    own_scores = Statistics(own.wins).high_scores()
    for scoring, table in own_scores.items():
        lines += ["", f"  High scores, {scoring.title()}", *_table(table)]
    if helped := statistics.won - own.won:
        lines += ["", f"  Counting {counted(helped, 'win')} with the solver", *_bests(statistics)]
    others = Statistics(r for r in statistics.records if r.outcome is Outcome.LOST or r.is_solvers_win)
    for scoring, table in others.high_scores().items():
        lines += ["", f"  Lost games and wins with the solver, {scoring.title()}", *_table(table)]
    return lines


def _bests(statistics: Statistics) -> list[str]:
    rows = {"Streak": f"{statistics.streak} (best {statistics.best_streak})"}
    if statistics.fastest and statistics.shortest:
        rows["Best time"] = clock_time(statistics.fastest.seconds) + _aside(statistics.fastest)
        rows["Fewest moves"] = str(statistics.shortest.moves) + _aside(statistics.shortest)
    if statistics.vegas_scores:
        rows["Vegas total"] = Scoring.VEGAS.show(sum(statistics.vegas_scores))
    return [_row(name, value) for name, value in rows.items()]


def _row(name: str, value: str) -> str:
    return f"  {name:<14}{value}"


def _aside(record: GameRecord) -> str:
    return f" (with {help_taken(record.marks)})" if record.marks else ""


def _table(records: Sequence[GameRecord], with_rules: bool = False) -> list[str]:
    lines = [_table_row("", "Score", "Time", "Moves", "Deal", "Date", "Result" if with_rules else "Marks")]
    for place, record in enumerate(records, 1):
        outcome = [record.outcome] if with_rules or record.outcome is Outcome.LOST else []
        notes = ", ".join([*outcome, *record.marks]) + (f"; {record.rules}" if with_rules else "")
        score = "-" if record.score is None else record.scoring.show(record.score)
        deal = deal_title(record.deal) + " daily" * bool(record.daily)
        deal = deal if len(deal) <= 14 else f"...{deal[-11:]}"
        lines.append(
            _table_row(place, score, clock_time(record.seconds), record.moves, deal, record.date, notes)
        )
    return lines


def _table_row(*cells: object) -> str:
    return "  {:>2} {:>6} {:>7} {:>5}  {:<14} {:<10}  {}".format(*map(str, cells)).rstrip()
