"""What holds for every command."""

import os
import subprocess
import sys

import click
import pytest

import klondike
from klondike.cli.main import COMMANDS, run
from klondike.cli.main import cli as commands
from klondike.notation.formats import write_deal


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


KLONDIKE = [sys.executable, "-m", "klondike"]


def options_with_values():
    for name in COMMANDS:
        for option in commands.get_command(None, name).params:
            if isinstance(option, click.Option) and not (option.is_flag or option.hidden):
                yield name, option.opts[0]


@pytest.mark.parametrize("follower", ["--json", "-h", "--mistyped", "--draw=1"])
def test_no_option_takes_a_flag_for_its_value(cli, tmp_path, follower):
    for name, flag in options_with_values():
        status, out, err = cli([name, flag, follower])
        assert (status, out, err.count("\n"), f"{flag} needs a value" in err) == (2, "", 1, True)
    assert not list(tmp_path.iterdir())


def test_a_value_may_still_begin_with_a_dash(cli, tmp_path):
    (tmp_path / "--json").write_text("draw\n")
    assert (
        cli("deal 4 --after=--json").out == cli("deal 4 --after -", typed="draw\n").out != cli("deal 4").out
    )
    assert "draw must be" in cli("deal 4 --draw -1").err


@pytest.mark.parametrize(
    ("flags", "last", "warning"),
    [
        ("--draw 1 --draw=2", "--draw 2", "--draw 2 overrides --draw 1"),
        ("--no-worry-back --worry-back", "", "--worry-back overrides --no-worry-back"),
        ("--draw 1 --passes 2 --draw 1", "--draw 1 --passes 2", None),
    ],
)
def test_of_a_repeated_option_the_last_wins_with_a_warning(cli, flags, last, warning):
    expected = f"klondike: warning: {warning}\n" if warning else ""
    assert cli(f"deal 4 {flags}") == (0, cli(f"deal 4 {last}").out, expected)


def test_refused_memory_is_one_line(cli, monkeypatch):
    monkeypatch.setattr(commands.get_command(None, "stats"), "callback", lambda **_: bytes(2**62))
    assert cli("stats") == (2, "", "klondike: the system refused to give more memory\n")


@pytest.mark.parametrize("encoding", ["cp1252", "koi8-r", "ascii", "utf-16-le"])
def test_output_in_any_encoding(tmp_path, encoding):
    (tmp_path / "日本.json").write_text(write_deal(klondike.deal(4)))
    lines = [[name, "--help"] for name in COMMANDS] + [["deal", "日本.json"], ["deal", "無.json"]]
    code = f"""import sys; from klondike.cli.main import main
for sys.argv[1:] in {lines!a}:
    try: main()
    except SystemExit as end: print("status", end.code, "1 \\u00b1 2 \\udcff", flush=True)"""
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=tmp_path, env=environment)
    out, err = done.stdout.decode(encoding), done.stderr.decode(encoding)
    assert (out.count("status 0"), out.count("status 2"), err.count("\n")) == (len(lines) - 1, 1, 1)
    assert ("日本.json" if encoding == "utf-16-le" else r"\u65e5\u672c.json") in out
    assert ("1 +/- 2" if encoding in ("koi8-r", "ascii") else "1 ± 2") in out


@pytest.mark.parametrize("arguments", ["deal 1", "--help"])
def test_a_closed_pipe_is_quiet(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*KLONDIKE, *arguments.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a POSIX shell and /dev/full")
@pytest.mark.parametrize(
    ("line", "status", "has_output", "err"),
    [
        ("deal 2 >&-", 0, False, ""),
        ("play 4 <&- >&- 2>&-", 0, False, ""),
        ("deal 2 --draw 1 --draw 2 2>/dev/full", 0, True, ""),
        ("deal none 2>&-", 2, False, ""),
        ("deal 2 >/dev/full", 2, False, "klondike: standard output: No space left on device\n"),
    ],
)
def test_closed_and_full_streams(tmp_path, line, status, has_output, err):
    command = ["sh", "-c", f'"$@" {line}', "sh", *KLONDIKE]
    environment = os.environ | {"KLONDIKE_HOME": str(tmp_path), "PYTHONUNBUFFERED": ""}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (done.returncode, bool(done.stdout), done.stderr) == (status, has_output, err)


def test_a_second_file_of_moves_does_not_drop_the_first(cli):
    status, out, err = cli("solve 4 --after first.txt --after second.txt")
    assert (status, out) == (2, "") and "--after takes one file" in err
