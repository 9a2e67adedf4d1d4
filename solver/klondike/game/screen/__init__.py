"""The full-screen face of the game, on Textual."""
