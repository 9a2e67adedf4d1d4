"""The coach: advice beside a game that is played with real cards, or in another app."""
