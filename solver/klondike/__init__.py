"""Solve Klondike deals and measure how many can be won.

The names in ``__all__``, which ``__init__.pyi`` lists, are the public API. The submodules may change.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
