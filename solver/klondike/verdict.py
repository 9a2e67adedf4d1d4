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


class Outcomes(NamedTuple):
    """One element a deal. ``verdicts`` holds verdict codes."""

    verdicts: NDArray[np.int8]
    nodes: NDArray[np.int64]
    seconds: NDArray[np.float64]
