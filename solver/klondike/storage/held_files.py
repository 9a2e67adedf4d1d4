"""Waiting for a file that another program has open for a moment."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)  # seconds


def when_released(change: Callable[[], T]) -> T:
    """Call ``change``, again for about a second if it is denied.

    Windows will not replace, rename or delete an open file, and virus scanners open each new one.
    """
    for pause in _PAUSES:
        with suppress(PermissionError):
            return change()
        time.sleep(pause)
    return change()
