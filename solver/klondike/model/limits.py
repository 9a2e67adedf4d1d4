"""How much one search may spend."""

import math
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass
from numbers import Real
from typing import Any

from klondike.errors import KlondikeError, require_whole_number

DEFAULT_MEMORY_MB = 1024
SEARCHES = ("ladder", "plain")

# Polled every few milliseconds. Once it returns true, the engine gives what it has.
Stop = Callable[[], bool]


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Seconds, positions expanded and megabytes of tables, each for one deal. ``None`` is no limit."""

    timeout: float | None = None
    max_nodes: int | None = None
    memory: int = DEFAULT_MEMORY_MB

    def __post_init__(self) -> None:
        # numpy's numbers are stored as plain ones.
        if self.timeout is not None:
            is_positive = isinstance(self.timeout, float | Real) and 0 < self.timeout < math.inf
            if not is_positive or int(self.timeout) > sys.float_info.max:
                raise KlondikeError(f"timeout must be a number of seconds above 0, not {self.timeout!r}")
            object.__setattr__(self, "timeout", float(self.timeout))
        if self.max_nodes is not None:
            object.__setattr__(
                self, "max_nodes", require_whole_number("max_nodes", self.max_nodes, 1, 10**18)
            )
        object.__setattr__(self, "memory", require_whole_number("memory", self.memory, 1, 10**9))

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
