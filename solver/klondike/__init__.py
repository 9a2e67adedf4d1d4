"""Solve Klondike deals and measure how many can be won.

The names in ``__all__``, which ``__init__.pyi`` lists, are the public API. The submodules may change.
"""

from typing import Any as _Any

import lazy_loader

from klondike.model import reader_hook as _reader_hook

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _read_board(*arguments: _Any) -> object:  # the readers are loaded when they are first wanted
    from klondike.deals.without_files import board_in

    return board_in(*arguments)


_reader_hook.read_board = _read_board
