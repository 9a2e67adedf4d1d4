"""First runs, and warm ones."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

UNLOADED_KERNELS = """
import gc, importlib, pathlib, klondike
from klondike.cli.main import run
from klondike.jit.calls import Kernel

assert run(["compile"]) == 0
package = pathlib.Path(klondike.__file__).parent
for path in package.rglob("*.py"):
    if b"\\n@kernel" in path.read_bytes():
        importlib.import_module(".".join(path.relative_to(package.parent).with_suffix("").parts))
print([each.__name__ for each in gc.get_objects() if type(each) is Kernel and not each._entries])
"""


def python(code, **environment):
    return subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment, text=True)


def test_compile_leaves_nothing_for_a_command_to_compile(tmp_path):
    assert python(UNLOADED_KERNELS).splitlines()[-1] == "['audit_deck']"  # which only experiments use
    lines = ["solve 2", "solve 22", "solve 2 --spaces any", "advise 2", "advise 2 --passes 3", "generate"]
    lines += [f"batch --deals 2 --jobs 1{flags}" for flags in ("", " --player tips", " --player expert")]
    code = "import sys; from klondike.cli.main import run\n"
    code += f"print({{run(line.split()) for line in {lines}}}, 'numba' in sys.modules)"
    assert python(code).splitlines()[-1] == "{0} False"


def test_compile_refuses_a_cache_that_it_cannot_write(cli, tmp_path, monkeypatch):
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("KLONDIKE_CACHE", str(tmp_path / "a-file"))
    status, out, err = cli("compile")
    assert (status, out, err.count("\n"), "a-file" in err) == (2, "", 1, True)


def first_lines(arguments, folder, last, typed=""):
    """What a command prints with an empty cache, up to the line that holds ``last``."""
    command = [sys.executable, "-u", "-m", "klondike", *arguments.split()]
    environment = os.environ | {"KLONDIKE_CACHE": str(folder / "empty"), "KLONDIKE_HOME": str(folder)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=environment, encoding="utf-8", **pipes) as process:
        process.stdin.write(typed)
        process.stdin.close()
        lines = []
        while not (lines and last in lines[-1]) and (line := process.stdout.readline()):
            lines.append(line)
        process.kill()
    return lines


def test_a_first_verdict_comes_before_the_compiler_starts(cli, tmp_path):
    *_, verdict, notice = first_lines("solve 2", tmp_path, "Compiling")
    assert verdict.startswith("Verdict: winnable") and notice.startswith("Compiling the search")
    assert verdict.partition(" positions")[0] in cli("solve 2 --verdict-only").out


def test_a_first_hint_says_what_it_waits_for(tmp_path):
    assert "Compiling the search" in first_lines("play 2", tmp_path, "Compiling", typed="hint\n")[-1]
