from contextlib import closing

import pytest

from batch.harness import Processes


@pytest.fixture
def processes(tmp_path):
    with closing(Processes(tmp_path)) as started:
        yield started
