"""Players that see no face-down card. Importing this does not import numba."""

from klondike.players.advice import Advice
from klondike.players.names import PLAYERS_VERSION, SUPPORTED_RULES, check_player
from klondike.players.player import Player, advise
from klondike.players.tips import TIPS

__all__ = ["PLAYERS_VERSION", "SUPPORTED_RULES", "TIPS", "Advice", "Player", "advise", "check_player"]
