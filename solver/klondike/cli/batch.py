"""``klondike batch``: the win rate over a range of deals, or files of them."""

import atexit
import json
import logging
import time
from contextlib import closing
from typing import Any

import click

from klondike.batch.reports.as_csv import CSV, open_csv
from klondike.batch.reports.as_json import tally_json
from klondike.batch.reports.as_text import labelled, method_text, tally_lines
from klondike.batch.results.intervals import deals_for_precision
from klondike.batch.results.records import Records
from klondike.batch.results.store import files_of
from klondike.batch.results.subject import OWN_DEALS
from klondike.batch.running.chunks import Chunk
from klondike.batch.running.job_settings import make_job
from klondike.batch.running.main_loop import Batch
from klondike.batch.running.own_deals import OwnDeals
from klondike.batch.running.own_files import files_in
from klondike.batch.running.player_prints import divert_prints_for_good
from klondike.batch.running.selection import Selection, numbered_selection
from klondike.batch.running.worker import ReplayError
from klondike.cli import status
from klondike.cli.deal_argument import layout_option
from klondike.cli.options import RuleFlags, json_option, rule_options, search_options
from klondike.deals.numberings import DEFAULT_NUMBERING, NUMBERINGS, numbering_named
from klondike.errors import KlondikeError, require_whole_number
from klondike.model.limits import Limits
from klondike.notation.layout import Dealing
from klondike.players import PlayerError
from klondike.storage.outputs import STANDARD_STREAM, check_outputs
from klondike.text import counted, printable

DEFAULT_DEALS = 10_000
_CHANGES_LISTED = 50

notices = logging.getLogger("klondike")


@click.command("batch")
@click.option(
    "--deals", type=int, metavar="N", help=f"How many deals.  [default: {DEFAULT_DEALS}, or all of a file]"
)
@click.option("--precision", type=float, metavar="P", help="As many deals as give ±P percentage points.")
@click.option("--first", type=int, default=1, show_default=True, metavar="N", help="The first deal number.")
@click.option(
    "--numbering",
    metavar="NAME",
    help=f"Whose deal numbers: {', '.join(NUMBERINGS)}.  [default: {DEFAULT_NUMBERING}]",
)
@click.option(
    "--from",
    "sources",
    multiple=True,
    metavar="PATH",
    help="Take the deals from a file or a folder; - is standard input. May be repeated.",
)
@layout_option
@rule_options
@click.option(
    "--player",
    metavar="NAME",
    help="Play without seeing face-down cards: random, tips, expert, or your MODULE:NAME or FILE.py:NAME.",
)
@click.option("--best-score", is_flag=True, help="Aim at the most cards home, and give their mean.")
@search_options
@click.option("--jobs", type=int, metavar="J", help="How many workers.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
@click.option("--db", metavar="FILE", help="Store results here, and do only what it lacks.")
@click.option("--resume", is_flag=True, help="Continue the stored run of your own player.")
@click.option("--recheck", is_flag=True, help="Solve stored deals again, and report any change.")
@click.option("--verify", is_flag=True, help="Replay every win, or a player's every game, on the rules.")
@click.option("--csv", metavar="FILE", help="Write a row for each deal; - is standard output.")
@json_option
def command(
    deals: int | None,
    precision: float | None,
    first: int,
    numbering: str | None,
    sources: tuple[str, ...],
    layout: Dealing | None,
    rule_flags: RuleFlags,
    player: str | None,
    best_score: bool,
    limits: Limits,
    search: str,
    jobs: int | None,
    scheduler: str | None,
    db: str | None,
    resume: bool,
    recheck: bool,
    verify: bool,
    csv: str | None,
    as_json: bool,
) -> int:
    """Estimate the win rate over a range of deals, or over files of them."""
    start = time.monotonic()
    count = _number_of_deals(deals, precision)
    if layout and not sources:
        raise KlondikeError("--layout says how a list of cards is dealt; give its file with --from")
    check_outputs({CSV: csv}, files_of(db) | _input_files(sources))
    with closing(OwnDeals()) as own:
        if not sources:
            numbering = DEFAULT_NUMBERING if numbering is None else numbering
            selection = numbered_selection(range(first, first + (count or DEFAULT_DEALS)), numbering)
        elif numbering is None:
            own.add_files(sources, rule_flags.given, layout)
            numbering, selection = OWN_DEALS, _own_selection(own, first, count)
        else:
            raise KlondikeError(
                "--numbering is for a range of deals, so give it or --from, not both; "
                "in a file, write a number as in pysol:24, or give a column called numbering"
            )
        rules = own.rules or numbering_named(numbering).rules(**rule_flags.given)
        try:
            job = make_job(numbering, rules, player, limits, search, verify, best_score=best_score)
            with Batch(
                job, selection, jobs=jobs, db=db, scheduler=scheduler, recheck=recheck, resume=resume
            ) as batch:
                interrupted = _run_until_interrupted(batch, csv, resumes=db is not None)
        except (PlayerError, ReplayError) as fault:  # a player's comes with its traceback, on several lines
            click.echo(f"klondike: {fault}", err=True)
            return status.BAD_INPUT if isinstance(fault, PlayerError) else status.NOT_VERIFIED
        finally:
            if player:  # its exit handlers run after this one
                atexit.register(divert_prints_for_good)
    elapsed = time.monotonic() - start
    is_stdout_taken = csv == STANDARD_STREAM
    if as_json:
        click.echo(json.dumps(_summary_json(batch, elapsed, recheck, interrupted)), err=is_stdout_taken)
    elif batch.tally.deals:
        click.echo("\n".join(_summary_lines(batch, elapsed, recheck)), err=is_stdout_taken)
    if interrupted:
        return status.INTERRUPTED
    if precision is not None:
        _warn_if_too_wide(batch, precision)
    if batch.ledger.recheck.contradictions:
        return status.NOT_VERIFIED
    return status.UNKNOWN_VERDICT if batch.tally.unsettled else status.ANSWERED


def _input_files(sources: tuple[str, ...]) -> dict[str, str]:
    files = ["/dev/stdin" if file == STANDARD_STREAM else str(file) for file in files_in(sources)]
    return {f"the --from file {printable(file)}": file for file in files}


def _number_of_deals(deals: int | None, precision: float | None) -> int | None:
    if precision is None:
        return None if deals is None else require_whole_number("deals", deals, 1)
    if deals is not None:
        raise KlondikeError("--precision sets the number of deals, so give it or --deals, not both")
    return deals_for_precision(precision)


def _own_selection(own: OwnDeals, first: int, count: int | None) -> Selection:
    require_whole_number("first", first, 1)
    last = max(first, own.size) if count is None else first + count - 1
    if last > own.size:
        raise KlondikeError(f"{own.name} holds {counted(own.size, 'deal')}, so there is no deal {last:,}")
    return Selection(range(first, last + 1), own)


def _run_until_interrupted(batch: Batch, csv: str | None, resumes: bool) -> bool:
    """Run the batch, and say whether Ctrl-C ended it."""
    try:
        if csv is None:
            batch.run(progress=True)
        else:
            _run_into_csv(batch, csv)
    except KeyboardInterrupt:
        advice = f" The {batch.job.subject.resuming_phrase()} resumes the run." if resumes else ""
        notices.warning("Interrupted after an unbroken %s.%s", counted(batch.tally.deals, "deal"), advice)
        return True
    return False


def _run_into_csv(batch: Batch, csv: str) -> None:
    subject, own = batch.job.subject, batch.selection.own
    names = own.names if own else None
    with open_csv(csv, with_home=subject.best_score, with_names=names is not None) as writer:

        def write(chunk: Chunk, records: Records) -> None:
            writer.add(subject, *chunk, records, names.of_block(chunk.block) if names else [])

        batch.run(write, progress=True)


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
    deal_set = f" ({batch.selection.deal_set})" if batch.selection.deal_set else ""
    lines = [
        labelled("Deals", f"{subject.numbering} {first} to {first + tally.deals - 1}{deal_set}"),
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


def _summary_json(batch: Batch, elapsed: float, recheck: bool, interrupted: bool) -> dict[str, Any]:
    first, found = batch.selection.first, batch.ledger.recheck
    summary = (
        tally_json(batch.job.subject, batch.tally, batch.selection.deal_set) | batch.job.method.to_json()
    )
    summary |= {
        "first": first,
        "last": first + batch.tally.deals - 1,
        "reused": batch.ledger.reused,
        "computed": batch.ledger.computed,
        "elapsed": elapsed,
        "interrupted": interrupted,
    }
    if recheck or found.changes or found.unconfirmed:
        summary["recheck"] = vars(found) | {"changes": [change._asdict() for change in sorted(found.changes)]}
    return summary
