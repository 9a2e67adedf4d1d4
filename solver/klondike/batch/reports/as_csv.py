"""Writes results as CSV."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from klondike.batch.results.deal_names import names_at
from klondike.batch.results.records import Offsets, Records, deal_numbers
from klondike.batch.results.subject import Subject
from klondike.model.rules import Rules
from klondike.notation.cells import as_cell
from klondike.storage.outputs import Kind, open_output

# Every CSV of ours starts with these.
_FIRST_COLUMNS = (
    "deal",
    "verdict",
    "nodes",
    "seconds",
    "numbering",
    "draw",
    "passes",
    "worry_back",
    "player",
)
_LATER_RULES = tuple(name for name in Rules().to_json() if name not in _FIRST_COLUMNS)
_COLUMNS = {*_FIRST_COLUMNS, *_LATER_RULES, "run", "home", "home_bound", "name"}


def _has_our_header(head: bytes) -> bool:
    """A column that we never write holds the user's own work."""
    columns = head.partition(b"\n")[0].decode(errors="replace").strip().split(",")
    return tuple(columns[: len(_FIRST_COLUMNS)]) == _FIRST_COLUMNS and _COLUMNS.issuperset(columns)


CSV = Kind("the --csv file", "a CSV as batch and report write it", _has_our_header)


class CsvWriter:
    """Rows are put together by hand, which is several times faster than the csv module."""

    def __init__(
        self, write: Callable[[str], object], with_run: bool, with_home: bool, with_names: bool
    ) -> None:
        self._write, self._with_home, self._with_names = write, with_home, with_names
        self._settings = [*_FIRST_COLUMNS[4:], *["run"] * with_run, *_LATER_RULES]
        optional = ["home", "home_bound"] * with_home + ["name"] * with_names
        write(",".join([*_FIRST_COLUMNS[:4], *self._settings, *optional]) + "\n")

    def add(
        self,
        subject: Subject,
        block: int,
        offsets: Offsets,
        records: Records,
        names: list[str],
        run: int | None = None,
    ) -> None:
        """``names`` are those of the whole block."""
        values = settings_of(subject) | {"run": run}
        settings = ",".join(_cell(values[name]) for name in self._settings)
        if subject.best_score:
            homes = zip(records["home"].tolist(), records["home_bound"].tolist(), strict=True)
            ends = [f"{settings},{home},{bound}" for home, bound in homes]
        else:
            ends = [settings + ",," * self._with_home] * len(records)
        if self._with_names:
            deal_names = names_at(names, offsets)
            ends = [f"{end},{as_cell(name)}" for end, name in zip(ends, deal_names, strict=True)]
        verdicts = [str(name) for name in subject.verdict_names]
        columns = (records[name].tolist() for name in ("verdict", "nodes", "seconds"))
        rows = zip(deal_numbers(block, offsets), *columns, ends, strict=True)
        self._write(
            "".join(
                f"{deal},{verdicts[code]},{nodes},{seconds:.7f},{end}\n"
                for deal, code, nodes, seconds, end in rows
            )
        )


@contextmanager
def open_csv(
    name: str, *, with_run: bool = False, with_home: bool = False, with_names: bool = False
) -> Iterator[CsvWriter]:
    with open_output(name, CSV) as write:
        yield CsvWriter(write, with_run, with_home, with_names)


def settings_of(subject: Subject) -> dict[str, Any]:
    """The columns that are the same for a whole run, in their order."""
    values = subject.rules.to_json() | {"numbering": subject.numbering, "player": subject.player}
    return {name: values[name] for name in (*_FIRST_COLUMNS[4:], *_LATER_RULES)}


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else as_cell(str(value))
