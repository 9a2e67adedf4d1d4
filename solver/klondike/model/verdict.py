"""What an engine answers with."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Verdict(StrEnum):
    """``UNWINNABLE`` is a proof. A search cut short by any limit gives ``UNKNOWN``."""

    WINNABLE = "winnable"
    UNWINNABLE = "unwinnable"
    UNKNOWN = "unknown"


# How kernels and stored results write a verdict: its place in VERDICTS.
LOST, WON, UNDECIDED = 0, 1, 2
VERDICTS = (Verdict.UNWINNABLE, Verdict.WINNABLE, Verdict.UNKNOWN)

# What can leave a verdict unknown. "memory" is the user's limit, and "system_memory" the system's refusal.
LIMITS = (None, "timeout", "max_nodes", "memory", "system_memory")


class Outcomes(NamedTuple):
    """One element a deal. ``verdicts`` holds verdict codes, and ``limits`` places in ``LIMITS``."""

    verdicts: NDArray[np.int8]
    nodes: NDArray[np.int64]
    seconds: NDArray[np.float64]
    limits: NDArray[np.int8] | None = None
    home: NDArray[np.int8] | None = None  # the most cards brought home, if that was asked
    home_bound: NDArray[np.int8] | None = None  # no line brings more
