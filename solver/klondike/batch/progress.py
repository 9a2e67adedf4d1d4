"""The progress bar, with the estimate so far."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from klondike.batch.records import Tally
from klondike.batch.text import estimate

ShowProgress = Callable[[int, int, Tally], None]  # deals reused, deals computed, the unbroken range


@contextmanager
def progress_bar(total: int, wanted: bool) -> Iterator[ShowProgress]:
    """Draws only on a terminal."""
    if not (wanted and sys.stderr and sys.stderr.isatty()):
        yield lambda reused, computed, tally: None
        return

    from tqdm import tqdm
    from tqdm.contrib.logging import logging_redirect_tqdm

    tqdm.monitor_interval = 0  # its thread would make forking unsafe
    layout = "{percentage:3.0f}%|{bar}| {n:,}/{total:,} [{elapsed}<{remaining}]{postfix}"
    with ExitStack() as stack:
        bar = stack.enter_context(tqdm(total=total, bar_format=layout, leave=False, miniters=0, smoothing=0))
        if (notices := logging.getLogger("klondike")).handlers:
            stack.enter_context(logging_redirect_tqdm([notices]))

        def show(reused: int, computed: int, tally: Tally) -> None:
            bar.initial = reused  # stored deals say nothing about the time that remains
            if tally.deals:
                bar.set_postfix_str(estimate(tally), refresh=False)
            bar.update(reused + computed - bar.n)

        yield show
