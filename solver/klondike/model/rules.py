"""The variants of the game, their forms as text and as JSON, and which of them an engine implements."""

import dataclasses
import re
from collections.abc import Container, Mapping, Sequence
from typing import Any

import numpy as np

from klondike.errors import KlondikeError, UnreadableError, require_whole_number
from klondike.model.cards import KING, Card
from klondike.model.rule_phrases import rules_in
from klondike.text import quoted

MAX_DRAW = 24
MAX_PASSES = 7
BUILDS = ("alternate", "any-suit", "same-suit")
SPACES = ("kings", "any", "none")

# The fields of the first release. Stored data and text always give these, and others only when they are set.
_ALWAYS_STATED = ("draw", "passes", "worry_back")
_CHOICES = {"build": BUILDS, "spaces": SPACES}


@dataclasses.dataclass(frozen=True, kw_only=True)
class Rules:
    """Which Klondike is played.

    ``draw`` cards are turned at a time. ``passes`` limits the times through the stock, the first
    included; ``None`` is no limit. ``worry_back`` lets a foundation card return to the tableau.
    ``build`` says what a card may lie on: ``"alternate"`` colours, ``"any-suit"`` or ``"same-suit"``.
    ``spaces`` says what may enter an empty column: ``"kings"``, ``"any"`` card or ``"none"``.

    >>> print(Rules(draw=1, passes=3))
    draw 1, 3 passes, worry back allowed
    >>> Rules.parse("Draw 1, 3 passes") == Rules.from_json({"draw": 1, "passes": 3})
    True
    """

    draw: int = 3
    passes: int | None = None
    worry_back: bool = True
    build: str = "alternate"
    spaces: str = "kings"

    def __post_init__(self) -> None:
        # numpy's scalars become plain values, so that rules hash, print and serialise alike.
        for name in ("draw", "passes", "worry_back", *_CHOICES):
            if isinstance(value := getattr(self, name), np.generic):
                object.__setattr__(self, name, value.item())
        require_whole_number("draw", self.draw, 1, MAX_DRAW)
        if self.passes is not None:
            require_whole_number("passes", self.passes, 1, MAX_PASSES)
        if not isinstance(self.worry_back, bool):
            raise KlondikeError(f"worry_back must be true or false, not {self.worry_back!r}")
        for name, values in _CHOICES.items():
            if not isinstance(value := getattr(self, name), str) or value not in values:
                raise KlondikeError(f"{name} must be one of {', '.join(values)}, not {quoted(str(value))}")

    def may_lie_on(self, card: Card, parent: Card) -> bool:
        """Whether ``card`` may lie on ``parent`` in a column."""
        if self.build == "alternate":
            return card.fits_on(parent)
        return card.rank + 1 == parent.rank and (self.build == "any-suit" or card.suit == parent.suit)

    def may_enter_empty_column(self, card: Card) -> bool:
        """Whether ``card``, or a run that starts with it, may move to an empty column."""
        return self.spaces == "any" or (self.spaces == "kings" and card.rank == KING)

    def column_takes(self, column: Sequence[Card], card: Card) -> bool:
        """Whether ``card``, or a run that starts with it, may move to ``column``."""
        return self.may_lie_on(card, column[-1]) if column else self.may_enter_empty_column(card)

    def describe_children(self) -> str:
        """What may lie on a card, for messages."""
        suit = {"alternate": "the other colour", "any-suit": "any suit", "same-suit": "the same suit"}
        return f"a card of {suit[self.build]}, one rank lower"

    @classmethod
    def parse(cls, text: str) -> "Rules":
        """Read rules as ``str`` writes them. A rule that is left out has its default."""
        if (stated := rules_in(text)) is None:
            raise UnreadableError(
                f"{quoted(text)} is not a rule; write as in 'draw 1, 3 passes, no worry back'"
            )
        return cls(**stated)

    @classmethod
    def from_json(cls, content: object) -> "Rules":
        """Read what ``to_json`` or ``to_stored_json`` wrote. A rule that is left out has its default."""
        return cls(**fields_in_json(content))

    def to_json(self) -> dict[str, Any]:
        """Every field, for output. It gains keys as the rules grow, so nothing may be identified by it."""
        return dict(vars(self))

    def to_stored_json(self) -> dict[str, Any]:
        """The form for files, identities and checksums, which a new field leaves as it was."""
        return {
            field.name: getattr(self, field.name)
            for field in dataclasses.fields(self)
            if field.name in _ALWAYS_STATED or getattr(self, field.name) != field.default
        }

    def phrase(self, name: str) -> str:
        """One field in words.

        >>> Rules(passes=1).phrase("passes")
        '1 pass'
        """
        value = getattr(self, name)
        if name == "passes":
            return "1 pass" if value == 1 else f"{value or 'unlimited'} passes"
        if name == "worry_back":
            return "worry back allowed" if value else "no worry back"
        return f"{name} {value}"

    def __str__(self) -> str:
        return ", ".join(map(self.phrase, self.to_stored_json()))


def fields_in_json(content: object) -> dict[str, Any]:
    """The fields that a JSON object states. A number may be in quotes, as spreadsheets export it."""
    names = [field.name for field in dataclasses.fields(Rules)]
    if not isinstance(content, dict):
        raise UnreadableError(f'"rules" must be an object with {", ".join(names)}')
    stated: dict[str, Any] = {}
    for name, value in content.items():
        if name not in names:
            raise UnreadableError(f'"rules" has {quoted(str(name))}; the rules are {", ".join(names)}')
        if number := re.fullmatch(r"([0-9]{1,9})(?:\.0)?", str(value)):
            stated[name] = int(number[1])
        elif name in _CHOICES and isinstance(value, str):
            stated[name] = str(value)
        elif isinstance(value, bool | None):
            stated[name] = value
        else:
            raise UnreadableError(f"the rule {name} cannot be {quoted(str(value))}")
    return stated


@dataclasses.dataclass(frozen=True)
class SupportedRules:
    """The ``values`` that an ``engine`` implements, for each field of ``Rules``.

    A field that is not listed is accepted only at its default.

    >>> SupportedRules("the abacus", {"draw": (1, 3), "passes": (None,)}).require(Rules(passes=3))
    Traceback (most recent call last):
    klondike.errors.KlondikeError: the abacus does not support passes=3
    """

    engine: str
    values: Mapping[str, Container[object]]
    advice: Mapping[str, str] = dataclasses.field(default_factory=dict)  # by field, added to a refusal

    def unsupported(self, rules: Rules) -> list[str]:
        """The fields of ``rules`` that the engine cannot play by."""
        return [
            field.name
            for field in dataclasses.fields(rules)
            if getattr(rules, field.name) not in self.values.get(field.name, (field.default,))
        ]

    def require(self, rules: Rules) -> None:
        """Refuse, by name, each rule that the engine does not implement."""
        if names := self.unsupported(rules):
            refused = " or ".join(f"{name}={getattr(rules, name)}" for name in names)
            advice = "".join(f": {self.advice[name]}" for name in names if name in self.advice)
            raise KlondikeError(f"{self.engine} does not support {refused}{advice}")
