from contextlib import closing

import numpy as np
import pytest

from klondike import Rules
from klondike.batch.results.records import BLOCK_SIZE, RECORD, deal_numbers
from klondike.batch.results.store import Store
from klondike.batch.running.chunks import Reply
from klondike.batch.running.job_settings import make_job
from klondike.batch.running.ledger import Ledger
from klondike.batch.running.selection import Selection
from klondike.model.limits import Limits


@pytest.mark.parametrize("with_store", [False, True])
def test_replies_in_any_order_and_cut_anywhere_are_released_once_and_in_order(tmp_path, with_store):
    deals = range(5000, 5 * BLOCK_SIZE + 7)
    job = make_job("solvitaire", Rules(), None, Limits(), "ladder", False)
    generator = np.random.default_rng(1)
    in_hand, released = [], []
    with closing(Store(tmp_path / "a.db", create=True)) as store:
        ledger = Ledger(job, Selection(deals), store if with_store else None, redo_all=False)
        slowest = ledger.take(1)
        while not ledger.is_finished:
            while len(in_hand) < 6 and (chunk := ledger.take(3000)):
                in_hand.append(chunk)
            if slowest and not in_hand:
                assert not released
                ledger.save()
                in_hand, slowest = [slowest], None
            if in_hand:
                chunk = in_hand.pop(generator.integers(len(in_hand)))
                numbers = deal_numbers(*chunk)[: generator.integers(4000)]
                results = np.zeros(len(numbers), RECORD)
                results["nodes"] = numbers
                ledger.record(Reply(chunk, results, 0))
            ledger.prepare_release()
            if ready := ledger.release():
                released += ready[1]["nodes"].tolist()
    assert released == list(deals)
    assert ledger.computed == len(deals)
