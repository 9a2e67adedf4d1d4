"""Many games, stepped by one compiled call. They go as a ``SyncVectorEnv`` of single games would."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from klondike.env import arguments
from klondike.env.teacher import Teacher
from klondike.errors import KlondikeError, require_whole_number
from klondike.jit.records import Bytes
from klondike.model.board import Board
from klondike.players.episodes.actions import ACTION_COUNT, END_ACTION
from klondike.players.episodes.steps import DEAL, WAIT

Flags = NDArray[np.bool_]


class KlondikeVectorEnv(gymnasium.vector.VectorEnv[Bytes, ArrayLike, NDArray[Any]]):
    """It has the options of ``KlondikeEnv``. A game that has ended is dealt again by its next step."""

    metadata = {  # noqa: RUF012
        "render_modes": ["ansi"],
        "render_fps": 1,
        "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self, num_envs: int = 1, *, labels: bool = False, render_mode: str | None = None, **options: Any
    ) -> None:
        self.num_envs = require_whole_number("num_envs", num_envs, 1)
        self.render_mode = render_mode
        self._games = arguments.new_games(self.num_envs, **options)
        self._teacher = Teacher(self._games) if labels else None
        self._generators: dict[int, np.random.Generator] = {}  # of the games that have been reset
        self.single_action_space = gymnasium.spaces.Discrete(ACTION_COUNT)
        self.single_observation_space = arguments.observation_space()
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Bytes, dict[str, Any]]:
        """Game ``i`` is seeded with ``seed + i``, or ``seed[i]``.

        ``options["reset_mask"]`` chooses the games, and ``options["deals"]`` has a deal for each of those.
        """
        options = options or {}
        arguments.check_options(options, "deals", "reset_mask")
        chosen = np.asarray(options.get("reset_mask", np.ones(self.num_envs, bool)))
        if chosen.dtype != bool or chosen.shape != (self.num_envs,):
            raise KlondikeError(f"reset_mask must be an array of {self.num_envs} booleans")
        indexes = np.flatnonzero(chosen).tolist()
        decks = arguments.decks_of(options["deals"], len(indexes)) if "deals" in options else None
        self._seed(indexes, seed)
        if decks is None:
            self._shuffle(indexes)
        else:
            self._games.decks[indexes] = decks
        self._games.actions[:] = np.where(chosen, DEAL, WAIT)
        return self._step()

    def step(self, actions: ArrayLike) -> tuple[Bytes, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        games, actions = self._games, np.asarray(actions)
        if len(self._generators) < self.num_envs:
            raise gymnasium.error.ResetNeeded("reset every game before the first step")
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise KlondikeError(f"actions must be {self.num_envs} whole numbers, one for each game")
        games.actions[:] = actions
        games.actions[games.ended] = 0  # whatever they were given is ignored
        for extreme in (games.actions.min(), games.actions.max()):
            require_whole_number("an action", int(extreme), 0, END_ACTION)
        ended = np.flatnonzero(games.ended)
        games.actions[ended] = DEAL
        self._shuffle(ended.tolist())
        observations, info = self._step()
        return observations, games.rewards.copy(), games.ended.copy(), np.zeros(self.num_envs, bool), info

    def action_masks(self) -> Flags:
        return self._games.masks.astype(bool)

    def board(self, index: int) -> Board:
        """A game's position, with its unseen cards, which an agent must not be given."""
        return self._games.board(index)

    def render(self) -> Any:
        return tuple(map(self._games.text, range(self.num_envs))) if self.render_mode == "ansi" else None

    def _seed(self, indexes: list[int], seed: int | Sequence[int | None] | None) -> None:
        if seed is None:
            seed = [None] * self.num_envs
        elif isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(seed, seed + self.num_envs)
        if len(seed) != self.num_envs:
            raise KlondikeError(
                f"a list of seeds must have one for each game: {self.num_envs}, not {len(seed)}"
            )
        for index in indexes:
            if seed[index] is not None or index not in self._generators:
                self._generators[index] = seeding.np_random(seed[index])[0]

    def _shuffle(self, indexes: list[int]) -> None:
        decks = self._games.decks
        decks[indexes] = arguments.NEW_DECK
        for index in indexes:
            self._generators[index].shuffle(decks[index])

    def _step(self) -> tuple[Bytes, dict[str, Any]]:
        games = self._games
        games.step()
        info: dict[str, Any] = {"action_mask": games.masks.copy(), "illegal_action": games.illegal.copy()}
        if self._teacher:
            self._teacher.label()
            info["winning_mask"] = self._teacher.masks.copy()
        return games.observations.copy(), info | {f"_{key}": games.actions != WAIT for key in info}
