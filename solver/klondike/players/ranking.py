"""The expert's choices in one position, and how they are shown."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Any

from klondike.model.board import Board
from klondike.notation.move_text import numbered_moves
from klondike.players.advice import Advice, assumption, percent
from klondike.text import preformatted
from klondike.version import __version__

_CHOICES_SHOWN = 5
_LOST = "The game cannot be won, wherever the unseen cards lie. klondike solve says why."


class Ranking(list[Advice]):
    """A list of ``Advice``, best first. It shows itself as ``klondike advise`` does."""

    def __init__(
        self,
        choices: Iterable[Advice],
        seen: Board,
        best_score: bool,
        *,
        knows_more: bool = False,
        is_lost: bool = False,
    ) -> None:
        worth = attrgetter("mean_home", "chance") if best_score else attrgetter("chance", "mean_home")
        super().__init__(sorted(choices, key=worth, reverse=True))
        self._seen = seen  # with only stand-ins for the unseen cards
        self._best_score = best_score
        self._assumption = assumption(seen.rules, knows_more)
        self.is_lost = is_lost  # proven, however the unseen cards lie

    def to_json(self) -> dict[str, Any]:
        """What ``klondike advise --json`` prints."""
        return {
            "advice": [advice.to_json() for advice in self],
            "assumes": self._assumption,
            "won": self._seen.is_won(),
            "deal": self._seen.name,
            "rules": self._seen.rules.to_json(),
            "version": __version__,
        }

    def lines(self, whole_list: str = "The list has") -> list[str]:
        """The first few choices in words. ``whole_list`` starts the sentence that counts the others."""
        board = self._seen
        if board.is_won():
            return ["The game is won."]
        lines = [_LOST] if self.is_lost else []
        if self.is_lost and not self:
            return lines
        if not self:
            if self._best_score:
                return [f"No way was found to bring more than these {len(board.home_cards())} cards home."]
            goal = "turn up another card" if any(board.face_down) else "win"
            return [f"No way was found to {goal}. The game looks lost."]
        if not board.unknown and self[0].chance == 1:
            why = "Every card is known" if any(board.face_down) else "No card is face down"
            return [f"{why}, and these moves win:", *self._steps(self[0])]
        if board.rules.passes is None and not board.unknown.isdisjoint(board.stock):
            lines += ["", "With unlimited passes a look through the stock is free, so take that first."]
        for place, advice in enumerate(self[:_CHOICES_SHOWN], 1):
            worth = f"{'no' if self.is_lost else percent(advice.chance)} chance of winning"
            if self._best_score:
                worth = f"{advice.mean_home:.1f} cards home on average, {worth}"
            lines += ["", f"Choice {place}: {worth}", *self._steps(advice)]
        if left_out := len(self[_CHOICES_SHOWN:]):
            lines += ["", f"{whole_list} {left_out} more, none of them better."]
        return [*lines, "", self._assumption]

    def __repr__(self) -> str:
        return "\n".join(self.lines()).strip()

    def _repr_html_(self) -> str:
        return preformatted(repr(self).splitlines())

    def _steps(self, advice: Advice) -> list[str]:
        return ["  " + step for step in numbered_moves(self._seen, advice.moves)]
