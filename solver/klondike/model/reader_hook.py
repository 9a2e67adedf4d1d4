"""Where ``Board.from_text`` finds its reader, which is built on the model and so cannot be imported by it.

The package's ``__init__``, which stands above every layer, sets it.
"""

from collections.abc import Callable
from typing import Any

read_board: Callable[..., Any]
