"""What a search can conclude."""

from enum import StrEnum


class Verdict(StrEnum):
    """``UNWINNABLE`` is a proof. A search cut short by any limit gives ``UNKNOWN``."""

    WINNABLE = "winnable"
    UNWINNABLE = "unwinnable"
    UNKNOWN = "unknown"


# How kernels and stored results write a verdict: its place in VERDICTS.
LOST, WON, UNDECIDED = 0, 1, 2
VERDICTS = (Verdict.UNWINNABLE, Verdict.WINNABLE, Verdict.UNKNOWN)
