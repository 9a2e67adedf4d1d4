"""Players that do not see the face-down cards. Importing this does not import numba."""

from klondike.players.advice import Advice, advise
from klondike.players.names import PLAYERS_VERSION, check_player
from klondike.players.player import Player

__all__ = ["PLAYERS_VERSION", "Advice", "Player", "advise", "check_player"]
