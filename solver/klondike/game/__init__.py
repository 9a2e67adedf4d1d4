"""The game: a ``Session`` holds all of it, and ``plain`` and ``screen`` are two faces on a session."""
