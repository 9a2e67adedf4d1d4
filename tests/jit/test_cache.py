"""The kernel cache, on a kernel that compiles in a moment."""

import errno
import importlib.util
import io
import logging
import os
import random
import sys
import time

import pytest

from klondike.jit import cache_folders, notice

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


def test_only_what_a_kernel_imports_is_in_its_folders_name(tmp_path, monkeypatch, root):
    sources = {
        "kernels/entry.py": "from klondike.kernels import (\n    moves,\n)\n",
        "kernels/moves.py": "from klondike.cards import KING\nfrom klondike.kernels.entry import decide\n",
        "kernels/__init__.py": "",
        "cards.py": "KING = 13\n",
        "kernels/other.py": "",
    }
    (tmp_path / "klondike" / "kernels").mkdir(parents=True)
    monkeypatch.setattr(cache_folders, "_PACKAGES", tmp_path)
    for name, text in sources.items():
        (tmp_path / "klondike" / name).write_text(text)
    renames = []
    for name, text in sources.items():
        before = cache_folders.cache_folder(tmp_path / "klondike/kernels/entry.py")
        (tmp_path / "klondike" / name).write_text(text + "EDITED = 1\n")
        renames.append(before != cache_folders.cache_folder(tmp_path / "klondike/kernels/entry.py"))
    assert renames == [True, True, True, True, False]
    assert not cache_folders.is_cached("klondike.kernels.entry")


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_each_engine_says_once_how_long_it_compiles(comes_from_cache, monkeypatch, caplog):
    monkeypatch.setattr(notice, "_started", {})
    monkeypatch.setitem(notice.ENGINES, "cache_probe.", notice.Engine("the probe", 2))
    caplog.set_level(logging.INFO, "klondike")
    assert [comes_from_cache(5), comes_from_cache(0.5)] == [False, False]
    assert caplog.messages == ["Compiling the probe, which takes about 2 seconds. Later runs start at once."]
    notice._started.clear()
    assert comes_from_cache(5) and len(caplog.messages) == 1


def test_a_terminal_sees_the_seconds_counted_and_then_wiped(monkeypatch, caplog):
    monkeypatch.setattr(notice, "_started", {})
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    caplog.set_level(logging.INFO, "klondike")
    with notice.compiling("klondike.shortest.kernels"):
        deadline = time.monotonic() + 60
        while " s\r" not in terminal.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
    *_, count, wipe, rest = terminal.getvalue().split("\r")
    assert (count.endswith(" s"), wipe, rest) == (True, " " * len(count), "")
    assert "the shortener" in caplog.text
