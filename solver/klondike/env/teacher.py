"""The actions that keep the win: those after which some sequence of actions still wins."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from klondike.errors import KlondikeError
from klondike.jit.records import dtype_of
from klondike.model.limits import Limits
from klondike.model.verdict import UNDECIDED, WON
from klondike.players.episodes.steps import DEAL, WAIT
from klondike.players.stepped_games import SteppedGames
from klondike.search import Solver
from klondike.search.kernels.records import Start

_LIMITS = Limits()


class Teacher:
    """Keeps ``masks`` up to date, if ``label`` is called after every step of ``games``."""

    def __init__(self, games: SteppedGames) -> None:
        self._games = games
        self.masks = np.zeros(games.masks.shape, np.int8)

    def label(self) -> None:
        games, masks = self._games, self.masks
        stepped = np.flatnonzero(games.actions != WAIT)
        actions = games.actions[stepped]
        # A game that was lost by its last action, or before, needs no search.
        may_win = (actions == DEAL) | ((masks[stepped, actions] != 0) & ~games.ended[stepped])
        masks[stepped] = 0
        successors = games.successors(stepped[may_win])
        progress, reversible = successors[successors["is_progress"]], successors[~successors["is_progress"]]
        wins = self._are_winnable(progress)
        masks[progress["game"], progress["action"]] = wins
        # A reversible move leaves the position winnable, but a worry back that was spent may bar the way.
        masks[reversible["game"], reversible["action"]] = 1
        doubtful = reversible[games.have_worried()[reversible["game"]]]
        for game in np.unique(doubtful["game"]).tolist():
            known = {games.home(game): bool(wins[progress["game"] == game].any())}
            for action, home in doubtful[doubtful["game"] == game][["action", "home"]].tolist():
                masks[game, action] = self._leads_to_win(game, home, known)

    def _leads_to_win(self, game: int, start: int, known: dict[int, bool]) -> bool:
        """Whether reversible actions lead from the cards at home ``start`` to a step of progress that wins.

        ``known`` says, by the cards at home, whether there is such a step at once. It is added to.
        """
        homes = [start]
        for home in homes:
            successors = self._games.successors(np.array([game]), np.array([home]))
            onward = successors["home"][~successors["is_progress"]].tolist()
            if any(map(known.get, onward)):
                return True
            if home not in known:
                known[home] = bool(self._are_winnable(successors[successors["is_progress"]]).any())
            if known[home]:
                return True
            homes += [each for each in onward if each not in homes]
        return False

    def _are_winnable(self, successors: NDArray[Any]) -> NDArray[np.bool_]:
        fields = np.zeros(len(successors), dtype_of(Start))
        fields["deck"] = successors["game"]
        for name in ("home", "piles", "stock", "waste"):
            fields[name] = successors[name]
        if passes := self._games.rules.passes:
            fields["recycles"] = passes - 1 - successors["recycles_left"]
        starts = fields[:, np.newaxis].view(np.int64)
        with Solver.borrowed(self._games.rules, _LIMITS) as solver:
            verdicts = solver.decide_positions(self._games.decks, starts).verdicts
        if UNDECIDED in verdicts:
            raise KlondikeError("the solver ran out of memory on a position, so it cannot be labelled")
        return verdicts == WON
