"""What a batch measures, and by what method.

Results files hold subjects and methods, so a new field needs a default that means what was done before it.
"""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any

from klondike import players, search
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
        return self.to_stored_json() | {"rules": self.rules.to_json()}

    def to_stored_json(self) -> dict[str, Any]:
        return _fields_that_are_set(self) | {"rules": self.rules.to_stored_json()}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Subject":
        fields = fields | {"rules": Rules.from_json(fields["rules"])}
        return cls(**fields)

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

    def may_decide_more_than(self, earlier: "Method") -> bool:
        """Whether a deal that ``earlier`` left unknown is worth another try."""
        if (self.search, self.search_version) != (earlier.search, earlier.search_version):
            return True
        old = earlier.limits.to_json()
        return any((new or math.inf) > (old[name] or math.inf) for name, new in self.limits.to_json().items())

    def to_json(self) -> dict[str, Any]:
        return _fields_that_are_set(self) | {"limits": self.limits.to_json()}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Method":
        fields = fields | {"limits": Limits(**fields["limits"])}
        return cls(**fields)


@dataclass(frozen=True)
class Job:
    """All that a worker needs, apart from deal numbers."""

    subject: Subject
    method: Method


def make_job(
    numbering: str, rules: Rules, player: str | None, limits: Limits, search_name: str, verify: bool
) -> Job:
    """Check the settings, and add the versions of this installation."""
    if not isinstance(rules, Rules):
        raise KlondikeError(f"rules must be a klondike.Rules, not {rules!r}")
    if search_name not in SEARCHES:
        raise KlondikeError(f"no search is called {search_name!r}; choose from {', '.join(SEARCHES)}")
    method = Method(limits, search_name, search.SEARCH_VERSION, __version__, bool(verify))
    if player is None:
        return Job(Subject(numbering, rules), method)

    players.check_player(player, rules)
    if limits != Limits() or search_name != SEARCHES[0]:
        raise KlondikeError("limits and the choice of search apply to the solver, not to a player")
    return Job(Subject(numbering, rules, player, players.PLAYERS_VERSION), method)


def _fields_that_are_set(value: Subject | Method) -> dict[str, Any]:
    """Leave out fields at their defaults, so that a new field changes no stored description."""
    defaults = {field.name: field.default for field in dataclasses.fields(value)}
    return {name: item for name, item in vars(value).items() if item != defaults[name]}
