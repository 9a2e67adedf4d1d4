"""Results as text: a whole report, and the lines that ``batch`` shares with it."""

from klondike.batch.reports.file_summary import Pair, Report
from klondike.batch.reports.run_summary import RunSummary
from klondike.batch.results.intervals import decimals_for, paired_difference
from klondike.batch.results.subject import Method, Subject
from klondike.batch.results.tally import Tally
from klondike.model.vegas import vegas_score
from klondike.model.verdict import LOST, WON
from klondike.text import counted, printable

_LISTED = 10
_HARDEST_LISTED = 5


def report_text(report: Report) -> str:
    sections = [_run_lines(report, summary) for summary in report.runs]
    if report.pairs:
        sections.append(_pair_lines(report.pairs))
    return "\n\n".join("\n".join(lines) for lines in sections) or "No runs are stored."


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
        labelled(names[WON].capitalize(), tally.estimate()),
        labelled("Games" if subject.player else "Verdicts", counts),
        labelled("Effort", effort),
    ]


def _score_lines(tally: Tally) -> list[str]:
    mean, low, high = (_dollars(vegas_score(home)) for home in (tally.mean_home, *tally.mean_home_interval))
    lines = [
        labelled("Mean", tally.estimate(best_score=True)),
        labelled("Vegas", f"{mean} a game ({low} to {high})"),
    ]
    if tally.unsettled:
        lines.append(labelled("Unproven", f"{counted(tally.unsettled, 'deal')} may bring more cards home"))
    return lines


def _dollars(amount: float) -> str:
    return f"{'-' if amount < 0 else '+'}${abs(amount):.2f}"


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


def _run_lines(report: Report, summary: RunSummary) -> list[str]:
    subject, tally = summary.subject, summary.tally
    ranges = [str(first) if first == last else f"{first} to {last}" for first, last in summary.ranges]
    deals = subject.deals_phrase(tally.deals, summary.deal_set)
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
        deals = counted(int(joint.sum()), "deal")
        difference, interval = paired_difference(joint)
        middle, low, high = (f"{100 * x:+.{decimals_for(interval)}f}" for x in (difference, *interval))
        lines.append(
            f"Run {first.run} less run {second.run}: {middle} (95% interval {low} to {high}) on "
            f"{deals}; won in one only: {joint[WON, LOST]:,} and {joint[LOST, WON]:,}"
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
