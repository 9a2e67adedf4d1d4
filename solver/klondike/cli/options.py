"""Flags that several commands share."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Any

import click

from klondike.model.limits import DEFAULT_MEMORY_MB, SEARCHES, Limits
from klondike.model.rules import BUILDS, MAX_DRAW, MAX_PASSES, SPACES, Rules

Command = Callable[..., int | None]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@dataclasses.dataclass(frozen=True)
class RuleFlags:
    """The rule flags that were typed. They override what a file, or the default, says."""

    given: dict[str, Any]

    def over(self, rules: Rules | None = None) -> Rules:
        return dataclasses.replace(rules or Rules(), **self.given)


def rule_options(command: Command) -> Command:
    """Add the rule flags. The command receives them as ``rule_flags``."""

    @click.option(
        "--draw",
        type=int,
        metavar="N",
        help=f"Cards turned at a time, 1 to {MAX_DRAW}.  [default: the deal's, else 3]",
    )
    @click.option(
        "--passes",
        type=int,
        metavar="N",
        help=f"Times through the stock, 1 to {MAX_PASSES}.  [default: unlimited]",
    )
    @click.option(
        "--worry-back/--no-worry-back",
        default=None,
        help="Whether a foundation card may return to the tableau.  [default: it may]",
    )
    @click.option(
        "--build",
        type=click.Choice(BUILDS, case_sensitive=False),
        help="What a card may lie on, one rank higher.  [default: alternate colours]",
    )
    @click.option(
        "--spaces",
        type=click.Choice(SPACES, case_sensitive=False),
        help="What may enter an empty column.  [default: kings]",
    )
    @functools.wraps(command)
    def with_rules(**arguments: Any) -> int | None:
        typed = {field.name: arguments.pop(field.name) for field in dataclasses.fields(Rules)}
        flags = RuleFlags({name: value for name, value in typed.items() if value is not None})
        flags.over()  # refuses a bad value before any work is done
        return command(rule_flags=flags, **arguments)

    return with_rules


def search_options(command: Command) -> Command:
    """Add the limits and ``--search``. The command receives ``limits`` and ``search``."""

    @click.option("--timeout", type=float, metavar="S", help="Give up on a deal after S seconds.")
    @click.option("--max-nodes", type=int, metavar="N", help="Give up on a deal after N positions.")
    @click.option(
        "--memory",
        type=int,
        default=DEFAULT_MEMORY_MB,
        show_default=True,
        metavar="MB",
        help="Give up on a deal whose tables would outgrow this.",
    )
    @click.option(
        "--search",
        type=click.Choice(SEARCHES),
        default=SEARCHES[0],
        show_default=True,
        help="plain uses no easier games and little pruning: a slow cross-check.",
    )
    @functools.wraps(command)
    def with_limits(**arguments: Any) -> int | None:
        limits = Limits(**{field.name: arguments.pop(field.name) for field in dataclasses.fields(Limits)})
        return command(limits=limits, **arguments)

    return with_limits
