"""Fails, by name, when numba drops or changes something private that the kernels rely on."""

import re
from pathlib import Path

import numba
import numpy as np
import pytest

import klondike
from klondike.jit import numba_internals

PRIVATE = re.compile(r"numba\.core|from numba import .*\bcore\b|\b_nrt\b|no_cfunc_wrapper|\._cache\b")


def test_no_other_file_uses_numbas_internals():
    sources = Path(klondike.__file__).parent.rglob("*.py")
    users = [source.name for source in sources if PRIVATE.search(source.read_text(encoding="utf-8"))]
    assert users == ["numba_internals.py"]


def test_the_options_still_switch_off_reference_counts():
    def choose(first, second, flag):
        chosen = first if flag else second
        return chosen[0]

    def code_with(**options):
        compiled = numba.njit(**options)(choose)
        assert compiled(np.arange(3), np.arange(5, 8), False) == 5
        return compiled.inspect_llvm(compiled.signatures[0])

    assert "NRT_decref" in code_with()
    assert "NRT_decref" not in code_with(**numba_internals.OPTIONS)


def test_an_option_that_numba_has_dropped_would_be_an_error():
    with pytest.raises(KeyError, match="no_such_option"):
        numba.njit(no_such_option=True)(lambda: 0)()


def test_the_target_processor_is_a_name_and_features():
    name, features = numba_internals.target_processor()
    assert isinstance(name, str)
    assert all(feature[0] in "+-" for feature in features if feature)


def test_a_helper_is_compiled_once_and_only_into_its_callers(monkeypatch):
    built = []
    finalize = numba_internals._HelperLibrary._finalize_final_module
    monkeypatch.setattr(
        numba_internals._HelperLibrary, "_finalize_final_module", lambda self: built.append(finalize(self))
    )

    def double(number):
        return 2 * number

    def quadruple(number):
        return double(double(number))

    numba_internals.register_helper(double, inline=True)
    numba_internals.register_helper(quadruple, inline=False)
    assert numba.njit(lambda number: double(1) + double(number=2) + quadruple(number))(10) == 46
    assert len(built) == 2
    assert hasattr(numba_internals.JITCodeLibrary, "_optimize_final_module")
