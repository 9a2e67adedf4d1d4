"""Slips in a command line that click would accept without a word."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import click

from klondike.errors import KlondikeError
from klondike.text import printable, quoted


def check_for_slips(parameters: Iterable[click.Parameter], words: Sequence[str]) -> None:
    """Refuse a flag in place of another's value, and a second file in place of the first.

    Warn of any other value that a later one overrides.
    """
    options = {
        flag: option
        for option in parameters
        if isinstance(option, click.Option) and not option.hidden  # those catch a negative DEAL
        for flag in (*option.opts, *option.secondary_opts)
    }
    given: dict[click.Option, list[str]] = {}
    remaining = iter(words)
    while (word := next(remaining, "--")) != "--":
        flag, equals, value = word.partition("=")
        if (option := options.get(flag)) is None:
            continue
        if not (option.is_flag or option.count or equals):
            value = next(remaining, "")
            if value.startswith("--") or value in options:
                raise KlondikeError(
                    f"{flag} needs a value, but is followed by {quoted(value)}; "
                    f"if that is the value, write {flag}=VALUE"
                )
        if not (option.multiple or option.count):
            given.setdefault(option, []).append(printable(f"{flag} {value}".strip()))
    for option, (*earlier, last) in given.items():
        if overridden := [typed for typed in dict.fromkeys(earlier) if typed != last]:
            if option.metavar in ("FILE", "MOVES"):
                raise KlondikeError(f"{option.opts[0]} takes one file; give {overridden[0]} or {last}")
            with suppress(OSError):  # a lost notice must not stop an answer
                click.echo(f"klondike: warning: {last} overrides {' and '.join(overridden)}", err=True)
