"""Writes results as CSV."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from klondike.batch.job import Subject
from klondike.batch.records import Offsets, Records, deal_numbers
from klondike.paths import STANDARD_STREAM

CSV_HEADER = "deal,verdict,nodes,seconds,numbering,draw,passes,worry_back,player"


@contextmanager
def open_csv(name: str, *extra_columns: str) -> Iterator[TextIO]:
    header = ",".join([CSV_HEADER, *extra_columns])
    if name == STANDARD_STREAM:
        print(header)
        yield sys.stdout
        return
    try:
        with open(name, "w", encoding="utf-8", newline="") as file:
            print(header, file=file)
            yield file
    except OSError as error:
        error.filename = error.filename or name  # a failed write does not name its file
        raise


def csv_rows(subject: Subject, block: int, offsets: Offsets, records: Records, *extra: object) -> str:
    """Format results as CSV. No field can hold a comma or a quote, so the slower csv module is not needed."""
    rules = subject.rules
    settings = subject.numbering, rules.draw, rules.passes or "", "yes" if rules.worry_back else "no"
    shared = ",".join(map(str, (*settings, subject.player or "", *extra)))
    names = [str(name) for name in subject.verdict_names]
    columns = (records[name].tolist() for name in ("verdict", "nodes", "seconds"))
    return "".join(
        f"{deal},{names[verdict]},{nodes},{seconds:.7f},{shared}\n"
        for deal, verdict, nodes, seconds in zip(deal_numbers(block, offsets), *columns, strict=True)
    )
