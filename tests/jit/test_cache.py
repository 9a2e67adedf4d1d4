"""The kernel cache, on a kernel that compiles in a moment."""

import errno
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

import klondike
from klondike.jit import cache
from klondike.jit.calls import without_compiling

PROBE = """
@inlined
def triple(number): return number * 3

@kernel
def probe(number): return triple(number) + 1
"""


@pytest.fixture
def comes_from_cache(imported):
    """Calls the kernel as a new process would, and checks its answers."""

    def run(number=5):
        probe = imported(PROBE).probe
        with without_compiling() as uncompiled:
            assert probe(number) == number * 3 + 1
        assert probe(number) == number * 3 + 1
        return not uncompiled

    return run


def kept(root):
    return [path for path in root.glob("*/probe-*") if not path.suffix]


def flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0x10
    path.write_bytes(data)


DAMAGE = {
    "emptied": lambda path: path.write_bytes(b""),
    "halved": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "noise": lambda path: path.write_bytes(random.Random(1).randbytes(500)),
    "one bit": flip_a_bit,
    "removed": lambda path: path.unlink(),
    "now a folder": lambda path: (path.unlink(), (path / "inner").mkdir(parents=True)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_compiled_again_and_mended(comes_from_cache, root, damage, caplog):
    assert not comes_from_cache()
    DAMAGE[damage](*kept(root))
    assert [comes_from_cache(), comes_from_cache()] == [False, True]
    assert not caplog.text


def test_one_signatures_code_is_never_run_for_another(comes_from_cache, root):
    assert [comes_from_cache(5), comes_from_cache(0.5), comes_from_cache(5)] == [False, False, True]
    first, second = kept(root)
    for path, data in {first: second.read_bytes(), second: first.read_bytes()}.items():
        path.write_bytes(data)
    assert [comes_from_cache(5), comes_from_cache(0.5)] == [False, False]


def test_an_edit_is_noticed_and_only_a_folder_long_unused_is_removed(imported, root):
    assert imported(PROBE).probe(1) == 4
    [old] = root.iterdir()
    assert imported(PROBE.replace("3", "7")).probe(1) == 8
    os.utime(old, (0, 0))
    assert imported(PROBE.replace("3", "9")).probe(1) == 10
    assert not old.exists() and len(kept(root)) == 2


def test_an_edit_to_a_callee_in_another_file_gives_a_new_folder(imported, root, tmp_path):
    callee = tmp_path / "sources" / "callee.py"
    caller = f"""
import runpy
scaled = inlined(runpy.run_path({str(callee)!r})["scaled"])

@kernel
def probe(number): return scaled(number) + 1
"""
    for factor in (3, 7):
        callee.write_text(f"def scaled(number): return number * {factor}")
        assert imported(caller).probe(1) == factor + 1
    assert len({path.parent for path in kept(root)}) == 2


def test_a_file_in_place_of_the_caches_folder_is_replaced(comes_from_cache, root):
    root.parent.mkdir()
    root.touch()
    assert [comes_from_cache(), comes_from_cache()] == [False, True]


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_disk_that_cannot_be_written_is_named_once(comes_from_cache, root, monkeypatch, caplog, code):
    def refuse(*_, **__):
        raise OSError(code, os.strerror(code))

    assert not comes_from_cache(5)
    monkeypatch.setattr(Path, "replace", refuse)
    monkeypatch.setattr(os, "utime", refuse)
    assert [comes_from_cache(0.5), comes_from_cache(0.5), comes_from_cache(5)] == [False, False, True]
    [warning] = caplog.messages
    assert os.strerror(code) in warning and str(root) in warning
    assert len([path for path in root.glob("*/*") if path.suffix != ".lock"]) == 1


@pytest.mark.slow
def test_processes_that_start_together_share_the_cache(imported, comes_from_cache):
    folder = Path(imported(PROBE).__file__).parent
    command = [sys.executable, "-c", "import probes; print(probes.probe(5))"]
    runs = [subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert [run.communicate()[0] for run in runs] == ["16\n"] * 3
    assert comes_from_cache()


@pytest.mark.slow
def test_an_engine_says_that_it_compiles_but_not_that_it_loads(imported):
    folder = Path(imported("__name__ = 'klondike.players.probes'" + PROBE).__file__).parent
    code = "import logging, probes; logging.basicConfig(level='INFO'); probes.probe(1), probes.probe(0.5)"
    runs = [subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True) for _ in range(2)]
    assert [run.stderr.count(b"Compiling the players") for run in runs] == [1, 0]


def test_an_engines_cache_is_named_by_all_that_its_kernels_import():
    package = Path(klondike.__file__).parent
    texts = {path: path.read_text(encoding="utf-8") for path in package.rglob("*.py")}
    for source in (path for path, text in texts.items() if "\n@kernel\n" in text):
        hashed, unread, used = cache.sources_for(source.parent), [source], set()
        while unread:
            for module, name in re.findall(r"^from klondike\.(\S+) import (\w*)", texts[unread.pop()], re.M):
                path = package / module.replace(".", "/")
                path = (path / (name or "__init__") if path.is_dir() else path).with_suffix(".py")
                if path in texts and path not in used and not module.startswith("model."):
                    unread.append(path)
                used.add(path)
        assert used <= set(hashed), source
        assert package / "model/board.py" not in hashed
