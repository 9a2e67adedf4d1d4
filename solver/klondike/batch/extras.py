"""The optional dependencies."""

import importlib
from pathlib import Path

from klondike.errors import KlondikeError

PLOT_FORMATS = ("png", "svg", "pdf")


def require_extra(extra: str, module: str, purpose: str) -> None:
    try:
        importlib.import_module(module)
    except ImportError:
        raise KlondikeError(
            f"{purpose} needs the {extra} extra; install it with: pip install 'klondike-solver[{extra}]'"
        ) from None


def check_plot(name: str) -> None:
    """Refuse, before any work, a plot that could not be drawn in the file ``name``."""
    if Path(name).suffix[1:].lower() not in PLOT_FORMATS:
        raise KlondikeError(f"cannot tell the format of {name}; end its name in .png, .svg or .pdf")
    require_extra("plot", "matplotlib", "a plot")
