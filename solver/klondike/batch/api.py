"""Batches from Python."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from klondike.batch.intervals import joint_counts, paired_difference
from klondike.batch.job import Subject, make_job
from klondike.batch.records import BLOCK_SIZE, Records, Tally
from klondike.batch.selection import Selection, whole_numbers
from klondike.batch.text import estimate
from klondike.cards import DECK
from klondike.deals.numberings import DEFAULT_NUMBERING, numbering_named
from klondike.errors import KlondikeError
from klondike.limits import DEFAULT_MEMORY_MB, Limits
from klondike.rules import Rules


class Run:
    """What ``run_batch`` returns.

    ``won``, ``lost`` and ``unknown`` count deals. ``rate`` is the share won, and ``interval`` its 95%
    interval, with unknown deals lost for the lower end and won for the upper. ``verdicts``, ``nodes`` and
    ``seconds`` are arrays in the order of ``deals``. ``changes`` lists the stored verdicts that a recheck
    changed, as ``(deal, old, new)``.
    """

    def __init__(
        self,
        subject: Subject,
        deals: Sequence[int],
        records: Records,
        changes: Iterable[tuple[int, str, str]],
    ) -> None:
        self._subject = subject
        self._codes: NDArray[np.int8] = records["verdict"]
        self._tally = tally = Tally()
        tally.add(records)
        self.deals = deals
        self.numbering, self.rules, self.player = subject.numbering, subject.rules, subject.player
        self.won, self.lost, self.unknown = tally.won, tally.lost, tally.unknown
        self.rate, self.interval = tally.rate, tally.interval
        self.nodes: NDArray[np.int64] = records["nodes"].copy()
        self.seconds: NDArray[np.float64] = records["seconds"].astype(np.float64)
        self.changes = sorted(changes)

    @cached_property
    def verdicts(self) -> NDArray[np.object_]:
        """Each a ``Verdict``, which equals its name; for a player, ``"won"`` or ``"lost"``."""
        return np.array(self._subject.verdict_names, object)[self._codes]

    def difference(self, other: "Run") -> tuple[float, tuple[float, float]]:
        """This rate less that of ``other`` on the same deals, and the 95% interval of that difference."""
        same_deals = self.deals == other.deals or list(self.deals) == list(other.deals)
        if self.numbering != other.numbering or not same_deals:
            raise KlondikeError("a paired difference needs two runs on the same deals")
        return paired_difference(joint_counts(self._codes, other._codes))

    def __repr__(self) -> str:
        return (
            f"<Run of {len(self.deals):,} {self.numbering} deals, {self._subject}: {estimate(self._tally)}>"
        )


def run_batch(
    deals: Iterable[int],
    rules: Rules | None = None,
    *,
    numbering: str = DEFAULT_NUMBERING,
    player: str | None = None,
    timeout: float | None = None,
    max_nodes: int | None = None,
    memory: int = DEFAULT_MEMORY_MB,
    search: str = "ladder",
    jobs: int | None = None,
    scheduler: str | None = None,
    db: str | os.PathLike[str] | None = None,
    verify: bool = False,
    recheck: bool = False,
    progress: bool = False,
) -> Run:
    """Decide these deals, or have ``player`` play them. The options are those of ``klondike batch``.

    With ``db``, results are saved as they come, and deals that the file has settled are not done again.
    ``progress`` shows a bar, on a terminal.

    >>> run = run_batch(range(1, 101), jobs=1)
    >>> run.won + run.lost, run.unknown, str(run.verdicts[0])
    (100, 0, 'unwinnable')
    """
    from klondike.batch.runner import Batch  # sqlite3 and multiprocessing would slow every command's start

    numbers = whole_numbers(deals)
    selection = Selection(numbers, numbering)
    limits = Limits(timeout=timeout, max_nodes=max_nodes, memory=memory)
    job = make_job(numbering, Rules() if rules is None else rules, player, limits, search, verify)
    parts: list[Records] = []
    with Batch(job, selection, jobs=jobs, db=db, scheduler=scheduler, recheck=recheck) as batch:
        batch.run(lambda chunk, records: parts.append(records), progress=progress)
    records = np.concatenate(parts)
    parts.clear()
    if numbers != selection.numbers:
        records[sorted(range(len(numbers)), key=numbers.__getitem__)] = records.copy()
    return Run(job.subject, numbers, records, batch.ledger.recheck.changes)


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
