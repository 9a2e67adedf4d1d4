"""Checks the settings of a batch, and bundles them for its workers."""

import dataclasses
from dataclasses import dataclass

from klondike import players, search
from klondike.batch.results.subject import Method, Subject
from klondike.batch.running.own_players import OwnPlayer, load_player
from klondike.errors import KlondikeError
from klondike.model.limits import SEARCHES, Limits
from klondike.model.rules import Rules
from klondike.players import AnyPlayer, BuiltInPlayer
from klondike.search.solver import SUPPORTED_RULES
from klondike.version import __version__


@dataclass(frozen=True)
class Job:
    """All that a worker needs, apart from the deals."""

    subject: Subject
    method: Method
    own_player: OwnPlayer | None = None


def make_job(
    numbering: str,
    rules: Rules,
    player: str | AnyPlayer | None,
    limits: Limits,
    search_name: str,
    verify: bool,
    *,
    best_score: bool = False,
) -> Job:
    """Check the settings, and add the versions of this installation."""
    if search_name not in SEARCHES:
        raise KlondikeError(f"no search is called {search_name!r}; choose from {', '.join(SEARCHES)}")
    method = Method(limits, search_name, search.SEARCH_VERSION, __version__, bool(verify))
    subject = Subject(numbering, rules, best_score=bool(best_score))
    if player is None:
        SUPPORTED_RULES.require(rules)
        return Job(subject, method)

    if limits != Limits(timeout=limits.timeout) or search_name != SEARCHES[0]:
        raise KlondikeError(
            "limits on positions and memory, and the choice of search, apply to the solver, not to a player"
        )
    subject = dataclasses.replace(subject, players_version=players.PLAYERS_VERSION)
    if type(player) is BuiltInPlayer and player.best_score == subject.best_score:
        player = player.name
    if isinstance(player, str) and ":" not in player:
        players.check_player(player, rules)
        if limits.timeout:
            raise KlondikeError(
                "timeouts apply to the solver and to your own players; a built-in player's game always ends"
            )
        return Job(dataclasses.replace(subject, player=player), method)

    own = load_player(player) if isinstance(player, str) else OwnPlayer(player)
    subject = dataclasses.replace(subject, player=own.name, player_version=own.version)
    return Job(subject, dataclasses.replace(method, verified=True), own)  # it plays on the rules model itself
