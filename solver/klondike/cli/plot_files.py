"""The file of ``--plot``."""

import io
import re
from pathlib import Path
from typing import TYPE_CHECKING

from klondike.batch.extras import require_extra
from klondike.errors import KlondikeError
from klondike.storage.outputs import Kind, write_output

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DPI = 150
_MAKER_FIELDS = {"png": "Software", "svg": "Creator", "pdf": "Creator"}
# Our name in that field. A paper that includes one of our plots may have it too, but starts otherwise.
_SIGNED = re.compile(
    rb"\x89PNG.{0,200}tEXtSoftware\0klondike"
    rb"|<\?xml[^>]*>\s*<!DOCTYPE svg.{0,2000}<dc:title>klondike</dc:title>"
    rb"|%PDF-1\.\d\n%\xac\xdc \xab\xba\n.*/Creator \(klondike\)",
    re.DOTALL,
)
PLOT = Kind("the --plot file", "a plot signed by klondike", _SIGNED.match)


def check_plot(name: str) -> None:
    """Refuse, before any work, a plot that could not be drawn in the file ``name``."""
    _format_of(name)
    require_extra("plot", "matplotlib", "a plot")


def save_plot(figure: "Figure", name: str) -> None:
    picture, format = io.BytesIO(), _format_of(name)
    figure.savefig(picture, format=format, dpi=_DPI, metadata={_MAKER_FIELDS[format]: "klondike"})
    write_output(name, PLOT, picture.getvalue())


def _format_of(name: str) -> str:
    if (format := Path(name).suffix[1:].lower()) not in _MAKER_FIELDS:
        raise KlondikeError(f"cannot tell the format of {name}; end its name in .png, .svg or .pdf")
    return format
