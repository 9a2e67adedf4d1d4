"""The progress bar, with the estimate so far: on a terminal, or in a notebook."""

import html
import logging
import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext

ShowProgress = Callable[[int, int, str], None]  # deals reused, deals computed, the estimate in words

_NOTEBOOK_REFRESH_SECONDS = 0.25


def progress_bar(total: int, wanted: bool) -> AbstractContextManager[ShowProgress]:
    if wanted and _is_in_notebook():
        return _notebook_bar(total)
    if wanted and sys.stderr and sys.stderr.isatty():
        return _terminal_bar(total)
    return nullcontext(lambda reused, computed, estimate: None)


def _is_in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


@contextmanager
def _terminal_bar(total: int) -> Iterator[ShowProgress]:
    from tqdm import tqdm
    from tqdm.contrib.logging import logging_redirect_tqdm

    tqdm.monitor_interval = 0  # its thread would make forking unsafe
    layout = "{percentage:3.0f}%|{bar}| {n:,}/{total:,} [{elapsed}<{remaining}]{postfix}"
    with ExitStack() as stack:
        bar = stack.enter_context(tqdm(total=total, bar_format=layout, leave=False, miniters=0, smoothing=0))
        if (notices := logging.getLogger("klondike")).handlers:
            stack.enter_context(logging_redirect_tqdm([notices]))

        def show(reused: int, computed: int, estimate: str) -> None:
            bar.initial = reused  # stored deals say nothing about the time that remains
            bar.set_postfix_str(estimate, refresh=False)
            bar.update(reused + computed - bar.n)

        yield show


@contextmanager
def _notebook_bar(total: int) -> Iterator[ShowProgress]:
    """One output that is updated in place. tqdm's notebook bar would need ipywidgets."""
    from tqdm import tqdm

    output = sys.modules["IPython.display"].DisplayHandle()
    start, drawn_at = time.monotonic(), -math.inf
    latest = 0, 0, ""

    def content(reused: int, computed: int, estimate: str) -> dict[str, str]:
        layout = "{n:,}/{total:,} [{elapsed}<{remaining}]{postfix}"
        done, elapsed = reused + computed, time.monotonic() - start
        text = tqdm.format_meter(done, total, elapsed, bar_format=layout, postfix=estimate, initial=reused)
        bar = f'<progress value="{done}" max="{total}"></progress>'
        return {"text/plain": text, "text/html": f"{bar} {html.escape(text)}"}

    def show(reused: int, computed: int, estimate: str) -> None:
        nonlocal latest, drawn_at
        latest = reused, computed, estimate
        if time.monotonic() > drawn_at + _NOTEBOOK_REFRESH_SECONDS:
            output.update(content(*latest), raw=True)
            drawn_at = time.monotonic()

    output.display(content(*latest), raw=True)
    try:
        yield show
    finally:
        output.update(content(*latest), raw=True)
