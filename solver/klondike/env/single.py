"""One game."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from klondike.env import arguments
from klondike.env.teacher import Teacher
from klondike.errors import require_whole_number
from klondike.jit.records import Bytes
from klondike.model.board import Board
from klondike.players.episodes.actions import ACTION_COUNT, END_ACTION
from klondike.players.episodes.steps import DEAL


class KlondikeEnv(gymnasium.Env[Bytes, Any]):
    """``options`` are ``draw``, ``passes``, ``worry_back``, ``hide_stock`` and ``reward``."""

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 1}  # noqa: RUF012

    def __init__(self, *, labels: bool = False, render_mode: str | None = None, **options: Any) -> None:
        self._games = arguments.new_games(1, **options)
        self._teacher = Teacher(self._games) if labels else None
        self.render_mode = render_mode  # gymnasium.make warns of others, and Stable Baselines passes one
        self.action_space = gymnasium.spaces.Discrete(ACTION_COUNT)
        self.observation_space = arguments.observation_space()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Bytes, dict[str, Any]]:
        """Shuffle, or start from ``options["deal"]``."""
        super().reset(seed=seed)
        deck = self._games.decks[0]
        if options:
            arguments.check_options(options, "deal", "deals")
            deck[:] = arguments.decks_of(options.get("deals", [options.get("deal")]), 1)[0]
        else:
            deck[:] = arguments.NEW_DECK
            self.np_random.shuffle(deck)
        observation, *_, info = self._step(DEAL)
        return observation, info

    def step(self, action: int) -> tuple[Bytes, float, bool, bool, dict[str, Any]]:
        if type(action) not in (int, np.int64) or not 0 <= action <= END_ACTION:
            given = action.item() if isinstance(action, np.ndarray) and action.size == 1 else action
            action = require_whole_number("an action", given, 0, END_ACTION)
        return self._step(action)

    def _step(self, action: int) -> tuple[Bytes, float, bool, bool, dict[str, Any]]:
        games = self._games
        games.actions[0] = action
        games.step()
        info = {"action_mask": games.masks[0].copy(), "illegal_action": games.illegal.item()}
        if self._teacher:
            self._teacher.label()
            info["winning_mask"] = self._teacher.masks[0].copy()
        if self.render_mode == "human":
            print(self._games.text(0), end="\n\n")
        return games.observations[0].copy(), games.rewards.item(), games.ended.item(), False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, as sb3-contrib asks for them."""
        return self._games.masks[0].astype(bool)

    def board(self) -> Board:
        """The position, with its unseen cards, which an agent must not be given."""
        return self._games.board(0)

    def render(self) -> Any:
        return self._games.text(0) if self.render_mode == "ansi" else None
