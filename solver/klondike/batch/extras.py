"""The optional dependencies."""

import importlib

from klondike.errors import KlondikeError


def require_extra(extra: str, module: str, purpose: str) -> None:
    try:
        importlib.import_module(module)
    except ImportError:
        raise KlondikeError(
            f"{purpose} needs the {extra} extra; install it with: pip install 'klondike-solver[{extra}]'"
        ) from None
