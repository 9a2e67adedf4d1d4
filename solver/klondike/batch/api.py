"""Batches from Python.

The modules that run and store a batch are imported on first use: sqlite3, multiprocessing and cloudpickle
would slow the start of every command.
"""

import itertools
import os
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from klondike.batch.reports.finished_run import Run
from klondike.batch.reports.run_summary import RunSummary
from klondike.batch.results.deal_names import names_at
from klondike.batch.results.records import BLOCK_SIZE, Records, rising_order
from klondike.batch.results.subject import OWN_DEALS
from klondike.batch.running.own_deals import OwnDeals
from klondike.batch.running.selection import Selection, is_in_digits, numbered_selection, whole_numbers
from klondike.deals.numberings import DEFAULT_NUMBERING, numbering_named
from klondike.errors import KlondikeError
from klondike.model.board import Board
from klondike.model.board_checks import as_rules
from klondike.model.cards import DECK
from klondike.model.limits import DEFAULT_MEMORY_MB, Limits
from klondike.model.rules import Rules
from klondike.notation.layout import Dealing, check_layout, in_rows
from klondike.notation.text_files import Source
from klondike.players import AnyPlayer
from klondike.text import printable


def run_batch(
    deals: Iterable[int] | Iterable[Board] | ArrayLike | Source | Iterable[Source],
    rules: Rules | None = None,
    *,
    numbering: str = DEFAULT_NUMBERING,
    layout: Dealing | None = None,
    player: str | AnyPlayer | None = None,
    timeout: float | None = None,
    max_nodes: int | None = None,
    memory: int = DEFAULT_MEMORY_MB,
    search: str = "ladder",
    jobs: int | None = None,
    scheduler: str | None = None,
    db: str | os.PathLike[str] | None = None,
    verify: bool = False,
    recheck: bool = False,
    resume: bool = False,
    progress: bool = False,
    name: str | None = None,
    best_score: bool = False,
) -> Run:
    """Decide these deals, or have ``player`` play them. The options are those of ``klondike batch``.

    ``deals`` are deal numbers, or your own: boards, an array of decks, or paths of files and folders.
    Without ``rules``, a numbering's or a file's apply. ``name`` is what reports call your own deals.
    ``player`` is the name of a built-in player, or a function of a view. With ``best_score``, the aim is the
    most cards home.

    With ``db``, results are saved as they come, and deals that the file has settled are not done again.
    Your own player starts a new run each time, unless you ``resume`` its latest.
    ``progress`` shows a bar, on a terminal or in a notebook.

    >>> run = run_batch(range(1, 101), jobs=1)
    >>> run.won + run.lost, run.unknown, str(run.verdicts[0])
    (100, 0, 'unwinnable')
    """
    from klondike.batch.running.job_settings import make_job
    from klondike.batch.running.main_loop import Batch

    chosen_rules = as_rules(rules, Rules())
    limits = Limits(timeout=timeout, max_nodes=max_nodes, memory=memory)
    with closing(OwnDeals()) as own:
        numbers = _read_deals(deals, rules, layout, own)
        if numbers is not None:
            if name is not None:
                raise KlondikeError("a name is for your own deals; numbered ones go by their numbers")
            selection = numbered_selection(numbers, numbering)
            chosen_rules = rules or numbering_named(numbering).rules()
        elif numbering != DEFAULT_NUMBERING:
            raise KlondikeError("a numbering is for deal numbers, not for boards or decks")
        else:
            own.name = own.name if name is None else printable(str(name))
            numbering, chosen_rules = OWN_DEALS, own.rules or chosen_rules
            selection = Selection(range(1, own.size + 1), own)
        job = make_job(numbering, chosen_rules, player, limits, search, verify, best_score=best_score)
        parts: list[Records] = []
        with Batch(
            job, selection, jobs=jobs, db=db, scheduler=scheduler, recheck=recheck, resume=resume
        ) as batch:
            batch.run(lambda chunk, records: parts.append(records), progress=progress)
        records = np.concatenate(parts)
        parts.clear()
        deals_as_given = selection.numbers if numbers is None else numbers
        records[rising_order(deals_as_given)] = records.copy()
        changes, names = batch.ledger.recheck.changes, own.names.all() if own.names else None
        return Run(batch.job.subject, deals_as_given, records, changes, selection.deal_set, names)


def open_runs(db: str | os.PathLike[str]) -> list[Run]:
    """The runs of a results file that have results, in the order of ``klondike report``.

    As there, a range that was cut short counts only up to its first unfinished deal.
    """
    from klondike.batch.results.store import Store

    runs = []
    with closing(Store(db)) as store:
        for number, subject in list(store.subjects.items()):
            summary = RunSummary(number, subject, store.ranges(number), store.deal_sets(number))
            parts, names = [], []
            has_names = bool(store.names(number, 0))
            for block in store.blocks(number):
                records = store.load(number, block)
                offsets = np.flatnonzero(summary.add(block, records))
                parts.append(records[offsets])
                if has_names:
                    names += names_at(store.names(number, block), offsets)
            if stretches := [range(first, last + 1) for first, last in summary.ranges]:
                deals = stretches[0] if len(stretches) == 1 else list(itertools.chain(*stretches))
                runs.append(Run(subject, deals, np.concatenate(parts), (), summary.deal_set, names or None))
    return runs


def decks(deals: Iterable[int], *, numbering: str = DEFAULT_NUMBERING) -> NDArray[np.uint8]:
    """The cards of many deals, for a study in numpy: a row of ``Card.code`` a deal.

    The first 28 are the tableau row by row, each row starting a column later. The rest are drawn in order.

    >>> decks(range(1, 1001)).shape
    (1000, 52)
    """
    shuffle = numbering_named(numbering)
    numbers = whole_numbers(deals)
    if numbers:
        for end in (numbers[0], numbers[-1]) if isinstance(numbers, range) else (min(numbers), max(numbers)):
            shuffle.check(end)
    rows = np.empty((len(numbers), len(DECK)), np.uint8)
    for start in range(0, len(numbers), BLOCK_SIZE):
        rows[start : start + BLOCK_SIZE] = shuffle.decks(numbers[start : start + BLOCK_SIZE])
    return rows


def _read_deals(
    deals: Any, rules: Rules | None, layout: Dealing | None, own: OwnDeals
) -> Sequence[int] | None:
    """The numbers, if ``deals`` are numbers. Any other kind is added to ``own``."""
    check_layout(layout)
    overrides = rules.to_json() if rules else {}
    if isinstance(deals, str | os.PathLike):
        own.add_files([deals], overrides, layout)
    elif getattr(deals, "ndim", 0) > 1 or len(getattr(deals, "shape", ())) > 1:
        own.add_array(np.asarray(in_rows(np.asarray(deals).T, layout)).T, rules)
    elif isinstance(deals, Board):
        raise KlondikeError("run_batch takes many boards, as in [board]; solve takes one")
    elif isinstance(deals, range) or not isinstance(deals, Iterable) or getattr(deals, "ndim", 1) == 0:
        return whole_numbers(deals)
    else:
        rest = iter(deals)
        first = list(itertools.islice(rest, 1))
        deals = itertools.chain(first, rest)
        if not first or is_in_digits(first[0]) or not isinstance(first[0], Board | Iterable | os.PathLike):
            return whole_numbers(deals)
        if isinstance(first[0], os.PathLike) or (isinstance(first[0], str) and os.path.exists(first[0])):
            own.add_files(_paths(deals), overrides, layout)
        else:
            own.add_each((in_rows(deal, layout) for deal in deals), rules)
    return None


def _paths(deals: Iterable[Any]) -> list[Source]:
    paths = list(deals)
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise KlondikeError("a list of deals that starts with a path must hold only paths")
    return paths
