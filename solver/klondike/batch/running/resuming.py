"""Checks that an own player still plays the games of the stored run that it is to continue."""

import numpy as np

from klondike.batch.results.records import BLOCK_SIZE, Records, deal_numbers, is_decided
from klondike.batch.results.store import Store
from klondike.batch.running.chunks import Chunk
from klondike.batch.running.job_settings import Job
from klondike.batch.running.selection import Selection
from klondike.errors import KlondikeError
from klondike.model.verdict import UNDECIDED
from klondike.text import counted

_MIN_GAMES = 20
_LONGEST_GAMES = 5  # have the most decisions for an edit to change
_MAX_SHARE = 0.25  # of the stored games; this and the next bound a sample above the least
_MAX_SECONDS = 2.0
_MAX_BLOCKS = 16
_TIMEOUT_MARGIN = 4  # a game that came closer to the timeout may pass it by chance


class Sample:
    """Some finished ``games`` of a stored run, by deal number."""

    def __init__(self, store: Store, run: int, job: Job, selection: Selection) -> None:
        self._job = job
        self._name = f"run {run} of {store.path}"
        chance = np.random.default_rng(run)
        stored: dict[int, np.void] = {}
        last = selection.own.size if selection.own else None  # the run may have had more deals than these
        blocks = [block for block in store.blocks(run) if last is None or block * BLOCK_SIZE <= last]
        for block in chance.permutation(blocks)[:_MAX_BLOCKS].tolist():
            records = store.load(run, block)
            offsets = np.flatnonzero(is_decided(records))
            stored.update(zip(deal_numbers(block, offsets), records[offsets], strict=True))
        deals = [deal for deal in stored if last is None or deal <= last]
        if timeout := job.method.limits.timeout:
            deals = [deal for deal in deals if stored[deal]["seconds"] * _TIMEOUT_MARGIN < timeout] or deals
        deals.sort(key=lambda deal: -stored[deal]["nodes"])
        others = deals[_LONGEST_GAMES:]
        chance.shuffle(others)
        deals[_LONGEST_GAMES:] = others
        affordable = int((np.cumsum([stored[deal]["seconds"] for deal in deals]) < _MAX_SECONDS).sum())
        size = max(_MIN_GAMES, min(affordable, int(_MAX_SHARE * len(deals))))
        self.games = {deal: stored[deal] for deal in deals[:size]}

    def require_same(self, chunk: Chunk, results: Records) -> None:
        for deal, result in zip(deal_numbers(*chunk), results, strict=True):
            was, now = self._outcome(self.games[deal]), self._outcome(result)
            if was == now:
                continue
            advice = (
                "Raise --timeout, or leave out --resume to start a new run"
                if result["verdict"] == UNDECIDED
                else "If the player has changed, leave out --resume to start a new run. If it uses chance, "
                "seed that from the view at each move: random.Random(f'{view}{len(view.history)}')"
            )
            raise KlondikeError(
                f"cannot resume {self._name}: deal {deal} was {was}, and is now {now}. {advice}"
            )

    def _outcome(self, game: np.void) -> str:
        if game["verdict"] == UNDECIDED:
            return "out of time"
        subject = self._job.subject
        home = f" with {counted(game['home'], 'card')} home" if subject.best_score else ""
        return f"{subject.verdict_names[game['verdict']]} in {counted(game['nodes'], 'move')}{home}"
