"""The kernel cache, on a kernel that compiles in a moment."""

import errno
import importlib.util
import os
import random
import re
import sys
from pathlib import Path

import pytest

import klondike
from klondike.jit import cache_folders

PROBE = """
from klondike.jit.decorators import kernel

@kernel
def probe(number):
    return number * 3 + 1
"""


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("KLONDIKE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "kernels"


@pytest.fixture
def comes_from_cache(root, tmp_path, monkeypatch):
    """Imports and calls the kernel as a new process would, and checks its answer."""
    source = tmp_path / "cache_probe.py"
    source.write_text(PROBE)

    def run(number=5):
        spec = importlib.util.spec_from_file_location("cache_probe", source)
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "cache_probe", module)
        spec.loader.exec_module(module)
        assert module.probe(number) == number * 3 + 1
        return bool(module.probe.stats.cache_hits)

    return run


def flip_a_bit(path, place):
    data = bytearray(path.read_bytes())
    data[int(place * len(data))] ^= 0x10
    path.write_bytes(data)


DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "halved": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "noise": lambda path: path.write_bytes(random.Random(1).randbytes(500)),
    "one bit": lambda path: flip_a_bit(path, 0.1),
    "removed": lambda path: path.unlink(),
    "now a folder": lambda path: (path.unlink(), (path / "inner").mkdir(parents=True)),
}


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_compiled_again_and_mended(comes_from_cache, root, damage, suffix, caplog):
    assert not comes_from_cache()
    [path] = root.rglob(f"*.{suffix}")
    DAMAGE[damage](path)
    assert [comes_from_cache(), comes_from_cache()] == [False, True]
    assert not caplog.text


def test_one_signatures_code_is_never_run_for_another(comes_from_cache, root):
    assert [comes_from_cache(5), comes_from_cache(0.5), comes_from_cache(5)] == [False, False, True]
    first, second = root.rglob("*.nbc")
    swapped = {first: second.read_bytes(), second: first.read_bytes()}
    for path, data in swapped.items():
        path.write_bytes(data)
    assert [comes_from_cache(5), comes_from_cache(0.5)] == [False, False]


def test_a_file_in_place_of_the_caches_folder_is_replaced(comes_from_cache, root):
    root.parent.mkdir()
    root.touch()
    assert [comes_from_cache(), comes_from_cache()] == [False, True]


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS, errno.EACCES])
def test_a_disk_that_cannot_be_written_is_named_once(comes_from_cache, root, monkeypatch, caplog, code):
    def refuse(*_, **__):
        raise OSError(code, os.strerror(code))

    assert not comes_from_cache(5)
    for name in ("replace", "utime"):
        monkeypatch.setattr(os, name, refuse)
    assert [comes_from_cache(0.5), comes_from_cache(0.5), comes_from_cache(5)] == [False, False, True]
    [warning] = caplog.messages
    assert os.strerror(code) in warning and str(root) in warning
    assert len(list(root.rglob("*.nb*"))) == 2


def test_an_engines_cache_is_named_by_all_that_its_kernels_import():
    package = Path(klondike.__file__).parent
    for source in package.rglob("*.py"):
        if "\n@kernel\n" in source.read_text(encoding="utf-8"):
            hashed = cache_folders.sources_for(source.parent)
            assert package / "model/board.py" not in hashed
            for module in re.findall(
                r"^from klondike\.(\S+) import", source.read_text(encoding="utf-8"), re.M
            ):
                path = package / module.replace(".", "/")
                assert path.is_dir() or path.with_suffix(".py") in hashed, (source, module)
