"""A report as text or JSON."""

from typing import Any

from klondike.batch.reports.report import Pair, Report
from klondike.batch.reports.summary import RunSummary
from klondike.batch.reports.tally_text import (
    counted,
    deals_phrase,
    decimals_for,
    labelled,
    later_json,
    method_text,
    tally_json,
    tally_lines,
)
from klondike.batch.results.intervals import paired_difference
from klondike.model.verdict import LOST, WON
from klondike.version import __version__

_LISTED = 10
_HARDEST_LISTED = 5


def report_text(report: Report) -> str:
    sections = [_run_lines(report, summary) for summary in report.runs]
    if report.pairs:
        sections.append(_pair_lines(report.pairs))
    return "\n\n".join("\n".join(lines) for lines in sections) or "No runs are stored."


def report_json(report: Report) -> dict[str, Any]:
    return {
        "runs": [_run_json(report, summary) for summary in report.runs],
        "pairs": [_pair_json(pair) for pair in report.pairs],
        "version": __version__,
    }


def _run_lines(report: Report, summary: RunSummary) -> list[str]:
    subject, tally = summary.subject, summary.tally
    ranges = [str(first) if first == last else f"{first} to {last}" for first, last in summary.ranges]
    deals = deals_phrase(tally.deals, subject, summary.deal_set)
    lines = [labelled(f"Run {summary.run}", f"{deals}: {_first_few(ranges)}" if ranges else deals)]
    lines += tally_lines(subject, tally) if tally.deals else [labelled("Rules", str(subject))]
    if summary.left_out:
        left_out = counted(summary.left_out, "deal")
        again = "resume the batch" if subject.is_own_player else "run the batch again"
        lines.append(labelled("Left out", f"{left_out} beyond a gap; {again} to close it"))
    methods = [
        f"{method_text(subject, report.methods[method])}: {counted(count, 'deal')}"
        for method, count in sorted(summary.deals_by_method.items())
    ]
    hardest = [
        f"deal {deal}: {verdict}, {counted(nodes, 'position')}, {seconds:,.3f} s"
        for nodes, deal, verdict, seconds in summary.hardest[:_HARDEST_LISTED]
    ]
    lines += _under("Method", methods) + _under("Hardest", hardest)
    if summary.unknown_deals:
        lines.append(labelled("Unknown", _first_few([str(deal) for deal in summary.unknown_deals])))
    return lines


def _pair_lines(pairs: list[Pair]) -> list[str]:
    lines = ["Paired differences on shared deals, in percentage points"]
    listed = pairs if len(pairs) <= _LISTED else [pair for pair in pairs if _settings_apart(pair) == 1]
    for pair in listed:
        first, second, joint = pair.first, pair.second, pair.joint
        difference, interval = paired_difference(joint)
        middle, low, high = (f"{100 * x:+.{decimals_for(interval)}f}" for x in (difference, *interval))
        lines.append(
            f"Run {first.run} less run {second.run}: {middle} (95% interval {low} to {high}) on "
            f"{counted(joint.sum(), 'deal')}; won in one only: {joint[WON, LOST]:,} and {joint[LOST, WON]:,}"
        )
        if pair.homes:
            middle, low, high = (f"{x:+.2f}" for x in (pair.homes.mean, *pair.homes.interval))
            lines.append(f"    and in cards home: {middle} (95% interval {low} to {high})")
    if len(listed) < len(pairs):
        lines.append("These are the pairs that differ in one setting; --json has all.")
    return lines


def _settings_apart(pair: Pair) -> int:
    ours, theirs = (run.subject.settings() for run in (pair.first, pair.second))
    return sum(one != other for one, other in zip(ours, theirs, strict=True))


def _under(label: str, lines: list[str]) -> list[str]:
    return [labelled("" if index else label, line) for index, line in enumerate(lines)]


def _first_few(items: list[str]) -> str:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more


def _run_json(report: Report, summary: RunSummary) -> dict[str, Any]:
    methods = sorted(summary.deals_by_method.items())
    return {
        "run": summary.run,
        **tally_json(summary.subject, summary.tally),
        "ranges": summary.ranges,
        "left_out": summary.left_out,
        "methods": [report.methods[method].to_json() | {"deals": count} for method, count in methods],
        "hardest": [hard._asdict() for hard in summary.hardest],
        "unknown_deals": summary.unknown_deals,
        **later_json(summary.subject, summary.tally, summary.deal_set),
    }


def _pair_json(pair: Pair) -> dict[str, Any]:
    difference, interval = paired_difference(pair.joint)
    homes = {"home_difference": pair.homes.mean, "home_interval": pair.homes.interval} if pair.homes else {}
    return {
        "runs": [pair.first.run, pair.second.run],
        "deals": int(pair.joint.sum()),
        "difference": difference,
        "interval": interval,
        "won_in_one_only": [int(pair.joint[WON, LOST]), int(pair.joint[LOST, WON])],
        **homes,
    }
