"""What a batch measures, and by what method."""

import math
from dataclasses import dataclass
from typing import Any

from klondike.errors import KlondikeError
from klondike.limits import SEARCHES, Limits
from klondike.rules import Rules
from klondike.verdict import VERDICTS
from klondike.version import __version__


@dataclass(frozen=True)
class Subject:
    """The question that a run answers. Results on the same subject belong to the same run.

    A proof does not depend on the version of the search that found it, so that version is in ``Method``.
    Another version of a player plays other games, so it is another subject.
    """

    numbering: str
    rules: Rules
    player: str | None = None
    players_version: int | None = None

    @property
    def verdict_names(self) -> tuple[str, ...]:
        """By verdict code. A game that a player loses need not be unwinnable."""
        return ("lost", "won", "unknown") if self.player else VERDICTS

    def to_json(self) -> dict[str, Any]:
        player = {"player": self.player, "players_version": self.players_version} if self.player else {}
        return {"numbering": self.numbering, "rules": self.rules.to_json(), **player}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Subject":
        rules = Rules(**fields["rules"])
        return cls(fields["numbering"], rules, fields.get("player"), fields.get("players_version"))

    def __str__(self) -> str:
        player = f", player {self.player} (version {self.players_version})" if self.player else ""
        return f"{self.rules}{player}"


@dataclass(frozen=True)
class Method:
    """How a result was reached. ``verified`` says that it was replayed on the rules model."""

    limits: Limits
    search: str
    search_version: int
    version: str
    verified: bool

    def may_outdo(self, earlier: "Method") -> bool:
        """Whether a deal that ``earlier`` left unknown is worth another try."""
        if (self.search, self.search_version) != (earlier.search, earlier.search_version):
            return True
        old = earlier.limits.to_json()
        return any((new or math.inf) > (old[name] or math.inf) for name, new in self.limits.to_json().items())

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"limits": self.limits.to_json()}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Method":
        others = {name: value for name, value in fields.items() if name != "limits"}
        return cls(Limits(**fields["limits"]), **others)


@dataclass(frozen=True)
class Job:
    """All that a worker needs, apart from deal numbers."""

    subject: Subject
    method: Method


def make_job(
    numbering: str, rules: Rules, player: str | None, limits: Limits, search: str, verify: bool
) -> Job:
    """Check the settings, and add the versions of this installation."""
    from klondike.search.solver import SEARCH_VERSION

    if not isinstance(rules, Rules):
        raise KlondikeError(f"rules must be a klondike.Rules, not {rules!r}")
    if search not in SEARCHES:
        raise KlondikeError(f"no search is called {search!r}; choose from {', '.join(SEARCHES)}")
    method = Method(limits, search, SEARCH_VERSION, __version__, bool(verify))
    if player is None:
        return Job(Subject(numbering, rules), method)

    from klondike.players import PLAYERS_VERSION, check_player

    check_player(player, rules)
    if limits != Limits() or search != SEARCHES[0]:
        raise KlondikeError("limits and the choice of search apply to the solver, not to a player")
    return Job(Subject(numbering, rules, player, PLAYERS_VERSION), method)
