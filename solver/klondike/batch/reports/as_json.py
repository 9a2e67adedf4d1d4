"""Results as JSON: a whole report, and the keys that ``batch`` shares with it."""

from typing import Any

from klondike.batch.reports.file_summary import Pair, Report
from klondike.batch.reports.run_summary import RunSummary
from klondike.batch.results.intervals import paired_difference
from klondike.batch.results.subject import DealSet, Subject
from klondike.batch.results.tally import Tally
from klondike.model.vegas import vegas_score
from klondike.model.verdict import LOST, WON
from klondike.version import __version__


def report_json(report: Report) -> dict[str, Any]:
    return {
        "runs": [_run_json(report, summary) for summary in report.runs],
        "pairs": [_pair_json(pair) for pair in report.pairs],
        "version": __version__,
    }


def tally_json(subject: Subject, tally: Tally, deal_set: DealSet | None) -> dict[str, Any]:
    names = subject.verdict_names
    fields = {
        "deals": tally.deals,
        names[WON]: tally.won,
        names[LOST]: tally.lost,
        "unknown": tally.unknown,
        "rate": tally.rate if tally.deals else None,
        "interval": tally.interval if tally.deals else (0.0, 1.0),
        "nodes": tally.nodes,
        "seconds": tally.seconds,
        "memory_refused": tally.memory_refused,
        "numbering": subject.numbering,
        "rules": subject.rules.to_json(),
    }
    if deal_set:
        fields["deal_set"] = deal_set._asdict()
    if subject.player:
        fields |= {"player": subject.player, "players_version": subject.players_version}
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


def _run_json(report: Report, summary: RunSummary) -> dict[str, Any]:
    methods = sorted(summary.deals_by_method.items())
    return {
        "run": summary.run,
        **tally_json(summary.subject, summary.tally, summary.deal_set),
        "ranges": summary.ranges,
        "left_out": summary.left_out,
        "methods": [report.methods[method].to_json() | {"deals": count} for method, count in methods],
        "hardest": [hard._asdict() for hard in summary.hardest],
        "unknown_deals": summary.unknown_deals,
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
