"""What holds for every command."""

import subprocess
import sys

import pytest

from klondike.cli.main import COMMANDS, run


def test_help_imports_nothing_heavy():
    code = "import sys; from klondike.cli.main import run; run(['--help'])\n"
    code += "print({'numba', 'textual', 'distributed', 'matplotlib'} & set(sys.modules))"
    lines = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert lines[-1] == "set()"
    assert all(any(line.split()[:1] == [name] for line in lines) for name in COMMANDS)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve -1", "negative"),
        ("solve abc", "'abc'"),
        ("solve 1 --draw 0", "draw"),
        ("solve 1 --timeout nan", "timeout"),
        ("solve 1 --memory 0", "memory"),
        ("batch --deals 0", "deals"),
        ("batch --first 4294967295 --deals 2", "last"),
        ("batch --csv no-such-folder/deals.csv", "no-such-folder"),
        ("shuffle", "shuffle"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(arguments, cause, capsys):
    assert run(arguments.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), cause in err) == ("", 1, True)


def test_a_closed_pipe_is_quiet():
    command = [sys.executable, "-m", "klondike", "deal", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
