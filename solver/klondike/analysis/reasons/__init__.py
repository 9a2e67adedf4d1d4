"""Why a game cannot be won, in a player's words."""
