"""The choices of the new-game dialog, and the file that remembers them."""

import datetime
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from klondike.analysis.difficulty import LEVELS
from klondike.deals.sources import deal, read_source
from klondike.errors import KlondikeError
from klondike.game.scoring import Scoring
from klondike.game.session import Setup
from klondike.model.rules import BUILDS, SPACES, Rules
from klondike.notation.text_files import STANDARD_INPUT
from klondike.storage.documents import Document, checked
from klondike.text import plain, quoted

VERSION = 1

# What the dialog offers. The draw and the passes may be other numbers too.
OFFERED = {
    "draw": ("1", "3"),
    "scoring": tuple(scoring.value for scoring in Scoring),
    "passes": ("unlimited", "1", "2", "3"),
    "worry_back": ("yes", "no"),
    "build": BUILDS,
    "spaces": SPACES,
    "difficulty": ("any", "winnable", *LEVELS, "daily"),
}
LABELS = {name: name for name in OFFERED} | {"worry_back": "move back"}


@dataclass(frozen=True)
class GameChoices:
    """Each as it was typed. Vegas scoring puts its own limit on unlimited ``passes``."""

    draw: str = "3"
    scoring: str = "standard"
    passes: str = "unlimited"
    worry_back: str = "yes"
    build: str = "alternate"
    spaces: str = "kings"
    difficulty: str = "any"

    @classmethod
    def of(cls, setup: Setup) -> "GameChoices":
        rules = setup.rules
        is_usual = rules.passes == setup.scoring.adjust(Rules(draw=rules.draw)).passes
        return cls(
            draw=str(rules.draw),
            scoring=setup.scoring.value,
            passes="unlimited" if is_usual or rules.passes is None else str(rules.passes),
            worry_back="yes" if rules.worry_back else "no",
            build=rules.build,
            spaces=rules.spaces,
            difficulty=setup.difficulty or ("winnable" if setup.winnable else "any"),
        )

    def for_deal(self, deal_text: str, stated: Collection[str]) -> "GameChoices":
        """These, with the rules that a number or a file brings, but for the choices that were ``stated``."""
        if (deal_text := deal_text.strip()) in ("", STANDARD_INPUT):
            return self
        setup = self.setup()
        overrides = {name: value for name, value in setup.rules.to_json().items() if name in stated}
        found = read_source(deal_text, overrides, masked=True, plays_moves=False)
        theirs = GameChoices.of(replace(setup, rules=found.board.rules))
        return replace(self, **{name: getattr(theirs, name) for name in found.stated.keys() - overrides})

    def as_played(self) -> "GameChoices":
        """These, with the number of passes that Vegas scoring brings, if it does and they make sense."""
        with suppress(KlondikeError):
            if self._is_unlimited and (passes := self.setup().rules.passes):
                return replace(self, passes=str(passes))
        return self

    def setup(self, deal_text: str = "") -> Setup:
        """Raises ``KlondikeError`` for a senseless choice. A named deal overrides the difficulty."""
        scoring = Scoring(self._word("scoring"))
        rules = Rules(
            draw=self._number("draw"),
            passes=None if self._is_unlimited else self._number("passes"),
            worry_back=self._word("worry_back") == "yes",
            build=self._word("build"),
            spaces=self._word("spaces"),
        )
        rules, kind = scoring.adjust(rules), self._word("difficulty")
        if (deal_text := deal_text.strip()) == STANDARD_INPUT:
            raise KlondikeError("a new deal is a number or a file")
        if deal_text:
            return Setup(rules=rules, scoring=scoring, board=deal(deal_text, rules))
        date = datetime.date.today() if kind == "daily" else None
        return Setup(
            rules=rules,
            scoring=scoring,
            winnable=kind == "winnable",
            date=date,
            difficulty=kind if kind in LEVELS else None,
        )

    @property
    def _is_unlimited(self) -> bool:
        return self._typed("passes") in ("unlimited", "")

    def _typed(self, name: str) -> str:
        return plain(getattr(self, name)).strip().lower()

    def _word(self, name: str) -> str:
        if (word := self._typed(name)) not in OFFERED[name]:
            raise KlondikeError(f"{LABELS[name]} is one of {', '.join(OFFERED[name])}")
        return word

    def _number(self, name: str) -> int:
        if not (digits := self._typed(name)).isdecimal() or len(digits) > 9:
            raise KlondikeError(f"{name} must be a number, not {quoted(digits)}")
        return int(digits)


def choices_file(folder: Path) -> Document[GameChoices]:
    return Document(folder / "new-game.json", "new game", VERSION, _choices_from_json)


def _choices_from_json(content: dict[str, Any]) -> GameChoices:
    choices = checked(content, GameChoices)
    if choices.passes.strip().lower() == "usual":  # as release 7a92c4b stored it
        choices = replace(choices, passes="unlimited")
    choices.setup()
    return choices
