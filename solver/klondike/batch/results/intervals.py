"""95% confidence intervals. An unknown deal always widens them: it counts against each end."""

import math

import numpy as np
from numpy.typing import NDArray

from klondike.errors import KlondikeError
from klondike.model.rates import Interval, Z, wilson_lower_end
from klondike.model.verdict import LOST, UNDECIDED, WON

FINEST_PRECISION = 0.0001
COARSEST_PRECISION = 50


def mean_interval(values: NDArray[np.int64], least: NDArray[np.int64], most: NDArray[np.int64]) -> Interval:
    """The normal interval of a mean. ``least`` and ``most`` count the deals at each of the rising ``values``.

    The lower end takes each deal at its least, and the upper end at its most.

    >>> [round(end, 2) for end in mean_interval(np.array([0, 52]), np.array([50, 50]), np.array([50, 50]))]
    [20.88, 31.12]
    """
    return _mean_lower_end(values, least), 0.0 - _mean_lower_end(-values[::-1], most[::-1])


def deals_for_precision(points: float) -> int:
    """The fewest deals that give an interval within ± ``points`` percentage points, whatever the rate.

    >>> deals_for_precision(0.1)
    960361
    """
    if not FINEST_PRECISION <= points <= COARSEST_PRECISION:
        raise KlondikeError(
            f"precision must be from {FINEST_PRECISION} to {COARSEST_PRECISION} percentage points, "
            f"not {points:g}"
        )
    # The interval is widest at a rate of one half, where half its width is Z / (2 sqrt(deals + Z²)).
    return max(1, math.ceil((Z / (2 * points / 100)) ** 2 - Z**2))


def decimals_for(interval: Interval) -> int:
    """Enough decimals of a percentage to show two digits of the interval's width."""
    width = interval[1] - interval[0]
    return 2 if width > 0.002 else 3 if width > 0.0002 else 4


def joint_counts(first: NDArray[np.int8], second: NDArray[np.int8]) -> NDArray[np.int64]:
    """How many deals have each pair of verdict codes: a row for each code in ``first``."""
    return np.bincount(3 * first + second, minlength=9).reshape(3, 3)


def paired_difference(joint: NDArray[np.int64]) -> tuple[float, Interval]:
    """The first win rate less the second, and its interval, from a ``joint_counts``."""
    difference = int(joint[WON].sum() - joint[:, WON].sum()) / int(joint.sum())
    return difference, (_paired_lower_end(joint), -_paired_lower_end(joint.T))


def _mean_lower_end(values: NDArray[np.int64], counts: NDArray[np.int64]) -> float:
    deals, lowest = int(counts.sum()), int(values[0])
    mean = int(counts @ values) / deals
    if np.count_nonzero(counts) == 1:  # no spread has been seen, but a small share may yet be at the lowest
        return lowest + (mean - lowest) * wilson_lower_end(deals, deals)
    variance = float(counts @ (values - mean) ** 2) / (deals - 1)
    return max(float(lowest), mean - Z * math.sqrt(variance / deals))


def _paired_lower_end(joint: NDArray[np.int64]) -> float:
    """Bonett and Price's interval: Wald's, with one deal added to each kind of disagreement."""
    deals = int(joint.sum()) + 2
    gained = (int(joint[WON, LOST]) + 1) / deals
    dropped = (int(joint[np.ix_([LOST, UNDECIDED], [WON, UNDECIDED])].sum()) + 1) / deals
    difference = gained - dropped
    return max(-1.0, difference - Z * math.sqrt((gained + dropped - difference**2) / deals))
