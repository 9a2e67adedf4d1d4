"""``klondike report``: tables and plots from stored runs."""

import json
import re
from contextlib import closing

import click
import numpy as np

from klondike.batch.reports.as_csv import CSV, open_csv
from klondike.batch.reports.as_json import report_json
from klondike.batch.reports.as_text import report_text
from klondike.batch.reports.file_summary import Report, summarize
from klondike.batch.results.records import MISSING
from klondike.batch.results.store import Store, files_of
from klondike.cli.options import json_option
from klondike.cli.plot_files import PLOT, check_plot, save_plot
from klondike.errors import KlondikeError
from klondike.storage.outputs import STANDARD_STREAM, check_outputs
from klondike.text import quoted


@click.command("report")
@click.argument("db")
@click.option("--run", "picks", multiple=True, metavar="N", help="Only these runs, such as 2 or 1,3-5.")
@click.option("--plot", metavar="FILE", help="Draw the runs, as .png, .svg or .pdf.")
@click.option("--csv", metavar="FILE", help="Write a row for each stored deal; - is standard output.")
@json_option
def command(db: str, picks: tuple[str, ...], plot: str | None, csv: str | None, as_json: bool) -> None:
    """Summarize and compare the runs that batch --db stored in DB."""
    picked = {run for pick in picks for part in pick.split(",") for run in _runs_in(part)}
    if plot is not None:
        check_plot(plot)
    check_outputs({CSV: csv, PLOT: plot}, files_of(db))
    with closing(Store(db)) as store:
        report = summarize(store, picked)
        if csv is not None:
            _export(store, report, csv)
    if plot is not None:
        from klondike.batch.reports.as_plots import draw_runs  # imports matplotlib

        save_plot(draw_runs(report.runs), plot)
    click.echo(
        json.dumps(report_json(report)) if as_json else report_text(report), err=csv == STANDARD_STREAM
    )


def _runs_in(text: str) -> range:
    match = re.fullmatch(r"\s*([0-9]{1,6})(?:-([0-9]{1,6}))?\s*", text)
    if not match or not (runs := range(int(match[1]), int(match[2] or match[1]) + 1)):
        raise KlondikeError(f"--run takes the numbers of runs, such as 2 or 1,3-5, not {quoted(text)}")
    return runs


def _export(store: Store, report: Report, name: str) -> None:
    with_home = any(summary.subject.best_score for summary in report.runs)
    with_names = any(store.names(summary.run, 0) for summary in report.runs)
    with open_csv(name, with_run=True, with_home=with_home, with_names=with_names) as writer:
        for summary in report.runs:
            for block in store.blocks(summary.run):
                records = store.load(summary.run, block)
                offsets = np.flatnonzero(records["verdict"] != MISSING)
                names = store.names(summary.run, block)
                writer.add(summary.subject, block, offsets, records.take(offsets), names, summary.run)
