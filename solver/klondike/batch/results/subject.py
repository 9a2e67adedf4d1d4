"""What a batch measures, and by what method.

Results files hold subjects and methods, so a new field needs a default that means what was done before it.
"""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

from klondike.model.limits import Limits
from klondike.model.rules import Rules
from klondike.model.verdict import VERDICTS
from klondike.text import counted, printable

OWN_DEALS = "own"  # stands for the numbering of deals that the user brings
_HASH_DIGITS_SHOWN = 6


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
    best_score: bool = False
    player_hash: str | None = None  # of a user's player, in runs that were stored in format 2
    player_version: str | None = None  # what a user's player says of itself
    first_digest: str | None = None  # of the own deals with which a stored run began
    trial: int = 1  # counts a file's runs of a user's player, which may have changed in between

    @property
    def verdict_names(self) -> tuple[str, ...]:
        """By verdict code. A game that a player loses need not be unwinnable."""
        return ("lost", "won", "unknown") if self.player else VERDICTS

    @property
    def is_own_player(self) -> bool:
        return ":" in (self.player or "")

    def asks_the_same_as(self, other: "Subject") -> bool:
        """Whether the two are alike but for their own deals, and for being trials of one own player."""
        apart: dict[str, Any] = {"first_digest": None, "player_hash": None, "trial": 1}
        if self.is_own_player:
            apart["players_version"] = None
        return dataclasses.replace(self, **apart) == dataclasses.replace(other, **apart)

    def deals_phrase(self, count: int, deal_set: "DealSet | None") -> str:
        return counted(count, printable(f"{self.numbering} deal")) + (f" ({deal_set})" if deal_set else "")

    def resuming_phrase(self) -> str:
        return "same command with --resume" if self.is_own_player else "same command"

    def player_phrase(self) -> str:
        if not self.player:
            return "the solver"
        if not self.is_own_player:
            return printable(f"player {self.player} (version {self.players_version})")
        details = [f"version {self.player_version}"] if self.player_version is not None else []
        details += [f"code {self.player_hash[:_HASH_DIGITS_SHOWN]}"] if self.player_hash else []
        details += [f"trial {self.trial}"] if self.trial > 1 else []
        return printable(f"player {self.player}" + (f" ({', '.join(details)})" if details else ""))

    def settings(self) -> list[str]:
        """Each choice in words, in the same order for every subject."""
        rules = [self.rules.phrase(name) for name in self.rules.to_json()]
        return [*rules, self.player_phrase(), "best score" if self.best_score else "win or lose"]

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"rules": self.rules.to_json()}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Subject":
        fields = fields | {"rules": Rules.from_json(fields["rules"])}
        return cls(**fields)

    def __str__(self) -> str:
        player = f", {self.player_phrase()}" if self.player else ""
        return f"{self.rules}{player}{', best score' if self.best_score else ''}"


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
        return vars(self) | {"limits": self.limits.to_json()}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Method":
        fields = fields | {"limits": Limits(**fields["limits"])}
        return cls(**fields)


class DealSet(NamedTuple):
    """What a results file keeps of own deals. Only the ``size`` and the ``digest`` identify them."""

    name: str
    size: int
    digest: str

    def __str__(self) -> str:
        return printable(f"{self.name}{', ' if self.name else ''}set {self.digest[:_HASH_DIGITS_SHOWN]}")
