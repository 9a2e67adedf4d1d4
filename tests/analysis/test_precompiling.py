import pytest

from klondike.shortest import precompiling


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache on two cores, with a second process that only leaves a trace in it."""
    monkeypatch.setattr(precompiling, "is_cached", lambda module: False)
    monkeypatch.setattr(precompiling, "_can_run_beside", lambda: True)
    monkeypatch.setattr(precompiling, "_started", [])
    monkeypatch.setattr(precompiling, "_PROGRAM", f"open({str(tmp_path / 'trace')!r}, 'w')")
    precompiling.start.cache_clear()
    return tmp_path


def test_an_empty_cache_is_filled_by_a_second_process(cache):
    precompiling.start()
    precompiling.wait()
    assert (cache / "trace").exists()


def test_a_complete_cache_starts_nothing(cache, monkeypatch):
    monkeypatch.setattr(precompiling, "is_cached", lambda module: True)
    precompiling.start()
    assert not precompiling._started


def test_a_second_process_that_hangs_is_ended(cache, monkeypatch):
    monkeypatch.setattr(precompiling, "_PROGRAM", "import time; time.sleep(600)")
    monkeypatch.setattr(precompiling, "_MAX_WAIT_SECONDS", 0.05)
    precompiling.start()
    precompiling.wait()
    assert precompiling._started[0].returncode


def test_a_second_process_that_cannot_start_is_done_without(cache, monkeypatch):
    monkeypatch.setattr(precompiling.sys, "executable", str(cache / "no such program"))
    precompiling.start()
    assert not precompiling._started
