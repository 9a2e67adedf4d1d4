"""Answers for a board with unseen cards. docs/internals/unseen.md has the arguments."""
