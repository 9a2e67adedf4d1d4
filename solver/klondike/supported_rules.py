"""What each engine and player says it can do, so that none ignores a rule in silence."""

import dataclasses
from collections.abc import Container, Mapping

from klondike.errors import KlondikeError
from klondike.rules import Rules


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
