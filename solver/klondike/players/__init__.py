"""Players that see no face-down card."""

from klondike.players.advice import Advice, assumption
from klondike.players.built_in import BuiltInPlayer, Player, advise, player
from klondike.players.names import PLAYERS_VERSION, SUPPORTED_RULES, TIPS, check_player
from klondike.players.playing import PlayedGame, play_game
from klondike.players.protocol import AnyPlayer, PlayerError

__all__ = [
    "PLAYERS_VERSION",
    "SUPPORTED_RULES",
    "TIPS",
    "Advice",
    "AnyPlayer",
    "BuiltInPlayer",
    "PlayedGame",
    "Player",
    "PlayerError",
    "advise",
    "assumption",
    "check_player",
    "play_game",
    "player",
]
