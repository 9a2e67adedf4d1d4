"""``klondike batch``: the win rate over a range of deals."""

import gc
import json
import logging
import time
from typing import Any

import click

from klondike.batch.export import csv_rows, open_csv
from klondike.batch.intervals import deals_for_precision
from klondike.batch.job import make_job
from klondike.batch.runner import Batch
from klondike.batch.selection import Selection
from klondike.batch.store import files_of
from klondike.batch.text import counted, labelled, method_text, tally_json, tally_lines
from klondike.batch.worker import ReplayError
from klondike.cli import status
from klondike.cli.options import RuleFlags, json_option, rule_options, search_options
from klondike.deals.numberings import DEFAULT_NUMBERING
from klondike.errors import KlondikeError, require_whole_number
from klondike.limits import Limits
from klondike.paths import STANDARD_STREAM, check_outputs

DEFAULT_DEALS = 10_000
_CHANGES_LISTED = 50

notices = logging.getLogger("klondike")


@click.command("batch")
@click.option("--deals", type=int, metavar="N", help=f"How many deals.  [default: {DEFAULT_DEALS}]")
@click.option("--precision", type=float, metavar="P", help="As many deals as give ±P percentage points.")
@click.option("--first", type=int, default=1, show_default=True, metavar="N", help="The first deal number.")
@click.option(
    "--numbering", default=DEFAULT_NUMBERING, show_default=True, metavar="NAME", help="Whose deal numbers."
)
@rule_options
@click.option("--player", metavar="NAME", help="Play without seeing face-down cards: random, tips or expert.")
@search_options
@click.option("--jobs", type=int, metavar="J", help="How many workers.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
@click.option("--db", metavar="FILE", help="Store results here, and do only what it lacks.")
@click.option("--recheck", is_flag=True, help="Solve stored deals again, and report any change.")
@click.option("--verify", is_flag=True, help="Replay every win, or a player's every game, on the rules.")
@click.option("--csv", metavar="FILE", help="Write a row for each deal; - is standard output.")
@json_option
def command(
    deals: int | None,
    precision: float | None,
    first: int,
    numbering: str,
    rule_flags: RuleFlags,
    player: str | None,
    limits: Limits,
    search: str,
    jobs: int | None,
    scheduler: str | None,
    db: str | None,
    recheck: bool,
    verify: bool,
    csv: str | None,
    as_json: bool,
) -> int:
    """Estimate the win rate over a range of deals."""
    start = time.monotonic()
    selection = Selection(range(first, first + _number_of_deals(deals, precision)), numbering)
    job = make_job(numbering, rule_flags.over(), player, limits, search, verify)
    check_outputs({"the --csv file": csv}, files_of(db))
    with Batch(job, selection, jobs=jobs, db=db, scheduler=scheduler, recheck=recheck) as batch:
        interrupted = False
        try:
            _run(batch, csv)
        except KeyboardInterrupt:
            interrupted = True
            advice = " The same command resumes the run." if db else ""
            notices.warning("Interrupted after an unbroken %s.%s", counted(batch.tally.deals, "deal"), advice)
        except ReplayError as fault:
            click.echo(f"klondike: {fault}", err=True)
            return status.NOT_VERIFIED
        elapsed = time.monotonic() - start
        if as_json:
            summary = json.dumps(_summary_json(batch, elapsed, recheck) | {"interrupted": interrupted})
            click.echo(summary, err=csv == STANDARD_STREAM)
        elif batch.tally.deals:
            click.echo("\n".join(_summary_lines(batch, elapsed, recheck)), err=csv == STANDARD_STREAM)
    if interrupted:
        gc.freeze()  # or Python would spend a fifth of a second collecting numba's objects as it exits
        return status.INTERRUPTED
    if precision is not None:
        _warn_if_too_wide(batch, precision)
    if batch.ledger.recheck.contradictions:
        return status.NOT_VERIFIED
    return status.UNKNOWN_VERDICT if batch.tally.unknown else status.ANSWERED


def _number_of_deals(deals: int | None, precision: float | None) -> int:
    if precision is None:
        deals = DEFAULT_DEALS if deals is None else deals
        require_whole_number("deals", deals, 1)
        return deals
    if deals is not None:
        raise KlondikeError("--precision sets the number of deals, so give it or --deals, not both")
    return deals_for_precision(precision)


def _run(batch: Batch, csv: str | None) -> None:
    if csv is None:
        batch.run(progress=True)
        return
    subject = batch.job.subject
    with open_csv(csv) as file:
        batch.run(lambda chunk, records: file.write(csv_rows(subject, *chunk, records)), progress=True)


def _warn_if_too_wide(batch: Batch, precision: float) -> None:
    low, high = batch.tally.interval
    if batch.tally.unknown and (points := 100 * (high - low) / 2) > precision:
        notices.warning(
            "Unknown deals keep the interval at ±%.3g points, not the ±%g asked for: raise the limits.",
            points,
            precision,
        )


def _summary_lines(batch: Batch, elapsed: float, recheck: bool) -> list[str]:
    subject, tally, ledger, first = batch.job.subject, batch.tally, batch.ledger, batch.selection.first
    reused = f", with {counted(ledger.reused, 'deal')} from the results file" if ledger.reused else ""
    lines = [
        labelled("Deals", f"{subject.numbering} {first} to {first + tally.deals - 1}"),
        *tally_lines(subject, tally),
        labelled("Method", method_text(subject, batch.job.method)),
        labelled("Elapsed", f"{elapsed:,.1f} s{reused}"),
    ]
    found = ledger.recheck
    if recheck or found.changes or found.unconfirmed:
        outcome = (
            f"{counted(found.deals, 'stored deal')}: {counted(len(found.changes), 'verdict')} changed, "
            f"{found.unconfirmed:,} cut short by a limit, {found.other_nodes:,} with another position count"
        )
        lines.append(labelled("Rechecked", outcome))
        changes = sorted(found.changes, key=lambda change: (change.old == "unknown", change.deal))
        for deal, old, new in changes[:_CHANGES_LISTED]:
            lines.append(labelled("", f"deal {deal} was {old}, and is now {new}"))
        if len(changes) > _CHANGES_LISTED:
            lines.append(labelled("", f"and {len(changes) - _CHANGES_LISTED:,} more"))
    return lines


def _summary_json(batch: Batch, elapsed: float, recheck: bool) -> dict[str, Any]:
    first, found = batch.selection.first, batch.ledger.recheck
    summary = tally_json(batch.job.subject, batch.tally) | batch.job.method.to_json()
    summary |= {
        "first": first,
        "last": first + batch.tally.deals - 1,
        "reused": batch.ledger.reused,
        "computed": batch.ledger.computed,
        "elapsed": elapsed,
    }
    if recheck or found.changes or found.unconfirmed:
        summary["recheck"] = vars(found) | {"changes": [change._asdict() for change in sorted(found.changes)]}
    return summary
