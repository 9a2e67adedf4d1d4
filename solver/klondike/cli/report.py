"""``klondike report``: tables and plots from stored runs."""

import json
from contextlib import closing

import click
import numpy as np

from klondike.batch.export import csv_rows, open_csv
from klondike.batch.plots import check_plot, draw_report
from klondike.batch.records import MISSING
from klondike.batch.report import summarize
from klondike.batch.report_text import report_json, report_text
from klondike.batch.store import Store, files_of
from klondike.cli.options import json_option
from klondike.paths import STANDARD_STREAM, check_outputs


@click.command("report")
@click.argument("db")
@click.option("--plot", metavar="FILE", help="Draw the runs, as .png, .svg or .pdf.")
@click.option("--csv", metavar="FILE", help="Write a row for each stored deal; - is standard output.")
@json_option
def command(db: str, plot: str | None, csv: str | None, as_json: bool) -> None:
    """Summarize and compare the runs that batch --db stored in DB."""
    if plot is not None:
        check_plot(plot)
    check_outputs({"the --csv file": csv, "the --plot file": plot}, files_of(db))
    with closing(Store(db)) as store:
        report = summarize(store)
        if csv is not None:
            _export(store, csv)
    if plot is not None:
        draw_report(report, plot)
    click.echo(
        json.dumps(report_json(report)) if as_json else report_text(report), err=csv == STANDARD_STREAM
    )


def _export(store: Store, name: str) -> None:
    with open_csv(name, "run") as file:
        for run, subject in store.subjects.items():
            for block in store.blocks(run):
                records = store.load(run, block)
                offsets = np.flatnonzero(records["verdict"] != MISSING)
                file.write(csv_rows(subject, block, offsets, records.take(offsets), run))
