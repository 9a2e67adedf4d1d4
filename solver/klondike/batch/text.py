"""Formats a tally as text or JSON, for both ``batch`` and ``report``."""

from typing import Any

from klondike.batch.intervals import Interval
from klondike.batch.job import Method, Subject
from klondike.batch.records import Tally
from klondike.verdict import LOST, WON


def decimals_for(interval: Interval) -> int:
    """Enough decimals of a percentage to show two digits of the interval's width."""
    width = interval[1] - interval[0]
    return 2 if width > 0.002 else 3 if width > 0.0002 else 4


def estimate(tally: Tally) -> str:
    """The win rate and its interval, in words.

    >>> estimate(Tally(won=8131, lost=1869))
    '81.31% (95% interval 80.53% to 82.06%)'
    """
    low, high = tally.interval
    digits = decimals_for(tally.interval)
    return f"{tally.rate:.{digits}%} (95% interval {low:.{digits}%} to {high:.{digits}%})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tally_lines(subject: Subject, tally: Tally) -> list[str]:
    names = subject.verdict_names
    counts = f"{tally.won:,} {names[WON]}, {tally.lost:,} {names[LOST]}"
    effort = f"{1000 * tally.seconds / tally.deals:,.3f} ms a deal, {tally.seconds:,.1f} s in all"
    if not subject.player:
        counts += f", {tally.unknown:,} unknown"
        effort = f"{tally.nodes / tally.deals:,.0f} positions and {effort}"
    return [
        labelled("Rules", str(subject)),
        labelled(names[WON].capitalize(), estimate(tally)),
        labelled("Games" if subject.player else "Verdicts", counts),
        labelled("Effort", effort),
    ]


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
    if method.verified:
        parts.append(f"every {'game' if subject.player else 'win'} replayed")
    return ", ".join(parts)


def tally_json(subject: Subject, tally: Tally) -> dict[str, Any]:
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
        **subject.to_json(),
    }
