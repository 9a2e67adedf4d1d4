"""What a kernel takes and gives, on kernels that compile in a moment."""

import gc
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import klondike
from klondike.jit.records import Int16, Record, new_records


class Pile(Record):
    cards: Int16
    weight: float


class Table(NamedTuple):
    piles: object
    scale: float
    is_doubled: bool


WEIGH = """
@kernel
def weigh(table, pile, extra):
    pile.cards += extra
    return len(table.piles), table.piles[1].weight * table.scale * (2 if table.is_doubled else 1), extra < 0
"""


def test_records_tuples_and_numbers_go_in_and_come_out(imported):
    weigh, piles = imported(WEIGH).weigh, new_records(Pile, 3)
    piles[1].weight = 1.5
    assert weigh(Table(piles, 0.5, True), piles[2], np.int32(7)) == (3, 1.5, False)
    assert weigh(Table(piles, np.float64(2), np.False_), extra=-2, pile=piles[2]) == (3, 3.0, True)
    assert piles["cards"].tolist() == [0, 0, 5]


def test_bound_arguments_are_kept_alive_and_shared(imported):
    piles = new_records(Pile, 100_000)
    piles[1].weight = 4
    weigh = imported(WEIGH).weigh.bind(Table(piles.copy(), 1.0, False), piles[0])
    gc.collect()
    assert [weigh(2), weigh(3), piles[0].cards] == [(100_000, 4.0, False)] * 2 + [5]


def test_an_array_may_have_any_layout(imported):
    module = imported("@kernel\ndef corner(grid): return grid[1, grid.shape[1] - 1] + 100 * len(grid)")
    grid = np.arange(24, dtype=np.uint8).reshape(4, 6)
    frozen = np.frombuffer(grid.tobytes(), np.uint8).reshape(4, 6)
    for each in (grid, grid.T, grid[::2, ::-1], frozen, grid * 0.5):
        assert module.corner(each) == int(each[1, -1] * 2) / 2 + 100 * len(each)


def test_a_kernel_calls_helpers_and_kernels_and_may_return_nothing(imported):
    module = imported(
        "@inlined\ndef twice(n): return 2 * n\n@kernel\ndef bits(n): return count_bits(n)\n"
        "@kernel\ndef fill(out): out[0] = twice(bits(-1))"
    )
    out = np.zeros(1, np.int64)
    assert (module.fill(out), out[0]) == (None, 128)


def test_an_exception_is_never_taken_for_a_result(imported):
    module = imported("@kernel\ndef check(n):\n    if n: raise ValueError\n    return 1")
    assert module.check(0) == 1
    with pytest.raises(RuntimeError, match="NUMBA_DISABLE_JIT"):
        module.check(1)


@pytest.mark.slow
def test_a_warm_run_imports_numba_only_for_its_random_numbers(imported):
    module = imported(
        "@kernel\ndef bits(n): return count_bits(n)\n@kernel\ndef die(n): return np.random.randint(n)"
    )
    assert (module.bits(7), module.die(1)) == (3, 0)
    code = (
        "import sys, probes as p; print(p.bits(7), 'numba' in sys.modules, p.die(1), 'numba' in sys.modules)"
    )

    def run(**settings):
        folder, environment = Path(module.__file__).parent, os.environ | settings
        return subprocess.check_output([sys.executable, "-c", code], cwd=folder, env=environment, text=True)

    assert run() == "3 False 0 True\n"
    assert run(NUMBA_DISABLE_JIT="1") == "3 False 0 False\n"


def test_only_the_compiler_uses_numba():
    sources = Path(klondike.__file__).parent.rglob("*.py")
    imports = re.compile(r"^(from|import) (numba|llvmlite)", re.MULTILINE)
    assert [path.name for path in sources if imports.search(path.read_text("utf-8"))] == ["compiler.py"]
