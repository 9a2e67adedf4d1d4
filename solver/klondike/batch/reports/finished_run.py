"""A finished run, as Python users get it."""

import importlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from klondike.batch.extras import require_extra
from klondike.batch.reports.as_csv import settings_of
from klondike.batch.reports.run_summary import RunSummary
from klondike.batch.results.intervals import joint_counts, paired_difference
from klondike.batch.results.records import Records, blank_records, by_block, rising_order
from klondike.batch.results.subject import DealSet, Subject
from klondike.batch.results.tally import HomeDifferences, Tally
from klondike.errors import KlondikeError
from klondike.model.rates import Interval

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Run:
    """The results of ``run_batch``, or a stored run from ``open_runs``.

    ``won``, ``lost`` and ``unknown`` count deals. ``rate`` is the share won, and ``interval`` its 95%
    interval, with unknown deals lost for the lower end and won for the upper. ``verdicts``, ``nodes`` and
    ``seconds`` are arrays in the order of ``deals``; own deals are numbered from 1, and those of files
    have ``names``. ``changes`` lists the stored verdicts that a recheck changed, as ``(deal, old, new)``.

    With ``best_score``, the arrays ``home`` and ``home_bound`` have the cards brought home and the most that
    can be, and there are ``mean_home`` and ``mean_home_interval``. Without it, all four are ``None``.
    """

    def __init__(
        self,
        subject: Subject,
        deals: Sequence[int],
        records: Records,
        changes: Iterable[tuple[int, str, str]] = (),
        deal_set: DealSet | None = None,
        names: list[str] | None = None,
    ) -> None:
        self._subject, self._records, self._deal_set = subject, records, deal_set
        self._tally = tally = Tally()
        tally.add(records)
        self.deals = deals
        self.numbering, self.rules, self.player = subject.numbering, subject.rules, subject.player
        self.name = deal_set.name if deal_set else None
        self.names = names
        self.won, self.lost, self.unknown = tally.won, tally.lost, tally.unknown
        self.rate, self.interval = tally.rate, tally.interval
        self.nodes: NDArray[np.int64] = records["nodes"].copy()
        self.seconds: NDArray[np.float64] = records["seconds"].astype(np.float64)
        self.changes = sorted(changes)
        self.best_score = scored = subject.best_score
        self.home: NDArray[np.int64] | None = records["home"].astype(np.int64) if scored else None
        self.home_bound: NDArray[np.int64] | None = records["home_bound"].astype(np.int64) if scored else None
        self.mean_home = tally.mean_home if scored else None
        self.mean_home_interval = tally.mean_home_interval if scored else None

    @cached_property
    def verdicts(self) -> NDArray[np.object_]:
        """Each a ``Verdict``, which equals its name; for a player, ``"won"`` or ``"lost"``."""
        return np.array(self._subject.verdict_names, object)[self._records["verdict"]]

    def difference(self, other: "Run", *, by_row: bool = False) -> tuple[float, Interval]:
        """This rate less that of ``other`` on the same deals, and the 95% interval of that difference.

        ``by_row`` pairs the deals by their order, for two equally long runs on deals that differ.
        """
        self._require_paired(other, by_row)
        return paired_difference(joint_counts(self._records["verdict"], other._records["verdict"]))

    def home_difference(self, other: "Run", *, by_row: bool = False) -> tuple[float, Interval]:
        """As ``difference``, for the mean number of cards home in two runs with ``best_score``."""
        self._require_paired(other, by_row)
        if not (self.best_score and other.best_score):
            raise KlondikeError("only runs with best_score count the cards home")
        differences = HomeDifferences()
        differences.add(self._records, other._records)
        return differences.mean, differences.interval

    def to_dict(self) -> dict[str, NDArray[Any]]:
        """The columns of the run's CSV. Deal numbers are Python's integers if any is beyond 64 bits."""
        last = max(self.deals[0], self.deals[-1]) if isinstance(self.deals, range) else max(self.deals)
        settings = settings_of(self._subject)
        columns = {
            "deal": np.array(self.deals, np.int64 if last < 2**63 else object),
            "verdict": np.array([*map(str, self._subject.verdict_names)])[self._records["verdict"]],
            "nodes": self.nodes,
            "seconds": self.seconds,
            **{name: np.broadcast_to(value, len(self.deals)) for name, value in settings.items()},
            "home": self.home,
            "home_bound": self.home_bound,
            "name": np.array(self.names, object) if self.names else None,
        }
        return {name: column for name, column in columns.items() if column is not None}

    def to_pandas(self) -> Any:
        """The columns as a pandas ``DataFrame``."""
        return _data_frame("pandas", self.to_dict())

    def to_polars(self) -> Any:
        """The columns as a polars ``DataFrame``. Deal numbers are text if any is beyond 64 bits."""
        columns = self.to_dict()
        as_text = {
            name: [None if value is None else str(value) for value in column]
            for name, column in columns.items()
            if column.dtype == object
        }
        return _data_frame("polars", columns | as_text)

    def plot(self) -> "Figure":
        """The plots of ``klondike report``, as a matplotlib figure."""
        return plot_runs([self])

    def __repr__(self) -> str:
        deals = self._subject.deals_phrase(len(self.deals), self._deal_set)
        unknown = f", {self.unknown:,} unknown" if self.unknown else ""
        return f"<Run of {deals}, {self._subject}: {self._tally.estimate(self.best_score)}{unknown}>"

    def _require_paired(self, other: "Run", by_row: bool) -> None:
        if not isinstance(other, Run):
            raise KlondikeError(f"a difference needs another Run, not {type(other).__name__}")
        if by_row and len(self.deals) != len(other.deals):
            raise KlondikeError(
                f"runs of {len(self.deals):,} and {len(other.deals):,} deals cannot be paired"
            )
        if not (by_row or self._has_the_deals_of(other)):
            raise KlondikeError(
                "a paired difference needs two runs on the same deals; by_row=True pairs others in order"
            )

    def _has_the_deals_of(self, other: "Run") -> bool:
        ours, theirs = (run._deal_set.digest if run._deal_set else run.numbering for run in (self, other))
        return ours == theirs and (self.deals == other.deals or list(self.deals) == list(other.deals))

    def _summary(self, number: int) -> RunSummary:
        summary = RunSummary(number, self._subject, [], [self._deal_set] if self._deal_set else [])
        order = rising_order(self.deals)
        deals = self.deals[order] if isinstance(order, slice) else sorted(self.deals)
        records = self._records[order]
        for block, offsets in by_block(deals):
            whole = blank_records()
            whole[offsets], records = records[: len(offsets)], records[len(offsets) :]
            summary.add(block, whole)
        return summary


def plot_runs(runs: Iterable[Run]) -> "Figure":
    """Draw runs together in a matplotlib figure, with a legend that says how they differ."""
    runs = list(runs) if isinstance(runs, Iterable) else [runs]
    if not all(isinstance(run, Run) for run in runs):
        raise KlondikeError("plot_runs takes a list of Run, as run_batch and open_runs give them")
    require_extra("plot", "matplotlib", "a plot")
    from klondike.batch.reports.as_plots import draw_runs  # imports matplotlib

    return draw_runs([run._summary(number) for number, run in enumerate(runs, 1)])


def _data_frame(library: str, columns: dict[str, Any]) -> Any:
    try:
        module = importlib.import_module(library)
    except ImportError:
        raise KlondikeError(f"{library} is not installed; install it with: pip install {library}") from None
    return module.DataFrame(columns)
