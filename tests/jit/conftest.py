import importlib.util

import pytest

from klondike.jit import cache

HEADER = """
import numpy as np
from klondike.jit.bits import count_bits
from klondike.jit.decorators import inlined, kernel
"""


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("KLONDIKE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "kernels"


@pytest.fixture
def imported(root, tmp_path):
    """Imports some kernels afresh, as a new process would."""
    source = tmp_path / "sources" / "probes.py"
    source.parent.mkdir()

    def load(text):
        source.write_text(HEADER + text)
        cache.folder_for.cache_clear()
        module = importlib.util.module_from_spec(importlib.util.spec_from_file_location("probes", source))
        exec(compile(source.read_text(), source, "exec"), vars(module))
        return module

    return load
