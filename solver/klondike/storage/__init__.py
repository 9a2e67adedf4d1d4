"""Files that are written safely: the player's versioned documents, and a command's outputs."""
