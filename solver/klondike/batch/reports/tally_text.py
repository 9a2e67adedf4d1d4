"""Formats a tally as text or JSON, for both ``batch`` and ``report``."""

from typing import Any

from klondike.batch.results.intervals import Interval
from klondike.batch.results.subject import DealSet, Method, Subject
from klondike.batch.results.tally import Tally
from klondike.model.vegas import vegas_score
from klondike.model.verdict import LOST, WON
from klondike.text import printable


def decimals_for(interval: Interval) -> int:
    """Enough decimals of a percentage to show two digits of the interval's width."""
    width = interval[1] - interval[0]
    return 2 if width > 0.002 else 3 if width > 0.0002 else 4


def estimate(subject: Subject, tally: Tally) -> str:
    """What a run is after, in words: the mean score or the win rate."""
    return home_estimate(tally) if subject.best_score else rate_estimate(tally)


def rate_estimate(tally: Tally) -> str:
    """The win rate and its interval.

    >>> rate_estimate(Tally(won=8131, lost=1869))
    '81.31% (95% interval 80.53% to 82.06%)'
    """
    low, high = tally.interval
    digits = decimals_for(tally.interval)
    return f"{tally.rate:.{digits}%} (95% interval {low:.{digits}%} to {high:.{digits}%})"


def home_estimate(tally: Tally) -> str:
    low, high = tally.mean_home_interval
    return f"{tally.mean_home:.2f} cards home (95% interval {low:.2f} to {high:.2f})"


def deals_phrase(count: int, subject: Subject, deal_set: DealSet | None) -> str:
    return counted(count, printable(f"{subject.numbering} deal")) + (f" ({deal_set})" if deal_set else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tally_lines(subject: Subject, tally: Tally) -> list[str]:
    names = subject.verdict_names
    counts = f"{tally.won:,} {names[WON]}, {tally.lost:,} {names[LOST]}"
    effort = f"{1000 * tally.seconds / tally.deals:,.3f} ms a deal, {tally.seconds:,.1f} s in all"
    if tally.unknown or not subject.player:
        counts += f", {tally.unknown:,} unknown"
    if not subject.player:
        effort = f"{tally.nodes / tally.deals:,.0f} positions and {effort}"
    return [
        labelled("Rules", str(subject)),
        *(_score_lines(tally) if subject.best_score else []),
        labelled(names[WON].capitalize(), rate_estimate(tally)),
        labelled("Games" if subject.player else "Verdicts", counts),
        labelled("Effort", effort),
    ]


def _score_lines(tally: Tally) -> list[str]:
    mean, low, high = (_dollars(vegas_score(home)) for home in (tally.mean_home, *tally.mean_home_interval))
    lines = [labelled("Mean", home_estimate(tally)), labelled("Vegas", f"{mean} a game ({low} to {high})")]
    if tally.unsettled:
        lines.append(labelled("Unproven", f"{counted(tally.unsettled, 'deal')} may bring more cards home"))
    return lines


def _dollars(amount: float) -> str:
    return f"{'-' if amount < 0 else '+'}${abs(amount):.2f}"


def same_command(subject: Subject) -> str:
    """What continues a stored run."""
    return "same command with --resume" if subject.is_own_player else "same command"


def labelled(label: str, text: str) -> str:
    return f"{label:<10}{text}"


def method_text(subject: Subject, method: Method) -> str:
    parts = [f"klondike {method.version}"]
    if not subject.player:
        limits = method.limits
        parts.append(f"{method.search} search version {method.search_version}")
        if limits.timeout:
            parts.append(f"{limits.timeout:g} s")
        if limits.max_nodes:
            parts.append(counted(limits.max_nodes, "position"))
        parts.append(f"{limits.memory:,} MB")
    elif method.limits.timeout:
        parts.append(f"{method.limits.timeout:g} s a game")
    if method.verified:
        parts.append(f"every {'game' if subject.player or subject.best_score else 'win'} replayed")
    return printable(", ".join(parts))


def tally_json(subject: Subject, tally: Tally) -> dict[str, Any]:
    """The keys of the first release. ``later_json`` has the rest, which go after all of those."""
    names = subject.verdict_names
    return {
        "deals": tally.deals,
        names[WON]: tally.won,
        names[LOST]: tally.lost,
        "unknown": tally.unknown,
        "rate": tally.rate if tally.deals else None,
        "interval": tally.interval if tally.deals else (0.0, 1.0),
        "nodes": tally.nodes,
        "seconds": tally.seconds,
        "numbering": subject.numbering,
        "rules": subject.rules.to_json(),
        **({"player": subject.player, "players_version": subject.players_version} if subject.player else {}),
    }


def later_json(subject: Subject, tally: Tally, deal_set: DealSet | None) -> dict[str, Any]:
    fields: dict[str, Any] = {"memory_refused": tally.memory_refused}
    if deal_set:
        fields["deal_set"] = deal_set._asdict()
    if subject.is_own_player:
        fields |= {
            "player_hash": subject.player_hash,
            "player_version": subject.player_version,
            "trial": subject.trial,
        }
    if subject.best_score:
        fields |= {
            "mean_home": tally.mean_home if tally.deals else None,
            "mean_home_interval": tally.mean_home_interval if tally.deals else (0.0, 52.0),
            "mean_vegas_score": vegas_score(tally.mean_home) if tally.deals else None,
            "unproven": tally.unsettled,
            "deals_by_home": tally.deals_by_home.tolist(),
        }
    return fields
