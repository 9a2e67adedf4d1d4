"""What ``solve`` returns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from klondike.analysis.blunder import Blunder
from klondike.analysis.reasons.explaining import Reason
from klondike.model.cards import Card
from klondike.model.moves import Move, moves_to_json, solution_length
from klondike.model.rules import Rules
from klondike.model.vegas import vegas_score
from klondike.model.verdict import Verdict
from klondike.notation.move_text import in_brief
from klondike.text import preformatted, printable
from klondike.version import __version__

UNSEEN_CARDS = "unseen_cards"  # the limit of a verdict that depends on how they lie


class _Moves:
    """A field that becomes a list when it is first read, so that a bare verdict pays for no replay."""

    def __get__(self, result: "Result | None", owner: object = None) -> list[Move]:
        if result is None:
            return ()  # type: ignore[return-value]  # the field's default
        if not isinstance(moves := vars(result)["moves"], list):
            moves = vars(result)["moves"] = list(moves)
        return moves

    def __set__(self, result: "Result", moves: Iterable[Move]) -> None:
        vars(result)["moves"] = moves


@dataclass(frozen=True, kw_only=True, repr=False)
class Result:
    """A verdict, with the ``moves`` that win or the ``reason`` why none do.

    ``nodes`` and ``seconds`` are what the verdict cost; ``extra_nodes`` and ``extra_seconds`` went into the
    rest of the answer. No solution is shorter than ``lower_bound``. ``limit`` names the limit that left the
    verdict unknown, or the search for the shortest solution, the best score or a certificate unfinished.

    With ``review``, a game that is lost after some moves has ``verdict_at_start``, and if that is winnable,
    the ``blunder`` that lost it: its ``number``, the ``move``, and a ``better`` one.

    With ``best_score``, the ``moves`` bring ``most_home`` cards home, even in a lost game, and no play brings
    more than ``most_home_bound``. ``certificate`` is the text of the proof of a loss, if one was asked for.

    If the verdict depends on unseen cards, the ``moves`` end as one of them shows. ``winnable_share`` is the
    share of their layouts that can be won, among the ``layouts_tried``, with a ``winnable_share_interval``.
    """

    deal: str
    rules: Rules
    verdict: Verdict
    nodes: int
    seconds: float
    moves: _Moves = _Moves()
    lower_bound: int | None = None
    limit: str | None = None
    extra_nodes: int = 0
    extra_seconds: float = 0.0
    verdict_at_start: Verdict | None = None
    blunder: Blunder | None = None
    most_home: int | None = None
    most_home_bound: int | None = None
    certificate: str | None = None
    winnable_share: float | None = None
    winnable_share_interval: tuple[float, float] | None = None
    layouts_tried: int = 0
    _reason: Reason | None = None

    @property
    def length(self) -> int | None:
        """Of the solution, in draws and card moves."""
        return solution_length(self.moves) if self.verdict == Verdict.WINNABLE else None

    @property
    def shortest(self) -> bool:
        """Whether the solution is proven to be as short as any."""
        return self.lower_bound is not None and self.length == self.lower_bound

    @property
    def reason(self) -> str | None:
        """Why the game cannot be won, a paragraph a line."""
        return self._reason.text if self._reason else None

    @property
    def never_moved(self) -> list[Card]:
        """Cards that are proven never to leave their columns: column by column, the highest first."""
        return list(self._reason.never_moved) if self._reason else []

    @property
    def most_home_proven(self) -> bool | None:
        return None if self.most_home is None else self.most_home == self.most_home_bound

    @property
    def vegas_score(self) -> int | None:
        """In dollars, for ``most_home`` cards."""
        return None if self.most_home is None else vegas_score(self.most_home)

    def __repr__(self) -> str:
        if self.verdict == Verdict.WINNABLE:
            detail = f" in {self.length} moves{', proven shortest' if self.shortest else ''}"
        elif self.limit == UNSEEN_CARDS and self.winnable_share is not None:
            detail = f", {self.winnable_share:.0%} of layouts winnable"
        else:
            detail = f", stopped by {self.limit}" if self.limit else ""
            if self.most_home is not None:
                detail += f", {'' if self.most_home_proven else 'at least '}{self.most_home} cards home"
        question = f"{printable(self.deal)}, {self.rules}"
        return f"<Result {question}: {self.verdict}{detail} ({self.nodes:,} positions)>"

    def _repr_html_(self) -> str:
        lines = [repr(self)[len("<Result ") : -1]]
        if self.blunder:
            lines += ["", f"It was lost by {self.blunder.move}, where {self.blunder.better} kept the win."]
        for paragraph in (self.reason or "").splitlines():
            lines += ["", paragraph]
        if self.moves:
            lines += ["", in_brief(self.moves)]
        return preformatted(lines)

    def to_json(self) -> dict[str, Any]:
        """What ``klondike solve --json`` prints."""
        fields: dict[str, Any] = {
            "version": __version__,
            "deal": self.deal,
            "rules": self.rules.to_json(),
            "verdict": self.verdict.value,
            "nodes": self.nodes,
            "seconds": round(self.seconds, 6),
            "extra_nodes": self.extra_nodes,
            "extra_seconds": round(self.extra_seconds, 6),
            "limit": self.limit,
            "moves": moves_to_json(self.moves),
        }
        if self.verdict == Verdict.WINNABLE:
            fields |= {"length": self.length, "lower_bound": self.lower_bound, "shortest": self.shortest}
        if self.verdict == Verdict.UNWINNABLE:
            fields["never_moved"] = [str(card) for card in self.never_moved]
        if self._reason:
            fields |= self._reason.to_json()
        if self.verdict_at_start:
            fields["verdict_at_start"] = self.verdict_at_start.value
            fields["blunder"] = self.blunder.to_json() if self.blunder else None
        if self.most_home is not None:
            names = ("most_home", "most_home_proven", "most_home_bound", "vegas_score")
            fields |= {name: getattr(self, name) for name in names}
        if self.winnable_share_interval:
            fields |= {
                "winnable_share": self.winnable_share,
                "winnable_share_interval": list(self.winnable_share_interval),
                "layouts_tried": self.layouts_tried,
            }
        return fields


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search for the shortest solution. ``result`` has the best one found."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)  # an exception is pickled as its arguments
        self.result = result
