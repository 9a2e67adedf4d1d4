"""The ``klondike`` command: finds the subcommand, and turns every failure into one line and a status."""

import gc
import importlib
import logging
import os
import sys
from contextlib import suppress
from typing import NoReturn

import click

from klondike.cli import status
from klondike.cli.slips import check_for_slips
from klondike.cli.streams import flush_streams, prepare_streams
from klondike.errors import KlondikeError
from klondike.version import __version__

# Each is a module of this package with a ``command``, imported only when it is needed.
COMMANDS = (
    "solve",
    "deal",
    "verify",
    "advise",
    "coach",
    "generate",
    "batch",
    "report",
    "bench",
    "play",
    "review",
    "stats",
    "serve",
    "compile",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"klondike.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, words = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            check_for_slips(command.get_params(ctx), words)
        return name, command, words


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="klondike")
def cli() -> None:
    """Solve Klondike deals, measure how many can be won, or play one."""


def main() -> NoReturn:
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # or numpy's idle threads spin for 70 ms
    gc.set_threshold(50_000)  # importing and compiling make many objects, and little garbage
    prepare_streams()
    notices = logging.getLogger("klondike")
    notices.addHandler(logging.StreamHandler())
    notices.setLevel(logging.INFO)
    exit_status = run(sys.argv[1:])
    with suppress(OSError):
        flush_streams()
    gc.freeze()  # spares a last collection, which is slow once numba is loaded
    sys.exit(exit_status)


def run(arguments: list[str]) -> int:
    """Run a command line and return its exit status. A command returns its own, or ``None`` for 0."""
    try:
        try:
            with cli.make_context("klondike", arguments) as context:
                return cli.invoke(context) or status.ANSWERED
        finally:
            flush_streams()  # here, where a failure can still be reported
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return status.BAD_INPUT
    except click.ClickException as error:
        return _refuse(error.format_message())
    except KlondikeError as error:
        return _refuse(str(error))
    except (KeyboardInterrupt, click.Abort):
        click.echo("Interrupted.", err=True)
        return status.INTERRUPTED
    except BrokenPipeError:
        return status.CLOSED_PIPE
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        return _refuse("the system refused to give more memory")
    except ImportError as error:  # a broken installation, or a library that does not fit in memory
        return _refuse(f"a library could not be loaded: {error}")


def _refuse(message: str) -> int:
    line = "".join(letter if letter.isprintable() else " " for letter in message)
    with suppress(OSError):
        click.echo(f"klondike: {line}", err=True)
    return status.BAD_INPUT
